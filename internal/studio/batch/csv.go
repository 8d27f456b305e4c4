package batch

import (
	"encoding/csv"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// headerDepth is how far down a header is looked for, below titles and notes.
const headerDepth = 20

type record struct {
	number int
	cells  []string
	raw    string
	err    error
}

// records reads each record by itself, so that an unclosed quote spoils its
// own row and doesn't swallow those below. Empty rows are counted, not yielded.
func records(text string, comma rune) iter.Seq[record] {
	read := func(text string, lazy bool) ([]string, int, error) {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma = comma
		reader.LazyQuotes = lazy
		reader.TrimLeadingSpace = comma != '\t'
		cells, err := reader.Read()
		return cells, int(reader.InputOffset()), err
	}
	return func(yield func(record) bool) {
		for number, rest := 1, text; rest != ""; number++ {
			line, next, _ := strings.Cut(rest, "\n")
			if blank(strings.ReplaceAll(line, string(comma), " ")) && !strings.HasPrefix(line, "#"+string(comma)) {
				rest = next
				continue
			}
			r := record{number: number, raw: line}
			cells, length, err := read(rest, false)
			switch {
			case err == nil:
				r.cells = cells
				r.raw = rest[:length]
				next = rest[length:]
			case errors.Is(err, csv.ErrBareQuote): // an inch mark, say
				r.cells, _, r.err = read(line, true)
			case strings.Count(line, `"`)%2 == 0: // spaces after a closing quote
				r.cells, _, r.err = read(strings.ReplaceAll(strings.TrimSpace(line), `" `+string(comma), `"`+string(comma)), false)
			default:
				r.err = err
			}
			if r.err != nil {
				r.err = errors.New(`a quoted cell isn't closed properly; end it with ", and double each " inside it`)
			}
			rest = next
			if (r.err != nil || strings.TrimSpace(strings.Join(r.cells, "")) != "") && !yield(r) {
				return
			}
		}
	}
}

type table struct {
	text    string
	comma   rune
	header  record
	columns []string
}

// findTable finds the header with an intent column, and the separator that
// gives it most columns. A title that is only such a name is not the header.
func findTable(text string) (best table, found bool) {
	most := 0
	for _, comma := range ",;\t|" {
		for r := range records(text[:min(len(text), 4*MaxRow)], comma) {
			if r.number > headerDepth {
				break
			}
			columns := columnNames(r.cells)
			named := len(slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return name == "" }))
			if !slices.Contains(columns, intentColumn) {
				continue
			}
			splitsBetter := named == most && r.number == best.header.number && len(columns) > len(best.columns)
			if named > most || splitsBetter {
				best, most = table{text, comma, r, columns}, named
			}
			loneHeader := r.number == 1 && len(columns) == 1 && strings.EqualFold(r.cells[0], intentColumn)
			if named > 1 || loneHeader {
				break
			}
		}
	}
	return best, most > 0
}

func (t table) rows() ([]Row, error) {
	for _, name := range []string{intentColumn, skillColumn, spaceColumn} {
		if at := slices.Index(t.columns, name); at >= 0 && slices.Contains(t.columns[at+1:], name) {
			return nil, fmt.Errorf("row %d names the column %q twice; rename one", t.header.number, name)
		}
	}
	var rows []Row
	width := len(t.columns)
	for r := range records(t.text, t.comma) {
		surplus := len(r.cells) > width && strings.TrimSpace(strings.Join(r.cells[width:], "")) != ""
		switch {
		case len(rows) > MaxRows:
			return rows, nil
		case r.number <= t.header.number || slices.Equal(r.cells, t.header.cells):
			// Skip the header, what is above it, and repeats of it.
		case r.err != nil:
			rows = append(rows, Row{Number: r.number, Err: r.err})
		case surplus && width == 1: // with one column, a comma can only be text
			rows = append(rows, newRow(r.number, t.columns, []string{r.raw}))
		case surplus:
			rows = append(rows, Row{
				Number: r.number,
				Err:    fmt.Errorf("it has %d cells and the header %d; put quotes around text that holds %q", len(r.cells), width, t.comma),
			})
		default:
			rows = append(rows, newRow(r.number, t.columns, r.cells[:min(width, len(r.cells))]))
		}
	}
	return rows, nil
}

// parseBareColumn reads a sheet of one column with no header.
func parseBareColumn(text string) ([]Row, error) {
	for r := range records(text, ',') {
		// One word could be a header that rind doesn't know, and would be paid for.
		first := strings.TrimSpace(strings.Join(r.cells, ""))
		word := !strings.Contains(first, " ") && (len(first) == utf8.RuneCountInString(first) || utf8.RuneCountInString(first) < 5)
		if len(r.cells) != 1 || word || strings.ContainsAny(r.raw, ";\t|") {
			return nil, fmt.Errorf("row %d is not a header with an intent column; name one `intent`, or save one intent a line as .txt",
				r.number)
		}
		break
	}
	return table{text: text, comma: ',', header: record{cells: []string{intentColumn}}, columns: []string{intentColumn}}.rows()
}
