package tui

import (
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/review"
)

// drawDiff draws what a call changed. A diff that is folded starts with the
// list of its files, since the fold may hide their headings.
func drawDiff(c *canvas, diff string, width int) []string {
	files := unidiff.Sections(diff)
	sheet := review.NewSheet(&c.Look, width)
	if review.IsEdit(files) {
		sheet.AddLines(files[0])
	} else {
		sheet.AddFiles(files)
	}
	if !c.folds(sheet.Len()) {
		return sheet.Rows(0, sheet.Len())
	}
	folded := review.NewSheet(&c.Look, width)
	folded.AddList(files)
	rows := folded.Rows(0, foldedLines)
	rows = append(rows, sheet.Rows(0, foldedLines-len(rows))...)
	return append(rows, c.foldMark(folded.Len()+sheet.Len()-foldedLines))
}

// turnChanges is the line that ends a turn that changed files.
type turnChanges control.TurnChanges

func (t turnChanges) draw(c *canvas) []string {
	width := c.columns - gutter
	lines := []string{c.Clip(review.TurnLine(control.TurnChanges(t), width), width)}
	for _, sentence := range t.LeftOut {
		lines = append(lines, c.Wrap(c.Muted.Paint(plaintext.Reveal(sentence)), width)...)
	}
	return cells.Hang(c.Accent.Paint("± "), "  ", lines)
}
