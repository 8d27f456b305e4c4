// Package unidiff makes and reads unified diffs.
package unidiff

import (
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

const contextLines = 3

// A Diff is the text of a unified diff, and how many lines it adds and removes.
type Diff struct {
	Text           string
	Added, Removed int
}

// Make returns the diff from before to after, byte for byte.
func Make(oldName, newName, before, after string) Diff {
	var d Diff
	var out, hunk strings.Builder
	var oldLine, newLine, oldCount, newCount int // lines before the hunk, and in it
	write := func(mark byte, text string) (lines int) {
		for line := range strings.Lines(text) {
			hunk.WriteByte(mark)
			hunk.WriteString(line)
			if !strings.HasSuffix(line, "\n") {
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
		fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", lineRange(oldLine, oldCount), lineRange(newLine, newCount), hunk.String())
		oldLine, newLine, oldCount, newCount = oldLine+oldCount, newLine+newCount, 0, 0
		hunk.Reset()
	}
	done := 0
	for _, edit := range lineEdits(before, after) {
		gap := before[done:edit.Start]
		if hunk.Len() > 0 && strings.Count(gap, "\n") > 2*contextLines {
			trailing := plaintext.FirstLines(gap, contextLines)
			keep(trailing)
			flush()
			gap = gap[len(trailing):]
		}
		if hunk.Len() == 0 {
			skipped := max(strings.Count(gap, "\n")-contextLines, 0)
			gap, oldLine, newLine = gap[len(plaintext.FirstLines(gap, skipped)):], oldLine+skipped, newLine+skipped
		}
		keep(gap)
		removed, added := write('-', before[edit.Start:edit.End]), write('+', edit.New)
		oldCount, newCount, d.Removed, d.Added = oldCount+removed, newCount+added, d.Removed+removed, d.Added+added
		done = edit.End
	}
	if hunk.Len() > 0 {
		keep(plaintext.FirstLines(before[done:], contextLines))
		flush()
	}
	d.Text = fmt.Sprintf("--- %s\n+++ %s\n%s", oldName, newName, out.String())
	return d
}

func lineRange(before, count int) string {
	switch count {
	case 0:
		return fmt.Sprint(before, ",0")
	case 1:
		return fmt.Sprint(before + 1)
	}
	return fmt.Sprint(before+1, ",", count)
}
