package files

import (
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// A span is a run of lines, counted from 1. It is empty if Last is before First.
type span struct{ First, Last int }

// spans are the lines of a file that the model has yet to see, in order.
type spans []span

func (s spans) with(next span) spans {
	switch {
	case next.Last < next.First:
		return s
	case len(s) > 0 && s[len(s)-1].Last+1 >= next.First:
		s[len(s)-1].Last = next.Last
		return s
	}
	return append(s, next)
}

func (s spans) without(shown span) (rest spans) {
	for _, lines := range s {
		rest = rest.with(span{lines.First, min(lines.Last, shown.First-1)})
		rest = rest.with(span{max(lines.First, shown.Last+1), lines.Last})
	}
	return rest
}

// moved follows the lines through an edit. A span that reaches into the changed part covers the rest of that part.
func (s spans) moved(before, after string) (now spans) {
	if len(s) == 0 {
		return nil
	}
	head, tail := plaintext.CommonLines(before, after)
	above := plaintext.CountLines(before[:head])
	oldEnd := plaintext.CountLines(before[:len(before)-tail])
	newEnd := plaintext.CountLines(after[:len(after)-tail])
	move := func(line, ifChanged int) int {
		switch {
		case line <= above:
			return line
		case line > oldEnd:
			return line + newEnd - oldEnd
		}
		return ifChanged
	}
	for _, lines := range s {
		now = now.with(span{move(lines.First, above+1), move(lines.Last, newEnd)})
	}
	return now
}

// checkRead refuses to replace a file that has text which the model has not seen.
func (s source) checkRead() error {
	if s.view == "" || s.read && len(s.unread) == 0 {
		return nil
	}
	switch _, hasCells := parseNotebook(s.path.Rel, s.view); {
	case hasCells:
		return fmt.Errorf("%s is a notebook, whose outputs and settings would be lost; change its cells with edit_file", s.path.Rel)
	case isPDF(s.path.Rel, s.version.Data):
		return fmt.Errorf("%s is a PDF, which text can't replace; write another file", s.path.Rel)
	case !s.read:
		return fmt.Errorf("%s exists and you have not read it, so its %s would be lost; read it first, or use edit_file",
			s.path.Rel, plaintext.Count(plaintext.CountLines(s.view), "line"))
	}
	next := s.unread[0]
	rest := s.view[len(plaintext.FirstLines(s.view, next.First-1)):]
	if len(strings.TrimSuffix(plaintext.FirstLines(rest, 1), "\n")) > maxReadBytes {
		return fmt.Errorf("%s is unchanged: line %d is too long to read whole, so its end would be lost; use edit_file", s.path.Rel, next.First)
	}
	return fmt.Errorf("%s is unchanged: you have not read lines %d-%d, so they would be lost; read on from offset %d, or use edit_file",
		s.path.Rel, next.First, next.Last, next.First)
}
