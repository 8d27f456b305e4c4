// Package frontmatter reads Markdown that opens with YAML between two lines of
// ---, as skills and workers are written.
package frontmatter

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/base/plaintext"
)

const maxBytes = 16 << 10

// Split cuts off the front matter. Its lines keep their numbers, for errors.
// Without any, all of text is the body.
func Split(text string) (front, body string, ok bool) {
	var start, at, fences int
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimRightFunc(line, unicode.IsSpace); {
		case trimmed == "---" && fences == 1:
			return strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:at], text[at+len(line):], true
		case trimmed == "---":
			fences, start = 1, at+len(line)
		case trimmed != "" && fences == 0:
			return "", text, false
		}
		at += len(line)
	}
	return "", text, false
}

// Parse decodes the front matter, and returns the text below it, trimmed. Where it isn't
// YAML, a fault counts only in the used fields, whose names are in lower case.
func Parse[T any](text string, used ...string) (fields T, body string, err error) {
	front, body, ok := Split(text)
	if !ok {
		return fields, "", errors.New("it must start with a name and a description between two lines of ---")
	}
	if len(front) > maxBytes {
		return fields, "", fmt.Errorf("the front matter is over %d KB; move text below it", maxBytes>>10)
	}
	if yaml.Unmarshal([]byte(quoteDescription(front)), &fields) == nil {
		return fields, strings.TrimSpace(body), nil
	}
	fields = *new(T)
	if err := yaml.Unmarshal([]byte(mend(front, used)), &fields); err != nil {
		cause := plaintext.Line(strings.TrimPrefix(err.Error(), "yaml: "), 200)
		return fields, "", fmt.Errorf("front matter: %s; each line between the --- must be like `name: value`", cause)
	}
	return fields, strings.TrimSpace(body), nil
}

// quoteDescription puts a bare description in quotes. People write it as
// prose, where YAML would take ": " for a mapping and " #" for a comment.
func quoteDescription(front string) string {
	lines := strings.Split(front, "\n")
	for i, line := range lines {
		key, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		if !strings.EqualFold(key, "description") || value == "" || strings.IndexByte(`"'|>`, value[0]) >= 0 {
			continue
		}
		end := i + 1
		for end < len(lines) && strings.TrimSpace(lines[end]) != "" && strings.IndexAny(lines[end], " \t") == 0 {
			value, lines[end] = value+" "+strings.TrimSpace(lines[end]), ""
			end++
		}
		lines[i] = key + ": " + quote(value)
	}
	return strings.Join(lines, "\n")
}

// Name returns the name that a file gives itself in its one spelling, or says
// why that can't name a thing of its kind, in at most limit characters.
func Name(kind, written string, limit int) (string, error) {
	name := strings.ToLower(strings.Join(strings.Fields(written), "-"))
	if name == "" || name[0] == '-' || utf8.RuneCountInString(name) > limit || strings.ContainsFunc(name, func(r rune) bool {
		return r != '-' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		return "", fmt.Errorf("%q can't name a %s; use up to %d letters, digits, - and _", name, kind, limit)
	}
	return name, nil
}
