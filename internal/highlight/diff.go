package highlight

import (
	"fmt"
	"strings"
)

// A Kind says what a line of a unified diff is.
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
	Other   Kind = '?'
)

// A DiffLine is one line of a unified diff.
type DiffLine struct {
	Kind Kind
	// Number is the line's place in the new file, or in the old if it was removed.
	Number int
	// Text lacks the sign if the line is inside a hunk.
	Text string
}

// InHunk reports whether the line is one of the file's own.
func (l DiffLine) InHunk() bool { return l.Kind == Context || l.Kind == Added || l.Kind == Removed }

// parse returns a DiffLine for every line. It counts its way through each
// hunk, so that a removed "-- comment" isn't taken for a file's name.
func parse(diff string) []DiffLine {
	var lines []DiffLine
	var old, now span
	for text := range strings.Lines(diff) {
		text = strings.TrimSuffix(text, "\n")
		line := DiffLine{Kind: Other, Text: text}
		switch {
		case now.left > 0 && strings.HasPrefix(text, "+"):
			line = DiffLine{Added, now.take(), text[1:]}
		case old.left > 0 && strings.HasPrefix(text, "-"):
			line = DiffLine{Removed, old.take(), text[1:]}
		case old.left > 0 && strings.HasPrefix(text, " "):
			old.take()
			line = DiffLine{Context, now.take(), text[1:]}
		case strings.HasPrefix(text, "@@ -"):
			before, after, _ := strings.Cut(text[4:], " +")
			line.Kind, old, now = Hunk, parseSpan(before), parseSpan(after)
		case strings.HasPrefix(text, "--- "):
			line.Kind = OldFile
		case strings.HasPrefix(text, "+++ "):
			line.Kind = NewFile
		}
		lines = append(lines, line)
	}
	return lines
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

// DiffLines parses a unified diff, and colours each hunk as its file's language.
func (t *Theme) DiffLines(diff string) []DiffLine {
	lines := parse(diff)
	if t.Keyword == "" || len(diff) > MaxCode {
		return lines
	}
	var file string
	for start := 0; start < len(lines); start++ {
		line := lines[start]
		if (line.Kind == OldFile || line.Kind == NewFile) && line.Text[4:] != "/dev/null" {
			file, _, _ = strings.Cut(line.Text[4:], "\t")
		}
		var code []string
		for end := start; end < len(lines) && lines[end].InHunk(); end++ {
			code = append(code, lines[end].Text)
		}
		if code == nil {
			continue
		}
		for i, text := range strings.Split(t.Code(file, strings.Join(code, "\n")), "\n") {
			lines[start+i].Text = text
		}
		start += len(code) - 1
	}
	return lines
}

// Diff colours a unified diff's lines by what they do, and changes nothing else in it.
func (t *Theme) Diff(diff string) string {
	var out []string
	for _, line := range parse(diff) {
		switch line.Kind {
		case Added:
			line.Text = t.Good.Paint("+" + line.Text)
		case Removed:
			line.Text = t.Bad.Paint("-" + line.Text)
		case Context:
			line.Text = " " + line.Text
		case Hunk:
			line.Text = t.Link.Paint(line.Text)
		case OldFile, NewFile:
			line.Text = t.Bold.Paint(line.Text)
		}
		out = append(out, line.Text)
	}
	return strings.Join(out, "\n") + diff[len(strings.TrimSuffix(diff, "\n")):]
}
