package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

// A body draws one file's lines, numbered and tinted. Long lines wrap: nothing is cut.
type body struct {
	look          *cells.Look
	path          string
	lines         []unidiff.Line
	digits, width int
	// marks are found when the first line is drawn.
	marks [][]span
}

func newBody(look *cells.Look, file unidiff.Section, width int) *body {
	b := &body{look: look, path: file.Path(), lines: slices.Clone(file.Lines), digits: 1, width: width}
	// Carriage returns show only where line endings differ, and so may be the change.
	endingsDiffer := slices.ContainsFunc(b.lines, func(line unidiff.Line) bool {
		return line.InHunk() && !strings.HasSuffix(line.Text, "\r")
	})
	for i, line := range b.lines {
		if !endingsDiffer {
			line.Text = strings.TrimSuffix(line.Text, "\r")
		}
		b.lines[i].Text = plaintext.Reveal(line.Text)
		b.digits = max(b.digits, len(strconv.Itoa(line.Number)))
	}
	return b
}

func (b *body) textWidth() int { return b.width - b.digits - len(" + ") }

// height returns how many rows a line takes, without drawing it.
func (b *body) height(index int) int {
	line := b.lines[index]
	if !line.InHunk() {
		return len(b.drawNote(index))
	}
	mostCells := len(line.Text) + strings.Count(line.Text, "\t")*len(cells.Tab)
	if mostCells <= b.textWidth() {
		return 1
	}
	return len(b.look.Break(line.Text, b.textWidth()))
}

// draw returns the rows of some lines, which are lexed together.
func (b *body) draw(from, to int) []string {
	if b.marks == nil {
		b.marks = changedWords(b.lines)
	}
	coloured := b.colour(b.lines[from:to])
	var rows []string
	for i := from; i < to; i++ {
		if b.lines[i].InHunk() {
			rows = append(rows, b.drawLine(i, coloured[i-from])...)
		} else {
			rows = append(rows, b.drawNote(i)...)
		}
	}
	return rows
}

// colour returns each line's text with its syntax coloured. The old and the new
// side are lexed apart, since together they may open a string twice.
func (b *body) colour(lines []unidiff.Line) []string {
	coloured := make([]string, len(lines))
	for _, side := range []unidiff.Kind{unidiff.Removed, unidiff.Added} {
		var places []int
		var code []string
		for i, line := range lines {
			if line.Kind == side || line.Kind == unidiff.Context {
				places = append(places, i)
				code = append(code, line.Text)
			}
		}
		if code == nil {
			continue
		}
		for i, text := range strings.Split(b.look.Code(b.path, strings.Join(code, "\n")), "\n") {
			coloured[places[i]] = text
		}
	}
	return coloured
}

// drawNote draws a line that isn't the file's own.
func (b *body) drawNote(index int) []string {
	line := b.lines[index]
	switch {
	case line.Kind != unidiff.Hunk:
		return b.look.Break(b.look.Muted.Paint(line.Text), b.width)
	case index == 0:
		return nil
	}
	return []string{b.look.Muted.Paint(cells.Blank(b.digits-1) + "⋮")}
}

func (b *body) drawLine(index int, coloured string) []string {
	look, line := b.look, b.lines[index]
	ink := look.Muted
	var tint, wordTint highlight.Style
	switch line.Kind {
	case unidiff.Added:
		ink, tint, wordTint = look.Good, look.Added, look.AddedWord
	case unidiff.Removed:
		ink, tint, wordTint = look.Bad, look.Removed, look.RemovedWord
	}
	if tint == "" && line.Kind != unidiff.Context {
		coloured = ink.Paint(line.Text)
	}
	rows := look.Break(mark(coloured, b.marks[index], cmp.Or(wordTint, look.Reverse)), b.textWidth())
	if len(rows) != b.height(index) {
		// A style fell inside a character made of several code points, and changed its width.
		rows = look.Break(line.Text, b.textWidth())
	}
	margin := fmt.Sprintf("%*d %c ", b.digits, line.Number, line.Kind)
	rows = cells.Hang(ink.Paint(margin), cells.Blank(len(margin)), rows)
	if tint != "" {
		for i := range rows {
			rows[i] = tint.Paint(look.Fit(rows[i], b.width))
		}
	}
	return rows
}
