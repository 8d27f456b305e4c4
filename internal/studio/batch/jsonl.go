package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// parseJSON reads values one after another: a line each, indented, or in one
// array. After a broken one it goes on with the next line that starts a value.
func parseJSON(text string) []Row {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "[") && json.Valid([]byte(trimmed)) {
		text = strings.Replace(text[:strings.LastIndexByte(text, ']')], "[", " ", 1)
	}
	var rows []Row
	for number := 1; text != "" && len(rows) <= MaxRows; {
		rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if len(rest) == len(text) {
			var value json.RawMessage
			decoder := json.NewDecoder(strings.NewReader(text[:min(len(text), 8*MaxRow)]))
			if err := decoder.Decode(&value); err == nil && (value[0] == '{' || endsLine(text[decoder.InputOffset():])) {
				rows = append(rows, jsonRow(number, value))
				rest = text[decoder.InputOffset():]
			} else {
				_, rest, _ = strings.Cut(text, "\n")
				isComment := text[0] == '#' || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```")
				if !isComment {
					rows = append(rows, Row{Number: number, Err: notJSON(err)})
					rest = skipMembers(rest)
				}
			}
		}
		number, text = number+strings.Count(text[:len(text)-len(rest)], "\n"), rest
	}
	return rows
}

func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || rest[0] == '\n' || rest[0] == ','
}

// skipMembers passes over the rest of a broken object that was indented.
func skipMembers(text string) string {
	for {
		line, rest, _ := strings.Cut(text, "\n")
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '{' || trimmed == line && trimmed[0] != '}' {
			return text
		}
		text = rest
	}
}

func notJSON(cause error) error {
	const example = `write it as {"intent": "…"}`
	if cause == nil {
		return errors.New("it is not JSON; " + example)
	}
	return fmt.Errorf("it is not JSON (%w); %s", cause, example)
}

func jsonRow(number int, value json.RawMessage) Row {
	if value[0] == '"' {
		return newRow(number, []string{intentColumn}, []string{cell(value)})
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil {
		return Row{Number: number, Err: errors.New("it is neither an object nor a string")}
	}
	keys := slices.Sorted(maps.Keys(members))
	names := columnNames(keys)
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = cell(members[key])
		if names[i] == intentColumn && values[i] != "" && members[key][0] != '"' {
			return Row{Number: number, Err: fmt.Errorf("its %q must be a string", key)}
		}
	}
	return newRow(number, names, values)
}

// cell gives a JSON value as a spreadsheet would hold it.
func cell(value json.RawMessage) string {
	var text string
	var list []string
	switch {
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &list) == nil:
		return strings.Join(list, ", ")
	}
	return string(value)
}
