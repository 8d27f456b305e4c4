package frontmatter

import (
	"slices"
	"strings"
)

// Fields hold the lines of each value, by its key in lower case.
type Fields map[string][]string

// Loose reads front matter that only looks like YAML, such as `globs: *.ts`
// or `argument-hint: [a] [b]`, and returns the text below it, trimmed.
func Loose(text string) (Fields, string) {
	front, body, _ := Split(text)
	fields := Fields{}
	key := ""
	for line := range strings.Lines(front) {
		value := strings.TrimSpace(line)
		if value == "" || value[0] == '#' {
			continue
		}
		name, rest, isField := strings.Cut(value, ":")
		continues := key != "" && strings.IndexAny(line, " \t-") == 0
		if isField && !continues {
			key = strings.ToLower(unquote(name))
			value = strings.TrimSpace(rest)
		}
		if strings.Trim(value, "|>+-") != "" {
			fields[key] = append(fields[key], value)
		}
	}
	return fields, strings.TrimSpace(body)
}

// Text returns a value as one line.
func (f Fields) Text(key string) string { return unquote(strings.Join(f[key], " ")) }

// True reports whether a value says yes.
func (f Fields) True(key string) bool {
	items := f.List(key)
	return len(items) == 1 && slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(items[0]))
}

// List returns the items of a YAML list, or of text with commas between. A comma inside braces is part of its item.
func (f Fields) List(key string) []string {
	var lines []string
	for _, line := range f[key] {
		line, _, _ = strings.Cut(line, " #")
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(line, "- ")))
	}
	text := strings.Join(lines, ",")
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var items []string
	depth, start := 0, 0
	for at, c := range text + "," {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && (depth <= 0 || at == len(text)):
			if item := strings.Trim(text[start:at], " \t\u00a0\"'“”‘’"); item != "" && item != "null" {
				items = append(items, item)
			}
			start = at + 1
		}
	}
	return items
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.IndexByte(`"'`, text[0]) >= 0 {
		return text[1:last]
	}
	return text
}
