package files

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// editNotebook replaces text in cells' sources, and leaves every other byte of the file alone.
func (t *tools) editNotebook(s source, book notebook, old, text string, all bool) (revision, error) {
	sources := map[int]string{}
	var numbers []string
	count := 0
	for i, c := range book.Cells {
		before := toLF(string(c.Source))
		shown := endLine(before)
		if !strings.Contains(shown, old) {
			continue
		}
		count += strings.Count(shown, old)
		if !all && count == 1 && overlaps(shown, old, strings.Index(shown, old)) {
			count++
		}
		numbers = append(numbers, strconv.Itoa(i+1))
		sources[i] = strings.ReplaceAll(shown, old, text)
		if shown != before {
			sources[i] = strings.TrimSuffix(sources[i], "\n")
		}
	}
	where := "cell " + strings.Join(numbers, ", ")
	switch {
	case count == 0:
		s.view = book.text(t.policy.Redact)
		if strings.Contains(s.view, old) {
			return revision{}, fmt.Errorf("%s is unchanged: old_text must lie within one cell's source, with no heading or output", s.path.Rel)
		}
		return revision{}, t.noMatch(s, old)
	case count > 1 && !all:
		return revision{}, fmt.Errorf("old_text occurs %d times in %s (%s), so it is unchanged; "+
			"quote more of the text around it, or set replace_all", count, s.path.Rel, where)
	}
	detail := fmt.Sprintf("Edited %s: %s, in %s. No cell was run, so outputs are as they were.",
		s.path.Rel, plaintext.Count(count, "replacement"), where)
	return revision{raw: book.withSources(s.raw, sources), verb: "Edit", detail: detail}, nil
}

// withSources returns the notebook's JSON with new sources for some cells, by index.
func (n notebook) withSources(raw string, sources map[int]string) string {
	newline := "\n"
	if strings.Contains(raw, "\r\n") {
		newline = "\r\n"
	}
	var out strings.Builder
	copied := 0
	list := member(raw, value{end: len(raw)}, "cells")
	for i, at := range valuesIn(raw, list) {
		text, changed := sources[i]
		source := member(raw, at, "source")
		if !changed || source.end == 0 {
			continue
		}
		cells := splitCells(text, string(n.Cells[i].Source))
		out.WriteString(raw[copied:source.start])
		out.WriteString(encodeAt(raw, source, newline, sourceLines(cells[0].Source)))
		out.WriteString(raw[source.end:at.end])
		for j, added := range cells[1:] {
			id := digest(fmt.Appendf(nil, "%d %d %s", i, j, raw))[:8]
			out.WriteString("," + newline + indentAt(raw, at.start) + encodeAt(raw, at, newline, n.newCell(added, id)))
		}
		copied = at.end
	}
	out.WriteString(raw[copied:])
	return out.String()
}

// splitCells starts a cell at each mark in text, except those that the source already had as comments.
func splitCells(text, before string) []cell {
	cells := []cell{{}}
	for line := range strings.Lines(text) {
		last := &cells[len(cells)-1]
		rest, marked := strings.CutPrefix(line, cellMark+"[")
		kind, _, _ := strings.Cut(rest, "]")
		if marked && slices.Contains([]string{"code", "markdown", "raw"}, kind) && !strings.Contains(before, strings.TrimSpace(line)) {
			last.Source = multiline(strings.TrimRight(string(last.Source), "\n"))
			cells = append(cells, cell{Type: kind})
		} else {
			last.Source += multiline(line)
		}
	}
	return cells
}

// A storedCell has its fields in Jupyter's order.
type storedCell struct {
	Type     string          `json:"cell_type"`
	Count    json.RawMessage `json:"execution_count,omitempty"`
	ID       string          `json:"id,omitempty"`
	Metadata struct{}        `json:"metadata"`
	Outputs  json.RawMessage `json:"outputs,omitempty"`
	Source   []string        `json:"source"`
}

func (n notebook) newCell(c cell, id string) storedCell {
	stored := storedCell{Type: c.Type, Source: sourceLines(c.Source)}
	if c.Type == "code" {
		stored.Count, stored.Outputs = json.RawMessage("null"), json.RawMessage("[]")
	}
	if n.Minor >= 5 { // earlier formats forbid ids
		stored.ID = id
	}
	return stored
}

func sourceLines(source multiline) []string {
	return slices.AppendSeq([]string{}, strings.Lines(string(source)))
}

// encodeAt lays JSON out as Jupyter does, for the line on which at starts.
func encodeAt[T []string | storedCell](raw string, at value, newline string, data T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indentAt(raw, at.start), " ")
	_ = encoder.Encode(data) // both types always encode
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", newline)
}

func indentAt(raw string, at int) string {
	indent, _ := cutIndent(raw[strings.LastIndexByte(raw[:at], '\n')+1 : at])
	return indent
}

// A value is a place in valid JSON, with its key if it is in an object.
type value struct {
	key        string
	start, end int
}

// valuesIn locates what an object or a list holds.
func valuesIn(raw string, outer value) (values []value) {
	decoder := json.NewDecoder(strings.NewReader(raw[outer.start:outer.end]))
	opening, _ := decoder.Token()
	for decoder.More() {
		var next value
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			next.key, _ = key.(string)
		}
		var text json.RawMessage
		if decoder.Decode(&text) != nil {
			break
		}
		next.end = outer.start + int(decoder.InputOffset())
		next.start = next.end - len(text)
		values = append(values, next)
	}
	return values
}

func member(raw string, object value, key string) (found value) {
	for _, next := range valuesIn(raw, object) {
		if strings.EqualFold(next.key, key) { // as encoding/json matches, the last one winning
			found = next
		}
	}
	return found
}
