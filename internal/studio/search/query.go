package search

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/words"
)

// MaxQuery is the longest query, in bytes.
const MaxQuery = 2000

// A Query is a set of conditions that must all hold.
type Query struct {
	with, without conditions
}

// conditions hold folded text.
type conditions struct{ terms, tags, kinds []string }

// Kinds lists what can be found.
func Kinds() []string {
	return []string{"character", "reference", "material", "space", "episode", "asset", "artifact"}
}

// Parse reads a query: words, "phrases", tag:x and kind:x, each of which a
// leading - turns into its opposite.
func Parse(text string) (Query, error) {
	if len(text) > MaxQuery {
		return Query{}, fmt.Errorf("the query is %d bytes, over the limit of %d; use a few words", len(text), MaxQuery)
	}
	tokens, err := split(words.Fold(text))
	if err != nil {
		return Query{}, err
	}
	var q Query
	for _, t := range tokens {
		into := &q.with
		if len(t.text) > 1 && t.bare > 0 && t.text[0] == '-' {
			into = &q.without
			t.text = t.text[1:]
			t.bare = t.bare - 1
		}
		if err := into.add(t); err != nil {
			return Query{}, err
		}
	}
	return q, nil
}

func (c *conditions) add(t token) error {
	operator, value, found := strings.Cut(t.text, ":")
	if !found || len(operator) >= t.bare || operator != "tag" && operator != "kind" {
		c.terms = append(c.terms, t.text)
		return nil
	}
	if words.Kebab(value) == "" {
		return fmt.Errorf("%s: needs a value, with no space before it, as in tag:dawn or kind:character", operator)
	}
	if operator == "tag" {
		c.tags = append(c.tags, words.Kebab(value))
		return nil
	}
	kind := strings.TrimSuffix(value, "s")
	if kind == "ref" {
		kind = "reference"
	}
	if !slices.Contains(Kinds(), kind) {
		return fmt.Errorf("there is no kind %.40q; choose from %s", value, strings.Join(Kinds(), ", "))
	}
	c.kinds = append(c.kinds, kind)
	return nil
}

// A token is text without its quotes. Its first bare bytes came before any
// quote, and only those can be an operator.
type token struct {
	text string
	bare int
}

func split(text string) ([]token, error) {
	var tokens []token
	var current []byte
	quoted, bare := false, -1
	for _, r := range text + " " {
		switch {
		case r == '"' || r == '“' || r == '”':
			quoted = !quoted
			if bare < 0 {
				bare = len(current)
			}
		case quoted || !unicode.IsSpace(r):
			current = append(current, string(r)...)
		default:
			if bare < 0 {
				bare = len(current)
			}
			if phrase := words.Line(string(current)); phrase != "" {
				tokens = append(tokens, token{phrase, bare})
			}
			current, bare = current[:0], -1
		}
	}
	if quoted {
		return nil, errors.New(`the query has a " that is never closed; close it or remove it`)
	}
	return tokens, nil
}

func (q Query) wants(kind string) bool {
	return !slices.Contains(q.without.kinds, kind) && (len(q.with.kinds) == 0 || slices.Contains(q.with.kinds, kind))
}

// score rates a record that meets the conditions, its kind aside.
func (q Query) score(r Result, aliases []string) (score int, ok bool) {
	name := words.Fold(r.Name)
	text := name + "\n" + words.Fold(r.Description)
	others := append(foldAll(aliases), words.Fold(r.Slug))
	tags := foldAll(r.Tags)
	body := words.Fold(r.body)
	tagged := func(want string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return tag == want || words.Kebab(tag) == want })
	}
	rate := func(term string) int {
		n := strings.Count(text, term)
		for _, tag := range tags {
			if strings.Contains(tag, term) {
				n += 2
			}
		}
		if term == name || slices.Contains(others, term) {
			return n + 10
		}
		has := func(text string) bool { return strings.Contains(text, term) }
		if n == 0 && (has(body) || slices.ContainsFunc(others, has)) {
			return 1
		}
		return n
	}
	for _, term := range q.with.terms {
		n := rate(term)
		score += n
		if n == 0 {
			return 0, false
		}
	}
	return score, !slices.ContainsFunc(q.with.tags, func(tag string) bool { return !tagged(tag) }) &&
		!slices.ContainsFunc(q.without.tags, tagged) &&
		!slices.ContainsFunc(q.without.terms, func(term string) bool { return rate(term) > 0 })
}

func foldAll(texts []string) []string {
	folded := make([]string, len(texts), len(texts)+1)
	for i, text := range texts {
		folded[i] = words.Fold(text)
	}
	return folded
}
