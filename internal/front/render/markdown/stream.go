package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

// A Stream draws Markdown that is still growing. It keeps the blocks that can
// no longer change, so a call costs what the last block does. The zero value is
// ready; use a new one when the look or the width changes.
type Stream struct {
	// settled is the drawing of all the source before tail.
	settled []string
	tail    string
	seen    int
	// coloured holds whole chunks of the code block in progress.
	coloured map[string]string
}

// chunkLines is how much of a growing code block is coloured afresh.
const chunkLines = 24

// Render is [Render] for a source that extends the last call's. The lines are
// valid until the next call.
func (s *Stream) Render(look *cells.Look, source string, width int) []string {
	s.tail, s.seen = s.tail+plaintext.Clean(source[s.seen:]), len(source)
	r := renderer{Look: look, colour: look.Code}
	document := r.parse(s.tail)
	open := document.FirstChild()
	if last := document.LastChild(); last != open && r.standsApart(last) {
		s.settled = join(s.settled, r.blocks(open, last, width, true), true)
		s.tail = string(r.source[bytes.LastIndexByte(r.source[:last.Pos()], '\n')+1:])
		s.coloured, open = nil, last
	}
	r.colour = func(language, code string) string { return s.colour(look, language, code) }
	return join(s.settled, r.blocks(open, nil, width, true), true)
}

// standsApart reports whether a block can no longer join the one before it:
// a blank line lies between them, and its own first line is whole.
func (r *renderer) standsApart(node ast.Node) bool {
	block, ok := node.(ast.BlockNode)
	if !ok || !block.HasBlankPreviousLines() {
		return false
	}
	// When a table cuts a heading's paragraph short, the parser puts the heading after the table.
	inOrder := block.Pos() > max(0, block.PreviousSibling().Pos())
	return inOrder && bytes.IndexByte(r.source[block.Pos():], '\n') >= 0
}

func (s *Stream) colour(look *cells.Look, language, code string) string {
	if s.coloured == nil {
		s.coloured = map[string]string{}
	}
	var out strings.Builder
	start, end, count := 0, 0, 0
	for line := range strings.Lines(code) {
		end, count = end+len(line), count+1
		if count%chunkLines != 0 || end == len(code) {
			continue
		}
		chunk := code[start:end]
		if _, ok := s.coloured[chunk]; !ok {
			s.coloured[strings.Clone(chunk)] = look.Code(language, strings.Clone(chunk))
		}
		out.WriteString(s.coloured[chunk])
		start = end
	}
	return out.String() + look.Code(language, code[start:])
}
