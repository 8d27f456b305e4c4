package tui

import (
	"fmt"

	"github.com/rind/rind/internal/front/render/review"
)

// A scroller shows as much of a sheet as fits.
type scroller struct {
	sheet *review.Sheet
	// version is that of the canvas that the sheet was made for.
	version      int
	offset, rows int
}

// stale reports whether the sheet has to be made again.
func (s *scroller) stale(c *canvas) bool { return s.sheet == nil || s.version != c.version }

func (s *scroller) show(c *canvas, sheet *review.Sheet) { s.sheet, s.version = sheet, c.version }

func (s *scroller) length() int {
	if s.sheet == nil {
		return 0
	}
	return s.sheet.Len()
}

// scroll moves the view, and reports whether the sheet is long enough to move.
func (s *scroller) scroll(by int) bool {
	s.offset = max(min(s.offset+by, s.length()-s.rows), 0)
	return s.length() > s.rows
}

// view returns at most height rows.
func (s *scroller) view(height int) []string {
	s.rows = min(s.length(), height)
	s.scroll(0)
	return s.sheet.Rows(s.offset, s.rows)
}

// position says which rows are in view, or is empty when all are.
func (s *scroller) position() string {
	if s.length() <= s.rows {
		return ""
	}
	return fmt.Sprintf("lines %d–%d of %d", s.offset+1, s.offset+s.rows, s.length())
}

// drawPosition returns the line under a sheet in a dialog.
func (s *scroller) drawPosition(c *canvas, width int) string {
	position := s.position()
	if position == "" {
		return ""
	}
	return c.Spread("", c.Warn.Paint(position)+c.Muted.Paint(" · pgup/pgdn"), width)
}
