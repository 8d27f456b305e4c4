package review_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/front/render/review"
)

func sheet(theme highlight.Theme, before, after string, width int) *review.Sheet {
	s := review.NewSheet(&cells.Look{Theme: theme}, width)
	s.AddFiles(unidiff.Sections(unidiff.Make("a/x.go", "b/x.go", before, after).Text))
	return s
}

func TestATurnsLineNamesTheFilesThatFit(t *testing.T) {
	changes := control.TurnChanges{Turn: 3, Files: []control.FileChange{
		{Path: "a.go", Added: 12}, {Path: "新\n.go", From: "b.go", Removed: 3}, {Path: "docs/prices.md"},
	}}
	for width, want := range map[int]string{
		100: "Turn 3 changed 3 files (+12 −3): a.go, b.go → 新␊.go, docs/prices.md · /diff · /undo",
		60:  "Turn 3 changed 3 files (+12 −3): a.go, … · /diff · /undo",
		50:  "Turn 3 changed 3 files (+12 −3) · /diff · /undo",
	} {
		if got := review.TurnLine(changes, width); got != want {
			t.Errorf("at %d: %s", width, got)
		}
	}
}

func TestChangedWordsAreMarkedWithoutColour(t *testing.T) {
	reversed := regexp.MustCompile(`\x1b\[7m(.*?)\x1b\[m`)
	for _, c := range []struct{ before, after, want string }{
		{"return n * three\n", "return n * four\n", "three|four"},
		{"西瓜每个三元\n", "西瓜每个四元\n", "三|四"},
		{"total := sum(a)\n", "// Add them up.\ntotal := sum(a, b)\n", ", b"},
		{"one thing\n", "entirely different\n", ""},
		{"same\r\n", "same\n", "␍"},
		{"old value\r\n", "new value\r\n", "old|new"},
		{"x = 1", "x = 2", "1|2"},
	} {
		var marked []string
		for _, row := range sheet(highlight.Mono(), c.before, c.after, 80).Rows(0, 20) {
			for _, match := range reversed.FindAllStringSubmatch(row, -1) {
				marked = append(marked, match[1])
			}
		}
		if got := strings.Join(marked, "|"); got != c.want {
			t.Errorf("%q to %q marks %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestAMarkedWordKeepsItsSyntaxColour(t *testing.T) {
	theme := highlight.Dark()
	row := sheet(theme, "say(\"a red melon\")\n", "say(\"a ripe melon\")\n", 80).Rows(2, 1)[0]
	for _, want := range []string{string(theme.AddedWord+theme.String) + "ripe", string(theme.Added+theme.String) + " melon"} {
		if !strings.Contains(row, want) {
			t.Errorf("no %q in %q", want, row)
		}
	}
}

func TestRowsFitAndColourChangesNoText(t *testing.T) {
	word := rapid.SampledFrom([]string{"func ", "x", "\t", "\n", "\n", "西瓜", "`", "\x1b[2J", "\r", "\xff", "/*", " ", "e\u0301"})
	rapid.Check(t, func(t *rapid.T) {
		before := strings.Join(rapid.SliceOfN(word, 0, 60).Draw(t, "before"), "")
		after := strings.ReplaceAll(before, "x", word.Draw(t, "new")) + word.Draw(t, "end")
		width := rapid.IntRange(20, 60).Draw(t, "width")
		coloured, bare := sheet(highlight.Dark(), before, after, width), sheet(highlight.Theme{}, before, after, width)
		rows := bare.Rows(0, bare.Len()+1)
		if len(rows) != bare.Len() || coloured.Len() != bare.Len() {
			t.Fatalf("%d rows, of %d and %d", len(rows), bare.Len(), coloured.Len())
		}
		for i, want := range rows {
			got := ansi.Strip(coloured.Rows(i, 1)[0])
			if strings.TrimRight(got, " ") != strings.TrimRight(want, " ") || ansi.StringWidth(got) > width {
				t.Fatalf("row %d is %q, want %q", i, got, want)
			}
			if strings.ContainsAny(want, "\x1b\r") {
				t.Fatalf("a control character in %q", want)
			}
		}
	})
}

func longFiles() (before, after string) {
	var old strings.Builder
	for n := range 2500 {
		fmt.Fprintf(&old, "\tprices[%d] = total(\"melon\", %d) // 每个三元\n", n, n)
	}
	return old.String(), strings.ReplaceAll(old.String(), "melon", "plum")
}

func TestTheEndOfALongDiffIsColouredAndMarked(t *testing.T) {
	before, after := longFiles()
	theme := highlight.Dark()
	s := sheet(theme, before, after, 100)
	marked := func(row string) bool { return strings.Contains(row, string(theme.AddedWord+theme.String)+"plum") }
	if rows := s.Rows(s.Len()-2, 5); s.Len() != 5001 || len(rows) != 2 || !slices.ContainsFunc(rows, marked) {
		t.Errorf("%d rows, ending in %q", s.Len(), rows)
	}
}

// BenchmarkOpenLongDiff reports what the first screen of 5,000 changed lines costs.
func BenchmarkOpenLongDiff(b *testing.B) {
	before, after := longFiles()
	diff := unidiff.Make("a/x.go", "b/x.go", before, after).Text
	for b.Loop() {
		s := review.NewSheet(&cells.Look{Theme: highlight.Dark()}, 100)
		s.AddFiles(unidiff.Sections(diff))
		s.Rows(0, 50)
	}
}

func TestATurnsLineCountsArtifactsAndNamesTheRest(t *testing.T) {
	changes := control.TurnChanges{Turn: 1}
	for _, name := range []string{
		".inputs/abc.png", "a/1/image.png", "a/1/prompt.txt", "a/2/image.jpg", "a/2/provenance.json", "v/1/cover.jpg", "v/1/video.mp4",
	} {
		changes.Files = append(changes.Files, control.FileChange{Path: ".rind/artifacts/" + name, Added: 9})
	}
	changes.Files = append(changes.Files, control.FileChange{Path: "storyboard.json", Added: 2})
	const want = "Turn 1 changed 2 pictures, 1 video and 1 file (+2 −0): storyboard.json · /diff · /undo"
	if got := review.TurnLine(changes, 200); got != want {
		t.Errorf("the line is %q, want %q", got, want)
	}
}
