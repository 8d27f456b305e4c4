package tui

import (
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

// drawDiff numbers and tints a unified diff. Long lines wrap: nothing is cut.
func drawDiff(look *cells.Look, diff string, width int, named bool) []string {
	parsed := look.DiffLines(diff)
	digits, files := 1, 0
	for _, line := range parsed {
		if digits = max(digits, len(fmt.Sprint(line.Number))); line.Kind == unidiff.NewFile {
			files++
		}
	}
	var lines []string
	for i, line := range parsed {
		switch line.Kind {
		case unidiff.OldFile:
		case unidiff.NewFile:
			name := line.File()
			if name == "" && i > 0 && parsed[i-1].Kind == unidiff.OldFile {
				name = parsed[i-1].File() + " (deleted)"
			}
			if named || files > 1 {
				lines = append(lines, look.Break(look.Bold.Paint(plaintext.Reveal(name)), width)...)
			}
		case unidiff.Hunk:
			if i > 0 && parsed[i-1].InHunk() {
				lines = append(lines, look.Muted.Paint(cells.Blank(digits-1)+"⋮"))
			}
		case unidiff.Other, unidiff.NoNewline:
			lines = append(lines, look.Break(look.Muted.Paint(line.Text), width)...)
		default:
			lines = append(lines, drawDiffLine(look, line, digits, width)...)
		}
	}
	return lines
}

func drawDiffLine(look *cells.Look, line unidiff.Line, digits, width int) []string {
	ink, tint := look.Muted, highlight.Style("")
	switch line.Kind {
	case unidiff.Added:
		ink, tint = look.Good, look.Added
	case unidiff.Removed:
		ink, tint = look.Bad, look.Removed
	}
	if tint == "" && line.Kind != unidiff.Context {
		line.Text = ink.Paint(ansi.Strip(line.Text))
	}
	margin := fmt.Sprintf("%*d %c ", digits, line.Number, line.Kind)
	lines := cells.Hang(ink.Paint(margin), cells.Blank(len(margin)), look.Break(line.Text, width-len(margin)))
	if tint != "" {
		for i := range lines {
			lines[i] = tint.Paint(look.Fit(lines[i], width))
		}
	}
	return lines
}
