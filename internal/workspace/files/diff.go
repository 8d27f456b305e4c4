package files

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const contextLines = 3

type diff struct {
	text           string
	added, removed int
}

// unified makes a unified diff from udiff's edits. That package's own printer
// misnumbers the hunks after one with two changes, and takes quadratic time.
func unified(oldName, newName, before, after string) diff {
	var d diff
	var out, hunk strings.Builder
	var oldLine, newLine, oldCount, newCount int // lines before the hunk, and in it
	write := func(mark byte, text string) (lines int) {
		for line := range strings.Lines(text) {
			hunk.WriteByte(mark)
			if hunk.WriteString(line); !strings.HasSuffix(line, "\n") {
				hunk.WriteString("\n\\ No newline at end of file\n")
			}
			lines++
		}
		return lines
	}
	keep := func(text string) {
		lines := write(' ', text)
		oldCount, newCount = oldCount+lines, newCount+lines
	}
	flush := func() {
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", span(oldLine, oldCount), span(newLine, newCount), hunk.String())
		oldLine, newLine, oldCount, newCount = oldLine+oldCount, newLine+newCount, 0, 0
		hunk.Reset()
	}
	done := 0
	for _, edit := range udiff.Lines(before, after) {
		gap := before[done:edit.Start]
		if hunk.Len() > 0 && strings.Count(gap, "\n") > 2*contextLines {
			trailing := firstLines(gap, contextLines)
			keep(trailing)
			flush()
			gap = gap[len(trailing):]
		}
		if hunk.Len() == 0 {
			skipped := max(strings.Count(gap, "\n")-contextLines, 0)
			gap, oldLine, newLine = gap[len(firstLines(gap, skipped)):], oldLine+skipped, newLine+skipped
		}
		keep(gap)
		removed, added := write('-', before[edit.Start:edit.End]), write('+', edit.New)
		oldCount, newCount, d.removed, d.added = oldCount+removed, newCount+added, d.removed+removed, d.added+added
		done = edit.End
	}
	if hunk.Len() > 0 {
		keep(firstLines(before[done:], contextLines))
		flush()
	}
	d.text = fmt.Sprintf("--- %s\n+++ %s\n%s", oldName, newName, out.String())
	return d
}

func span(before, count int) string {
	switch count {
	case 0:
		return fmt.Sprint(before, ",0")
	case 1:
		return fmt.Sprint(before + 1)
	}
	return fmt.Sprint(before+1, ",", count)
}

// firstLines returns the first count lines of text, or all that it has.
func firstLines(text string, count int) string {
	end := 0
	for ; count > 0; count-- {
		next := strings.IndexByte(text[end:], '\n')
		if next < 0 {
			return text
		}
		end += next + 1
	}
	return text[:end]
}

func countLines(text string) int {
	count := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		count++
	}
	return count
}
