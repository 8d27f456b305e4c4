package batch

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// headerDepth is how far down a header is looked for, below titles and notes.
const headerDepth = 20

// A record is a line of a table, before its columns have names.
type record struct {
	number int
	cells  []string
	raw    string
	err    error
}

type table struct {
	records iter.Seq[record]
	// comma is zero for a workbook's sheet.
	comma   rune
	header  record
	columns []string
}

// findHeader finds the header with an intent column. A title that is only such a name is not the header.
func findHeader(records iter.Seq[record]) (best table, found bool) {
	best.records = records
	for r := range records {
		if r.number > headerDepth {
			break
		}
		t := table{records: records, header: r, columns: columnNames(r.cells)}
		if !slices.Contains(t.columns, intentColumn) {
			continue
		}
		if t.named() > best.named() {
			best = t
		}
		loneHeader := r.number == 1 && len(t.columns) == 1 && strings.EqualFold(r.cells[0], intentColumn)
		if t.named() > 1 || loneHeader {
			break
		}
	}
	return best, best.named() > 0
}

func (t table) named() int {
	return len(slices.DeleteFunc(slices.Clone(t.columns), func(name string) bool { return name == "" }))
}

func (t table) rows() ([]Row, error) {
	for _, name := range []string{intentColumn, skillColumn, spaceColumn} {
		at := slices.Index(t.columns, name)
		if at >= 0 && slices.Contains(t.columns[at+1:], name) {
			return nil, fmt.Errorf("row %d names the column %q twice; rename one", t.header.number, name)
		}
	}
	var rows []Row
	width := len(t.columns)
	for r := range t.records {
		surplus := len(r.cells) > width && strings.TrimSpace(strings.Join(r.cells[width:], "")) != ""
		switch {
		case len(rows) > MaxRows:
			return rows, nil
		case r.number <= t.header.number || slices.Equal(r.cells, t.header.cells):
			// Skip the header, what is above it, and repeats of it.
		case r.err != nil:
			rows = append(rows, Row{Number: r.number, Err: r.err})
		case surplus && width == 1 && r.raw != "": // with one column, a comma can only be text
			rows = append(rows, newRow(r.number, t.columns, []string{r.raw}))
		case surplus:
			rows = append(rows, Row{Number: r.number, Err: t.tooWide(r)})
		default:
			rows = append(rows, newRow(r.number, t.columns, r.cells[:min(width, len(r.cells))]))
		}
	}
	if width > 1 && len(rows) > 1 && isTotal(rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
	return rows, nil
}

// isTotal reports whether a sheet's last row only adds up the others.
func isTotal(row Row) bool {
	label := strings.ToLower(strings.TrimRight(row.Intent, ":： "))
	return slices.Contains([]string{"total", "totals", "grand total", "合计", "总计", "合計", "總計"}, label)
}

func (t table) tooWide(r record) error {
	advice := fmt.Sprintf("put quotes around text that holds %q", t.comma)
	if t.comma == 0 {
		advice = "give each column a name"
	}
	return fmt.Errorf("it has %d cells and the header %d; %s", len(r.cells), len(t.columns), advice)
}

// bareColumn reads a sheet of one column with no header.
func (t table) bareColumn() ([]Row, error) {
	for r := range t.records {
		// One word could be a header that rind doesn't know, and would be paid for.
		first := strings.TrimSpace(strings.Join(r.cells, ""))
		word := !strings.Contains(first, " ") && (len(first) == utf8.RuneCountInString(first) || utf8.RuneCountInString(first) < 5)
		if len(r.cells) != 1 || len(t.columns) > 1 || word || strings.ContainsAny(r.raw, ";\t|") {
			return nil, fmt.Errorf("row %d is not a header with an intent column; name one `intent`, or save one intent a line as .txt",
				r.number)
		}
		break
	}
	t.columns = []string{intentColumn}
	t.header = record{cells: t.columns}
	return t.rows()
}
