package unidiff_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rind/rind/internal/base/unidiff"
)

func TestEveryLineIsWhereItsNumberSays(t *testing.T) {
	line := rapid.SampledFrom([]string{"a", "b", "c", "", "-- a/x", "++ b/x", "@@ -1 +1 @@"})
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SliceOfN(line, 1, 60).Draw(t, "before")
		after := append([]string{}, before...)
		for _, at := range rapid.SliceOfN(rapid.IntRange(0, len(before)-1), 0, 5).Draw(t, "changed") {
			after[at] = "changed"
		}
		diff := unidiff.Make("a/x", "b/x", strings.Join(before, "\n")+"\n", strings.Join(after, "\n")+"\n")
		lines, whole := unidiff.Parse(diff.Text)
		counts := map[unidiff.Kind]int{}
		for _, l := range lines {
			file := after
			if counts[l.Kind]++; l.Kind == unidiff.Removed {
				file = before
			}
			if l.InHunk() && file[l.Number-1] != l.Text {
				t.Fatalf("line %d is not %q in\n%s", l.Number, l.Text, diff.Text)
			}
		}
		if !whole || counts[unidiff.Added] != diff.Added || counts[unidiff.Removed] != diff.Removed {
			t.Fatalf("+%d -%d for\n%s", diff.Added, diff.Removed, diff.Text)
		}
	})
}
