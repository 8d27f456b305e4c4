package cells_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
)

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	bold := highlight.Mono().Bold
	pieces := []string{" ", "  ", "a", "word", "瓜", "。", "（", "🙂", "⚠️", "e\u0301", "\t", bold.Paint("bold words 粗体")}
	rapid.Check(t, func(t *rapid.T) {
		look := cells.Look{Method: rapid.SampledFrom([]ansi.Method{ansi.WcWidth, ansi.GraphemeWidth}).Draw(t, "method")}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		width := rapid.IntRange(2, 20).Draw(t, "width")
		wrapped, broken := look.Wrap(text, width), look.Break(text, width)
		if look.Widest(wrapped) > width || look.Widest(broken) > width {
			t.Fatalf("too wide: %q %q", wrapped, broken)
		}
		want := strings.ReplaceAll(ansi.Strip(text), "\t", cells.Tab)
		if got := ansi.Strip(strings.Join(broken, "")); got != want {
			t.Fatalf("Break gave %q", got)
		}
		if got := ansi.Strip(strings.Join(wrapped, "")); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "") {
			t.Fatalf("Wrap gave %q", got)
		}
	})
}

func TestAStyleIsCarriedOverABreak(t *testing.T) {
	bold := highlight.Mono().Bold
	got := new(cells.Look).Wrap(bold.Paint("one two")+" three", 5)
	if want := []string{bold.Paint("one"), bold.Paint("two"), "three"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}
