package script

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A word is one argument as a program would get it.
type word struct {
	value string
	// source is what was written. Several words may come from it.
	source string
	// dynamic is set when the value is only known when the command runs.
	dynamic bool
}

func (w word) unknown() bool { return w.dynamic }

func (w word) isOption() bool { return len(w.value) > 1 && w.value[0] == '-' }

func (w word) with(value string) word { return word{value: value, source: w.source} }

func values(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.value
	}
	return all
}

// spell writes words one way, however they were quoted.
func spell(words []word) string {
	spelled := make([]string, len(words))
	for i, w := range words {
		switch {
		case w.dynamic:
			spelled[i] = w.source
		case w.value == "" || strings.ContainsAny(w.value, " \t\n'\"\\$`;&|<>()"):
			spelled[i] = "'" + strings.ReplaceAll(w.value, "'", `'\''`) + "'"
		default:
			spelled[i] = w.value
		}
	}
	return strings.Join(spelled, " ")
}

// words adds the commands inside each word, and expands it.
func (a *analyzer) words(part *Part, nodes []*syntax.Word) []word {
	var all []word
	for _, node := range nodes {
		a.walk(node)
		all = append(all, a.expand(part, node)...)
	}
	return all
}

const maxWords = 5000

// expand does what the shell would with quotes, braces, ~ and patterns.
func (a *analyzer) expand(part *Part, node *syntax.Word) []word {
	source := a.text(node)
	if _, pipe := node.Parts[0].(*syntax.ProcSubst); pipe && len(node.Parts) == 1 {
		return []word{{value: "/dev/stdin", source: source}}
	}
	unknown := []word{{value: source, source: source, dynamic: true}}
	if !a.static(node.Parts) || unsure(node) {
		return unknown
	}
	var found []string
	for i, dir := range a.dirs {
		fields, err := a.fields(part, node, dir)
		if err != nil || i > 0 && !slices.Equal(found, fields) {
			return unknown
		}
		found = fields
	}
	words := make([]word, len(found))
	for i, field := range found {
		words[i] = word{value: field, source: source}
	}
	return words
}

func (a *analyzer) fields(part *Part, node *syntax.Word, dir string) (fields []string, err error) {
	env := []string{"HOME=" + a.Home, "PWD=" + dir}
	for name, value := range a.bound {
		env = append(env, name+"="+value)
	}
	tooMany := errors.New("too many files")
	config := &expand.Config{Env: expand.ListEnviron(env...), ReadDir2: func(path string) ([]fs.DirEntry, error) {
		if place := a.Locate(path); place.Outside {
			part.exceed(a.text(node), "it lists "+place.Abs+", outside the project")
		}
		entries, err := os.ReadDir(path)
		a.entries += len(entries) + 1
		if a.entries > maxEntries {
			return nil, tooMany
		}
		return entries, err
	}}
	for field, err := range expand.FieldsSeq(config, node) {
		a.entries++
		if err != nil || len(fields) >= maxWords || a.entries > maxEntries && len(fields) > 0 {
			return nil, tooMany
		}
		fields = append(fields, field)
	}
	if a.entries > maxEntries && strings.ContainsAny(a.text(node), "*?[") {
		return nil, tooMany
	}
	return fields, nil
}

func (a *analyzer) static(parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			// Plain text is always static.
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\c`) {
				return false
			}
		case *syntax.DblQuoted:
			if part.Dollar || !a.static(part.Parts) {
				return false
			}
		case *syntax.ParamExp:
			modified := part.Excl || part.Length || part.Index != nil || part.Slice != nil || part.Repl != nil || part.Exp != nil
			if part.Param == nil || modified {
				return false
			}
			value, bound := a.bound[part.Param.Value]
			if !bound && !oneOf(part.Param.Value, "HOME PWD") || strings.ContainsAny(value, `*?[\`) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// unsure finds expansions that differ between shells or depend on what the parser
// can't see: another user's ~, and a pattern that may match or pass through "..".
func unsure(node *syntax.Word) bool {
	var bare, whole strings.Builder
	for _, part := range node.Parts {
		syntax.Walk(part, func(inner syntax.Node) bool {
			switch inner := inner.(type) {
			case *syntax.Lit:
				whole.WriteString(inner.Value)
				if syntax.Node(part) == syntax.Node(inner) {
					bare.WriteString(inner.Value)
				}
			case *syntax.SglQuoted:
				whole.WriteString(inner.Value)
			}
			return true
		})
	}
	text := strings.ReplaceAll(whole.String(), `\`, "")
	if strings.Contains(bare.String(), "~") && strings.Contains(bare.String(), "{") && strings.Contains(bare.String(), ",") {
		return true
	}
	if first, ok := node.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(first.Value, "~") {
		if !strings.HasPrefix(first.Value, "~/") && (first.Value != "~" || len(node.Parts) > 1) {
			return true
		}
	}
	if !strings.ContainsAny(bare.String(), "*?[") {
		return false
	}
	for segment := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("/{,}", r) }) {
		if len(segment) > 1 && segment[0] == '.' && strings.ContainsRune(".*?[", rune(segment[1])) && segment != "..." {
			return true
		}
	}
	return false
}
