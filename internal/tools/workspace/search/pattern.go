package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/plaintext"
)

const (
	maxPattern      = 4096
	maxInstructions = 10_000
	maxLiterals     = 24
)

// A pattern is a compiled regular expression, which goroutines may share.
type pattern struct {
	program *syntax.Prog
	// literals, if there are any, hold one that every match contains.
	literals []literal
	// shortest is how many characters a match has at least.
	shortest int
	// locator finds where in a long line the match is.
	locator *regexp.Regexp
}

// A literal is text to look for. If fold is set, it is in lower case and its
// ASCII letters match either case.
type literal struct {
	text string
	fold bool
}

func compile(text string) (*pattern, error) {
	if text == "" || len(text) > maxPattern {
		return nil, fmt.Errorf("pattern must have 1 to %d bytes; list_files finds files by name", maxPattern)
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf(`%w; escape ( [ { . * + ? with \ to match them, and use no lookaround or backreference`, err)
	}
	tree = tree.Simplify()
	p := &pattern{literals: required(tree)}
	p.program, err = syntax.Compile(tree)
	if err != nil || len(p.program.Inst) > maxInstructions {
		return nil, errors.New("pattern is too complex; use smaller repeat counts")
	}
	p.shortest = shortest(tree)
	if len(p.literals) > 0 && !slices.ContainsFunc(p.literals, func(l literal) bool { return !strings.Contains(l.text, "\n") }) {
		return nil, errors.New("pattern needs a newline, but lines are searched one at a time; search for one of the lines")
	}
	p.locator, err = regexp.Compile(text)
	return p, err
}

func (p *pattern) excerpt(line []byte) string {
	at := 0
	if len(line) > maxLineBytes {
		// The locator is slow, so it looks near the first literal if there is one.
		at = max(newNeedles(p.literals).next(line, 0), 0)
		from := max(at-maxLineBytes, 0)
		if span := p.locator.FindIndex(line[from:min(len(line), from+blockSize)]); span != nil {
			at = from + span[0]
		}
	}
	return plaintext.Around(string(line), at, maxLineBytes)
}

// required returns literals of which every match contains one, choosing those
// that should be quickest to find, or nil if it knows none.
func required(re *syntax.Regexp) []literal {
	switch re.Op {
	case syntax.OpLiteral:
		return spellings(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpCharClass:
		var set []literal
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1]; r++ {
				set = append(set, literal{text: string(r)})
				if len(set) > 4 || r == utf8.RuneError {
					return nil
				}
			}
		}
		return set
	case syntax.OpAlternate:
		var all []literal
		for _, sub := range re.Sub {
			set := required(sub)
			if set == nil {
				return nil
			}
			for _, l := range set {
				if !slices.Contains(all, l) {
					all = append(all, l)
				}
			}
		}
		if len(all) <= maxLiterals {
			return all
		}
	case syntax.OpConcat:
		var best []literal
		for _, sub := range re.Sub {
			if set := required(sub); set != nil && (best == nil || cost(set) < cost(best)) {
				best = set
			}
		}
		return best
	}
	return nil
}

// spellings returns the literals for a run of characters.
func spellings(runes []rune, fold bool) []literal {
	if slices.Contains(runes, utf8.RuneError) {
		return nil // it also matches any byte that isn't UTF-8
	}
	if !fold {
		return []literal{{text: string(runes)}}
	}
	var longest, run string
	for _, r := range runes {
		if r < utf8.RuneSelf {
			run += string(unicode.ToLower(r))
		} else if unicode.SimpleFold(r) == r {
			run += string(r)
		} else {
			run = ""
		}
		if len(run) > len(longest) {
			longest = run
		}
	}
	if longest == "" {
		set := []literal{{text: string(runes[0])}}
		for r := unicode.SimpleFold(runes[0]); r != runes[0]; r = unicode.SimpleFold(r) {
			set = append(set, literal{text: string(r)})
		}
		return set
	}
	set := []literal{{text: longest, fold: true}}
	// Two ASCII letters have a third case: the Kelvin sign and the long s.
	if strings.Contains(longest, "k") {
		set = append(set, literal{text: "\u212A"})
	}
	if strings.Contains(longest, "s") {
		set = append(set, literal{text: "\u017F"})
	}
	return set
}
