package review

import (
	"sort"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
)

// blockLines is the most lines that are coloured at once.
const blockLines = 120

// A Sheet is a column of rows: text, file lists and diffs. A diff's rows are
// coloured only when they are asked for, so a long one opens at once.
type Sheet struct {
	look   *cells.Look
	width  int
	blocks []block
	height int
	// starts holds the first row of each file.
	starts []int
}

// A block is some rows of a sheet. They are nil until draw has made them.
type block struct {
	start int
	rows  []string
	draw  func() []string
}

// NewSheet returns an empty sheet whose rows take at most width cells.
func NewSheet(look *cells.Look, width int) *Sheet { return &Sheet{look: look, width: width} }

// AddRows adds rows that are drawn already.
func (s *Sheet) AddRows(rows ...string) { s.add(block{rows: rows}, len(rows)) }

func (s *Sheet) add(b block, height int) {
	if height > 0 {
		b.start = s.height
		s.blocks = append(s.blocks, b)
		s.height += height
	}
}

// AddWarnings adds sentences about what a diff leaves out.
func (s *Sheet) AddWarnings(sentences []string) {
	warn := s.look.Warn
	for _, sentence := range sentences {
		s.AddRows(cells.Hang(warn.Paint("! "), "  ", s.look.Wrap(warn.Paint(plaintext.Reveal(sentence)), s.width-2))...)
	}
}

// AddList adds the [List] of files, if there are several.
func (s *Sheet) AddList(files []unidiff.Section) {
	if len(files) < 2 {
		return
	}
	const indent = len("modified ")
	for _, line := range List(s.look, files) {
		head, tail := s.look.Split(line, s.width)
		s.AddRows(head)
		if tail != "" {
			s.AddRows(cells.Hang(cells.Blank(indent), cells.Blank(indent), s.look.Break(tail, s.width-indent))...)
		}
	}
	s.AddRows("")
}

// AddFiles adds each file's changes under its name.
func (s *Sheet) AddFiles(files []unidiff.Section) {
	for i, file := range files {
		if i > 0 && len(files[i-1].Lines) > 0 {
			s.AddRows("")
		}
		s.starts = append(s.starts, s.height)
		if file.Path() != "" {
			s.AddRows(heading(s.look, file, s.width)...)
		}
		s.AddLines(file)
	}
}

// AddLines adds a file's changes without its name.
func (s *Sheet) AddLines(file unidiff.Section) {
	b := newBody(s.look, file, s.width)
	from, height := 0, 0
	for i := range b.lines {
		height += b.height(i)
		start, end := from, i+1
		if end == len(b.lines) || end-start == blockLines || b.lines[end].Kind == unidiff.Hunk {
			s.add(block{draw: func() []string { return b.draw(start, end) }}, height)
			from, height = end, 0
		}
	}
}

// Len returns the number of rows.
func (s *Sheet) Len() int { return s.height }

// Rows returns at most count rows, beginning with the one at from.
func (s *Sheet) Rows(from, count int) []string {
	var rows []string
	end := min(from+count, s.height)
	first := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].start > from }) - 1
	for i := max(first, 0); i < len(s.blocks) && max(s.blocks[i].start, from) < end; i++ {
		b := &s.blocks[i]
		if b.rows == nil {
			b.rows = b.draw()
		}
		rows = append(rows, b.rows[max(from-b.start, 0):min(end-b.start, len(b.rows))]...)
	}
	return rows
}

// Start returns the first row of a file given to [Sheet.AddFiles].
func (s *Sheet) Start(file int) int { return s.starts[file] }

// FileAt returns the file that a row belongs to, or -1 for a row above the first.
func (s *Sheet) FileAt(row int) int { return sort.SearchInts(s.starts, row+1) - 1 }

// IsEdit reports whether a diff is a file tool's, whose call names the one file already.
func IsEdit(files []unidiff.Section) bool { return len(files) == 1 && !files[0].Git }
