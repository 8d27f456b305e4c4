package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/front/render/review"
)

// The files get a pane of their own in a window of filePaneFrom columns or
// more. In a narrower one they are listed above the diff.
const (
	filePaneFrom    = 100
	filePaneColumns = 40
)

// A reviewScreen fills the window with a set of changes.
type reviewScreen struct {
	control.Review
	files []unidiff.Section
	body  scroller
	// file is the one being read, or -1 above the first. Near the end it can't reach the top row.
	file int
	// paneWidth and paneTop are those of the last drawing of the file pane.
	paneWidth, paneTop int
}

func newReviewScreen(changes control.Review) *reviewScreen {
	return &reviewScreen{Review: changes, files: unidiff.Sections(changes.Diff), file: -1}
}

// key moves through the changes, and reports whether the screen stays open.
func (r *reviewScreen) key(name string) bool {
	page := max(r.body.rows-1, 1)
	switch name {
	case "esc", "alt+esc", "q", "ctrl+g":
		return false
	case "up", "k":
		r.scroll(-1)
	case "down", "j":
		r.scroll(1)
	case "pgup", "b":
		r.scroll(-page)
	case "pgdown", "space":
		r.scroll(page)
	case "home", "g":
		r.scroll(-r.body.length())
	case "end", "shift+g":
		r.scroll(r.body.length())
	case "right", "tab", "n":
		r.jump(r.file + 1)
	case "left", "shift+tab", "p":
		r.jump(r.file - 1)
	}
	return true
}

func (r *reviewScreen) mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	_, clicked := msg.(tea.MouseClickMsg)
	switch {
	case at.Button == tea.MouseWheelUp:
		r.scroll(-wheelLines)
	case at.Button == tea.MouseWheelDown:
		r.scroll(wheelLines)
	case clicked && r.paneWidth > 0 && at.X < margin+r.paneWidth && at.Y >= headerRows:
		r.jump(r.paneTop + at.Y - headerRows)
	}
}

func (r *reviewScreen) scroll(by int) {
	before := r.body.offset
	r.body.scroll(by)
	if r.body.offset != before {
		r.file = r.body.sheet.FileAt(r.body.offset)
	}
}

func (r *reviewScreen) jump(file int) {
	if r.body.sheet != nil && file >= 0 && file < len(r.files) {
		r.file = file
		r.body.scroll(r.body.sheet.Start(file) - r.body.offset)
	}
}

// layOut makes the sheet again, and keeps the reader's place in their file.
func (r *reviewScreen) layOut(c *canvas, width int) {
	sheet := review.NewSheet(&c.Look, width)
	if len(r.LeftOut) > 0 {
		sheet.AddWarnings(r.LeftOut)
		sheet.AddRows("")
	}
	if r.paneWidth == 0 {
		sheet.AddList(r.files)
	}
	sheet.AddFiles(r.files)
	if r.body.offset > 0 && r.file >= 0 {
		r.body.offset += sheet.Start(r.file) - r.body.sheet.Start(r.file)
	}
	r.body.show(c, sheet)
}

// draw returns a line for each of the window's.
func (r *reviewScreen) draw(c *canvas) []string {
	width, rows := max(c.width-2*margin, 10), max(c.height-headerRows-1, 1)
	bar := " " + c.Faint.Paint("│") + " "
	bodyWidth := width
	r.paneWidth = 0
	if c.width >= filePaneFrom && len(r.files) > 1 {
		r.paneWidth = min(width*3/10, filePaneColumns)
		bodyWidth -= r.paneWidth + c.Width(bar)
	}
	if r.body.stale(c) {
		r.layOut(c, bodyWidth)
	}
	body := make([]string, rows)
	copy(body, r.body.view(rows))
	if r.paneWidth > 0 {
		r.file = max(r.file, 0)
		for y, tab := range r.drawPane(c, rows) {
			body[y] = c.Fit(tab, r.paneWidth) + bar + body[y]
		}
	}
	title := c.Spread(c.Bold.Paint(plaintext.Line(r.Title, 200)), c.Muted.Paint(review.Totals(r.files)), width)
	lines := append([]string{title, r.drawPlace(c, width)}, body...)
	position := c.Muted.Paint(r.body.position())
	hints := c.hints(width-c.Width(position)-1, "esc", "close", "←→", "file", "↑↓", "scroll", "pgup/pgdn", "page", "home/end", "ends")
	lines = append(lines, c.Spread(hints, position, width))
	return cells.Hang(cells.Blank(margin), cells.Blank(margin), lines)
}

// drawPlace names the file being read, whose heading may have scrolled away.
func (r *reviewScreen) drawPlace(c *canvas, width int) string {
	if r.file < 0 {
		return ""
	}
	place := fmt.Sprintf("file %d of %d · %s", r.file+1, len(r.files), review.Name(r.files[r.file]))
	return c.Muted.Paint(c.Clip(strings.TrimSuffix(place, " · "), width))
}

func (r *reviewScreen) drawPane(c *canvas, rows int) []string {
	r.paneTop = max(min(r.paneTop, r.file, len(r.files)-rows), r.file-rows+1, 0)
	pane := make([]string, rows)
	for y := range min(rows, len(r.files)-r.paneTop) {
		pointer, style := "  ", highlight.Style("")
		if r.paneTop+y == r.file {
			style = c.Accent + c.Bold
			pointer = style.Paint("❯ ")
		}
		pane[y] = pointer + review.Tab(&c.Look, r.files[r.paneTop+y], style, r.paneWidth-2)
	}
	return pane
}
