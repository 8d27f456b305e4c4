package unidiff_test

import (
	"testing"

	"github.com/rind/rind/internal/base/unidiff"
)

func TestMerge(t *testing.T) {
	const base, clash = "a\nb\nc\n", "a clash"
	for name, c := range map[string]struct{ ours, theirs, want string }{
		"apart":                {"A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"},
		"side by side":         {"A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"},
		"the same change":      {"A\nb\nc\n", "A\nb\n", "A\nb\n"},
		"added before another": {"a\nx\nb\nc\n", "a\nB\nc\n", "a\nx\nB\nc\n"},
		"the same line":        {"a\nB\nc\n", "a\nc\n", clash},
		"added at one place":   {base + "x\n", base + "y\n", clash},
		"added in a deletion":  {"a\nx\nb\nc\n", "c\n", clash},
		"lines would be fused": {"a\nb\nC", base + "d\n", clash},
	} {
		for _, sides := range [][2]string{{c.ours, c.theirs}, {c.theirs, c.ours}} {
			got, ok := unidiff.Merge(base, sides[0], sides[1])
			if !ok {
				got = clash
			}
			if got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}
