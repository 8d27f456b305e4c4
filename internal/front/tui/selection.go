package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind/internal/front/render/cells"
)

// gutter is the width of the marks to the left of a block's text.
const gutter = 2

// A point is a cell of the page.
type point struct {
	place
	x int
}

// A selection runs from where a drag began to where it is now, either way.
type selection struct{ anchor, head point }

func (s selection) ordered() (from, to point) {
	if s.head.before(s.anchor.place) || s.head.place == s.anchor.place && s.head.x < s.anchor.x {
		return s.head, s.anchor
	}
	return s.anchor, s.head
}

// span returns the cells of a line that are selected.
func (s selection) span(at place, width int) (left, right int) {
	from, to := s.ordered()
	if from == to || at.before(from.place) || to.before(at) {
		return 0, 0
	}
	left, right = gutter, width
	if at == from.place {
		left = from.x
	}
	if at == to.place {
		right = min(to.x, width)
	}
	return left, right
}

func (s selection) paint(look *cells.Look, at place, line string) string {
	if s.anchor == s.head {
		return line
	}
	width := look.Width(line)
	left, right := s.span(at, width)
	if left >= right {
		return line
	}
	line, tail := look.Split(line, right)
	head, middle := look.Split(line, left)
	return head + look.Reverse.Paint(ansi.Strip(middle)) + tail
}

// selected returns the marked text.
func (p *page) selected() string {
	from, to := p.mark.ordered()
	var lines []string
	for at := p.move(from.place, 0); from != to && !to.before(at) && at.entry < len(p.entries); at = p.move(at, 1) {
		line := ansi.Strip(p.lines(at.entry)[at.line])
		left, right := p.mark.span(at, p.Width(line))
		lines = append(lines, strings.TrimRight(p.Cut(line, left, right), " "))
	}
	return strings.Join(lines, "\n")
}

// pointAt returns the cell of the page nearest to one of the last view.
func (p *page) pointAt(x, y int) (point, bool) {
	if len(p.shown) == 0 {
		return point{}, false
	}
	return point{p.shown[max(min(y, len(p.shown)-1), 0)], max(x, 0)}, y >= 0 && y < len(p.shown) && x < p.columns
}
