package acp

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rind/rind/internal/base/unidiff"
)

func TestHunksGiveBackTheTexts(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		line := rapid.SampledFrom([]string{"a", "", "-- a/x", "++ b/x", "@@ -1 +1 @@", `\ b`, "c\r"})
		lines := rapid.SliceOfN(line, 0, 3).Draw(t, "lines")
		return strings.Join(lines, "\n")
	})
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if before == after {
			return
		}
		diff := unidiff.Make("a/my file", "b/my file", before, after).Text
		got := changes("root", diff)
		if len(got) != 1 || got[0].Diff == nil {
			t.Fatalf("no single change from\n%s", diff)
		}
		if d := got[0].Diff; *d.OldText != before || d.NewText != after || d.Path != filepath.Join("root", "my file") {
			t.Fatalf("%q to %q in %s from\n%s", *d.OldText, d.NewText, d.Path, diff)
		}
	})
}

func TestANewFileHasNoOldText(t *testing.T) {
	if got := changes("root", unidiff.Make("/dev/null", "b/new", "", "a\n").Text)[0].Diff; got.OldText != nil || got.NewText != "a\n" {
		t.Errorf("got %+v", got)
	}
}

func TestNothingInADiffIsHidden(t *testing.T) {
	const header = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n"
	for _, diff := range []string{header, header + "+b\n[400 more lines]\n", header + "+```\nBinary files a/y and b/y differ\n"} {
		got := changes("root", diff)
		if len(got) != 1 || got[0].Content == nil || !strings.Contains(got[0].Content.Content.Text.Text, diff) {
			t.Errorf("%q became %+v", diff, got)
		}
	}
}

func FuzzEveryDiffShowsSomething(f *testing.F) {
	f.Add("--- a/x\n+++ b/x\n@@ -1,2 +1 @@\n a\n-b\n\\ No newline at end of file\n")
	f.Fuzz(func(t *testing.T, diff string) {
		if (len(changes("root", diff)) == 0) != (diff == "") {
			t.Error("nothing is shown")
		}
	})
}
