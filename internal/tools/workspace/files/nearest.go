package files

import (
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/rind/rind/internal/base/plaintext"
)

const (
	maxNearestLines = 60
	maxNearestBytes = 4000
)

// nearest shows the part of text that is most like old, which it doesn't hold,
// and the first character in which the two differ.
func nearest(text, old string) string {
	wanted := strings.Split(plaintext.FirstLines(old, maxNearestLines), "\n")
	first, found := byWholeLines(text, wanted)
	if !found {
		first, found = byFragments(text, wanted)
	}
	if !found {
		return "Nothing like it is there; read the file again."
	}
	window := plaintext.FirstLines(text[len(plaintext.FirstLines(text, first)):], min(plaintext.CountLines(old), maxNearestLines))
	agree := sort.Search(len(old), func(n int) bool { return !strings.Contains(window, old[:n+1]) })
	agree = len(plaintext.Head(old, agree))
	at := strings.Index(window, old[:agree]) + agree
	hint := indentHint(window, old, first+1)
	if hint == "" && at < len(window) && agree < len(old) {
		has, _ := utf8.DecodeRuneInString(window[at:])
		given, _ := utf8.DecodeRuneInString(old[agree:])
		hint = fmt.Sprintf(" On line %d, the file has %q (%U) where old_text has %q (%U).",
			first+1+strings.Count(window[:at], "\n"), has, has, given, given)
	}
	return fmt.Sprintf("%s The nearest text, from line %d:\n%s", hint, first+1, plaintext.Around(window, at, maxNearestBytes))[1:]
}

// gist keeps a line's letters and digits, so that spacing, quotes and width don't count.
func gist(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, width.Fold.String(line))
}

// byWholeLines lets each line that has a wanted line's gist vote for where the
// wanted text starts, as an index of text's lines.
func byWholeLines(text string, wanted []string) (first int, found bool) {
	places := map[string][]int{}
	for i, line := range wanted {
		if g := gist(line); g != "" && len(places[g]) < 4 {
			places[g] = append(places[g], i)
		}
	}
	votes, best, number := map[int]int{}, 0, 0
	for line := range strings.Lines(text) {
		g := gist(line)
		for _, i := range places[g] {
			start := max(number-i, 0)
			votes[start] += len(g)
			if votes[start] > best {
				first, best = start, votes[start]
			}
		}
		number++
	}
	return first, best > 0
}

// byFragments finds the line that shares most three-byte pieces with the longest wanted line.
func byFragments(text string, wanted []string) (first int, found bool) {
	longest, target := 0, ""
	for i, line := range wanted {
		if g := gist(line); len(g) > len(target) {
			longest, target = i, g
		}
	}
	// Each piece maps to the last line that had it, so that it counts once a line.
	pieces := map[string]int{}
	for i := 0; i+3 <= len(target); i++ {
		pieces[target[i:i+3]] = -1
	}
	best, bestSize, number := 0, 0, 0
	for line := range strings.Lines(text) {
		g, shared := gist(line), 0
		for i := 0; i+3 <= len(g); i++ {
			if last, ok := pieces[g[i:i+3]]; ok && last != number {
				pieces[g[i:i+3]] = number
				shared++
			}
		}
		if shared > best || shared == best && len(g) < bestSize {
			first, best, bestSize = max(number-longest, 0), shared, len(g)
		}
		number++
	}
	return first, best > 0 && best*3 >= len(pieces)
}
