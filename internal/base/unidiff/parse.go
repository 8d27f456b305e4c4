package unidiff

import (
	"fmt"
	"strings"
)

// A Kind says what a line of a diff is.
type Kind byte

// The kinds. Those of a hunk's lines are their signs.
const (
	Context Kind = ' '
	Added   Kind = '+'
	Removed Kind = '-'
	// Hunk starts a hunk, and OldFile and NewFile are the names above the first.
	Hunk    Kind = '@'
	OldFile Kind = 'a'
	NewFile Kind = 'b'
	// NoNewline says that the line before it doesn't end in one.
	NoNewline Kind = '\\'
	Other     Kind = '?'
)

// A Line is one line of a diff.
type Line struct {
	Kind Kind
	// Number is the line's place in the new file, or in the old if it was removed.
	Number int
	// Text lacks the sign if the line is inside a hunk.
	Text string
}

// InHunk reports whether the line is one of the file's own.
func (l Line) InHunk() bool { return l.Kind == Context || l.Kind == Added || l.Kind == Removed }

// File returns the path on an [OldFile] or [NewFile] line, which is empty for a file that isn't there.
func (l Line) File() string {
	name, _, _ := strings.Cut(l.Text[len("--- "):], "\t")
	name = unquoteName(name)
	if name == "/dev/null" {
		return ""
	}
	return strings.TrimPrefix(name, string(l.Kind)+"/")
}

// Parse returns a Line for every line, and whether each hunk has as many as it
// says. It counts its way through them, so that a removed "-- comment" isn't
// taken for a file's name.
func Parse(diff string) (lines []Line, whole bool) {
	var old, now span
	whole = true
	for text := range strings.Lines(diff) {
		text = strings.TrimSuffix(text, "\n")
		line := Line{Kind: Other, Text: text}
		switch {
		case now.left > 0 && strings.HasPrefix(text, "+"):
			line = Line{Added, now.take(), text[1:]}
		case old.left > 0 && strings.HasPrefix(text, "-"):
			line = Line{Removed, old.take(), text[1:]}
		case old.left > 0 && strings.HasPrefix(text, " "):
			old.take()
			line = Line{Context, now.take(), text[1:]}
		case strings.HasPrefix(text, "@@ -"):
			whole = whole && old.left == 0 && now.left == 0
			before, after, _ := strings.Cut(text[4:], " +")
			line.Kind, old, now = Hunk, parseSpan(before), parseSpan(after)
		case strings.HasPrefix(text, "--- "):
			line.Kind = OldFile
		case strings.HasPrefix(text, "+++ "):
			line.Kind = NewFile
		case strings.HasPrefix(text, `\`):
			line.Kind = NoNewline
		}
		lines = append(lines, line)
	}
	return lines, whole && old.left == 0 && now.left == 0
}

type span struct{ next, left int }

func parseSpan(text string) span {
	s := span{left: 1}
	_, _ = fmt.Sscanf(text, "%d,%d", &s.next, &s.left) // the count may be left out
	return s
}

func (s *span) take() int {
	s.next, s.left = s.next+1, s.left-1
	return s.next - 1
}
