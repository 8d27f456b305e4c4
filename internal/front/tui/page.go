package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A canvas is what blocks are drawn on.
type canvas struct {
	*terminal
	// columns is the width that a block may fill.
	columns  int
	expanded bool
	gallery  *gallery
	// version counts the changes that make every drawing stale.
	version int
}

// A block is one item of the transcript.
type block interface {
	draw(c *canvas) []string
}

// An entry is a block and its last drawing.
type entry struct {
	block block
	index int
	lines []string
	drawn int
}

const stale = -1

// edit returns the block, for a change that it must be drawn again for.
func (e *entry) edit() block {
	e.drawn = stale
	return e.block
}

// A place is a line of the page. Counting from an entry, not from the top,
// means that only the entries in view are ever drawn, however many there are.
type place struct{ entry, line int }

func (p place) before(q place) bool {
	return p.entry < q.entry || p.entry == q.entry && p.line < q.line
}

// A page scrolls through blocks.
type page struct {
	canvas
	entries []*entry
	// first is the first entry in view at all: those before it were cleared away.
	first int
	// top is the first line in view while scrolled is set; otherwise the view follows the end.
	top      place
	scrolled bool
	// rows is the height of the last view, and shown the place of each line in it.
	rows  int
	shown []place
	mark  selection
}

func (p *page) add(b block) *entry {
	e := &entry{block: b, index: len(p.entries), drawn: stale}
	p.entries = append(p.entries, e)
	return e
}

func (p *page) clear() {
	p.first, p.scrolled, p.mark = len(p.entries), false, selection{}
}

func (p *page) blank() bool { return p.first == len(p.entries) }

// redraw makes every drawing stale.
func (p *page) redraw() {
	p.version++
	p.mark = selection{}
}

// lines returns an entry's drawing, with the gap that parts it from the next.
func (p *page) lines(index int) []string {
	e := p.entries[index]
	if e.drawn != p.version {
		e.lines, e.drawn = e.block.draw(&p.canvas), p.version
		if len(e.lines) > 0 {
			e.lines = append(e.lines, "")
		}
	}
	return e.lines
}

// move returns the place some lines away, or the nearest end of the page.
func (p *page) move(from place, by int) place {
	at := place{from.entry, from.line + by}
	for at.line < 0 && at.entry > p.first {
		at.entry--
		at.line += len(p.lines(at.entry))
	}
	at.line = max(at.line, 0)
	for at.entry < len(p.entries) && at.line >= len(p.lines(at.entry)) {
		at = place{at.entry + 1, at.line - len(p.lines(at.entry))}
	}
	if at.entry == len(p.entries) {
		at.line = 0
	}
	return at
}

// start returns the first line in view.
func (p *page) start() place {
	if p.scrolled {
		// A wider window may have left the entry with fewer lines.
		if p.top.entry < len(p.entries) {
			p.top.line = min(p.top.line, max(len(p.lines(p.top.entry))-1, 0))
		}
		if p.move(p.top, p.rows).entry < len(p.entries) {
			return p.move(p.top, 0)
		}
		p.scrolled = false
	}
	return p.move(place{entry: len(p.entries)}, -p.rows)
}

func (p *page) scroll(by int) { p.top, p.scrolled = p.move(p.start(), by), true }

// reveal scrolls a line into view, if it isn't.
func (p *page) reveal(at place) {
	if top := p.start(); at.before(top) || !at.before(p.move(top, p.rows)) {
		p.top, p.scrolled = p.move(at, -p.rows/2), true
	}
}

// view returns exactly rows lines.
func (p *page) view(rows int) []string {
	p.rows, p.shown = rows, p.shown[:0]
	view := make([]string, rows)
	for y, at := 0, p.start(); y < rows && at.entry < len(p.entries); y, at = y+1, p.move(at, 1) {
		view[y] = p.mark.paint(&p.Look, at, p.lines(at.entry)[at.line])
		p.shown = append(p.shown, at)
	}
	return view
}

// all returns the whole page for the scrollback, with images as their paths.
func (p *page) all() []string {
	p.gallery = nil
	p.redraw()
	var lines []string
	for i := p.first; i < len(p.entries) && p.columns > 0; i++ {
		lines = append(lines, p.lines(i)...)
	}
	return lines
}

// find marks the nearest line that holds query, searching up (step -1) or down
// (step 1) from a place and round the page, and reports whether there is one.
func (p *page) find(query string, from place, step int) bool {
	query, p.mark = strings.ToLower(query), selection{}
	first, end := p.move(place{entry: p.first}, 0), place{entry: len(p.entries)}
	if query == "" || first == end {
		return false
	}
	from = p.move(from, 0)
	for at := from; ; {
		switch {
		case step < 0 && at == first:
			at = end
		case step > 0 && at == end:
			at = first
		default:
			at = p.move(at, step)
		}
		if at != end {
			if before, _, found := strings.Cut(strings.ToLower(ansi.Strip(p.lines(at.entry)[at.line])), query); found {
				x := p.Width(before)
				p.mark = selection{point{at, x}, point{at, x + p.Width(query)}}
				p.reveal(at)
				return true
			}
		}
		if at == from {
			return false
		}
	}
}
