package unidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
)

// Merge applies to base both the lines that ours changed and those that theirs
// changed. It fails if they change the same lines, or add different ones at one place.
func Merge(base, ours, theirs string) (merged string, ok bool) {
	edits := slices.Concat(lineEdits(base, ours), lineEdits(base, theirs))
	sorting.Stable(edits, func(a, b edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	edits = slices.Compact(edits)

	var out strings.Builder
	done := 0
	for i, edit := range edits {
		if i > 0 && clash(edits[i-1], edit) {
			return "", false
		}
		out.WriteString(base[done:edit.Start])
		out.WriteString(edit.New)
		done = edit.End
	}
	out.WriteString(base[done:])
	return out.String(), true
}

// clash takes two edits in order of place.
func clash(first, second edit) bool {
	overlap := second.Start < first.End
	bothInsertHere := first.Start == second.End
	wouldJoinLines := first.New != "" && !strings.HasSuffix(first.New, "\n")
	return overlap || bothInsertHere || wouldJoinLines
}
