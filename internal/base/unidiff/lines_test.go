package unidiff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/unidiff"
)

func TestManyChangesMakeASmallDiffAndMerge(t *testing.T) {
	var before, after strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&before, "def f%d():\n    a()\n    b()\n    return '%[1]d'\n\n", i)
		fmt.Fprintf(&after, "def f%d():\n    b()\n    a()\n    return \"%[1]d\"\n\n\n", i)
	}
	if d := unidiff.Make("a", "b", before.String(), after.String()); d.Added != 9000 || d.Removed != 6000 {
		t.Errorf("+%d -%d, want +9000 -6000", d.Added, d.Removed)
	}
	rename := strings.NewReplacer("def f1500(", "def mine(").Replace
	if got, ok := unidiff.Merge(before.String(), rename(before.String()), after.String()); !ok || got != rename(after.String()) {
		t.Error("an edit of a line that the formatter left alone was not merged")
	}
}

func TestRandomEditsComeOutRightAndSmall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range append(slices.Repeat([]int{1, 4, 12, 60}, 200), 8000, 8000, 8000, 100_000) {
		var before, after strings.Builder
		kinds, made := 2+random.IntN(1+random.IntN(size)), 0
		for range size {
			text := fmt.Sprintln(random.IntN(kinds))
			sides := [][]*strings.Builder{{&before}, {&after}, {&before, &after}}[min(random.IntN(6), 2)]
			for _, side := range sides {
				side.WriteString(text)
			}
			made += 2 - len(sides)
		}
		if got, _ := unidiff.Merge(before.String(), before.String(), after.String()); got != after.String() {
			t.Fatalf("%d lines: the edits give another text", size)
		}
		if d := unidiff.Make("a", "b", before.String(), after.String()); d.Added+d.Removed > made+made/50 {
			t.Errorf("%d lines of %d kinds: +%d -%d for %d edits", size, kinds, d.Added, d.Removed, made)
		}
	}
}
