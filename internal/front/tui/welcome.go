package tui

import "github.com/rind/rind/internal/front/render/cells"

// drawLogo returns a slice of melon beside the name and a line about it.
func drawLogo(t *terminal, about string) []string {
	rind, flesh := t.Accent.Paint, t.Bad.Paint
	return []string{
		rind("█") + flesh(" ██▀████▀██ ") + rind("█") + "   " + t.Bold.Paint("rind"),
		rind("▀▄") + flesh(" ▀██▄▄██▀ ") + rind("▄▀") + "   " + t.Muted.Paint(about),
		rind("  ▀▄▄▄▄▄▄▄▄▀"),
	}
}

// drawWelcome fills an empty transcript.
func drawWelcome(t *terminal, width, height int) []string {
	lines := append(drawLogo(t, "Code and content, in one project"), "")
	for _, tip := range [][2]string{
		{"/", "commands: models, skills, undo, cost"},
		{"@", "bring in a file or a character"},
		{"ctrl+v", "attach the image on the clipboard"},
		{"alt+↑", "recall what you sent"},
		{"ctrl+c ×2", "quit"},
	} {
		lines = append(lines, t.Fit(cells.Blank(14-t.Width(tip[0]))+tip[0], 17)+t.Muted.Paint(tip[1]))
	}
	left := width - t.Widest(lines)
	if left < 0 || height < len(lines) {
		return nil
	}
	indent := cells.Blank(left / 2)
	return append(make([]string, (height-len(lines))/2), cells.Hang(indent, indent, lines)...)
}
