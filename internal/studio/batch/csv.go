package batch

import (
	"encoding/csv"
	"errors"
	"iter"
	"strings"
)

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

// findTable finds the separator that gives the header most columns.
func findTable(text string) (best table, found bool) {
	for _, comma := range ",;\t|" {
		t, _ := findHeader(records(text[:min(len(text), 4*MaxRow)], comma))
		splitsBetter := t.named() == best.named() && t.header.number == best.header.number && len(t.columns) > len(best.columns)
		if t.named() > best.named() || splitsBetter {
			best = table{records: records(text, comma), comma: comma, header: t.header, columns: t.columns}
		}
	}
	return best, best.named() > 0
}
