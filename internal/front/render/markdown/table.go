package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/rind/rind/internal/front/render/cells"
)

func (r *renderer) table(table *gfm.Table, width int) []string {
	var rows [][]string
	alignments := alignmentsOf(table)
	widths := make([]int, len(alignments))
	for _, row := range rowsOf(table) {
		texts := r.cellsOf(row, len(widths))
		for i, text := range texts {
			widths[i] = max(widths[i], 2, r.Widest(strings.Split(text, "\n")))
		}
		rows = append(rows, texts)
	}
	if !shrink(widths, width-3*len(widths)-1) {
		return r.records(rows, width)
	}
	rule := func(left, middle, right string) string {
		parts := make([]string, len(widths))
		for i, w := range widths {
			parts[i] = cells.Rule(w + 2)
		}
		return r.Faint.Paint(left + strings.Join(parts, middle) + right)
	}
	drawn := make([][]string, len(rows))
	for i, row := range rows {
		drawn[i] = r.row(row, widths, alignments)
	}
	wrapped := slices.ContainsFunc(drawn[1:], func(row []string) bool { return len(row) > 1 })
	lines := []string{rule("╭", "┬", "╮")}
	for i, row := range drawn {
		if i == 1 || i > 1 && wrapped {
			lines = append(lines, rule("├", "┼", "┤"))
		}
		lines = append(lines, row...)
	}
	return append(lines, rule("╰", "┴", "╯"))
}

// rowsOf returns the header, then the rows of the body if there is one.
func rowsOf(table *gfm.Table) []ast.Node {
	header := table.FirstChild()
	rows := []ast.Node{header}
	if body := header.NextSibling(); body != nil {
		rows = slices.AppendSeq(rows, body.Children())
	}
	return rows
}

func alignmentsOf(table *gfm.Table) []gfm.Alignment {
	var alignments []gfm.Alignment
	for node := range table.FirstChild().Children() {
		if cell, ok := node.(*gfm.TableCell); ok {
			alignments = append(alignments, cell.Alignment)
		}
	}
	return alignments
}

func (r *renderer) cellsOf(row ast.Node, columns int) []string {
	texts := make([]string, columns)
	for i, cell := 0, row.FirstChild(); cell != nil && i < columns; i, cell = i+1, cell.NextSibling() {
		texts[i] = r.inlines(cell)
		if row.Kind() == gfm.KindTableHeader {
			texts[i] = r.Bold.Paint(texts[i])
		}
	}
	return texts
}

// shrink narrows the widest columns until all fit, unless that makes them too narrow to read.
func shrink(widths []int, room int) bool {
	total := 0
	for i := range widths {
		widths[i] = min(widths[i], max(room, 0)+1)
		total += widths[i]
	}
	for ; total > room; total-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= minWidth {
			return false
		}
		widths[widest]--
	}
	return true
}

func (r *renderer) row(texts []string, widths []int, alignments []gfm.Alignment) []string {
	columns, height := make([][]string, len(texts)), 0
	for i, text := range texts {
		columns[i] = r.Wrap(text, widths[i])
		height = max(height, len(columns[i]))
	}
	bar := r.Faint.Paint("│")
	lines := slices.Repeat([]string{bar}, height)
	for y := range lines {
		for i, column := range columns {
			var text string
			if y < len(column) {
				text = column[y]
			}
			switch spare := widths[i] - r.Width(text); alignments[i] {
			case gfm.AlignRight:
				text = cells.Blank(spare) + text
			case gfm.AlignCenter:
				text = cells.Blank(spare/2) + text
			}
			lines[y] += " " + r.Fit(text, widths[i]) + " " + bar
		}
	}
	return lines
}

// records draws a table that is too wide as a paragraph for each row.
func (r *renderer) records(rows [][]string, width int) []string {
	if len(rows) == 1 {
		return r.Wrap(strings.Join(rows[0], "\n"), width)
	}
	var lines []string
	for _, row := range rows[1:] {
		var record []string
		for i, text := range row {
			record = append(record, r.Wrap(rows[0][i]+": "+text, width)...)
		}
		lines = join(lines, record, true)
	}
	return lines
}
