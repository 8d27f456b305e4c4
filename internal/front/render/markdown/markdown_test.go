package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/front/render/markdown"
)

func TestRender(t *testing.T) {
	for source, want := range map[string]string{
		"a &amp; \\*b\\* <T> `x*y`":                "a & *b* <T> `x*y`",
		"9. a\n10. b\n    - [x] c":                 " 9. a\n10. b\n    • ✓ c",
		"- [ ] a\n\n  b\n- [x]":                    "• ○ a\n  \n  b\n\n• ✓",
		"|a|\n|-|":                                 "╭────╮\n│ a  │\n╰────╯",
		"<!-- a\nb -->":                            "<!-- a\nb -->",
		"> quoted\n> on":                           "▎ quoted\n▎ on",
		"[here](https://a.b)":                      "here (https://a.b)",
		"```\n\tx  y\n```":                         "      x  y",
		"一二三四五六七八九十一二。三":                           "一二三四五六七八九十一\n二。三",
		"|a|b|\n|-|-:|\n|西瓜|1|":                    "╭──────┬────╮\n│ a    │  b │\n├──────┼────┤\n│ 西瓜 │  1 │\n╰──────┴────╯",
		"|a|b|c|\n|-|-|-|\n|aaaaaaaa|bbbbbbbb|cc|": "a: aaaaaaaa\nb: bbbbbbbb\nc: cc",
	} {
		if got := strings.Join(markdown.Render(new(cells.Look), source, 24), "\n"); got != want {
			t.Errorf("%q gave\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestAStreamDrawsWhatTheWholeTextWould(t *testing.T) {
	look := &cells.Look{Theme: highlight.Dark()}
	pieces := []string{
		"\n", "\n\n", "\n\n", "words ", "汉字", "# ", "- ", "1", ". ", "  ", "    ", "> ",
		"```", "**", "|a|b|\n", "|-|-|\n", "---", "<div>",
	}
	rapid.Check(t, func(t *rapid.T) {
		var stream markdown.Stream
		var source string
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 10, 40).Draw(t, "pieces") {
			source += piece
			if got, want := stream.Render(look, source, 30), markdown.Render(look, source, 30); !slices.Equal(got, want) {
				t.Fatalf("%q\nstreamed %q\nwhole    %q", source, got, want)
			}
		}
	})
}

func TestATableAboveAnUnderlineStreamsOnce(t *testing.T) {
	look := new(cells.Look)
	var stream markdown.Stream
	var source string
	for line := range strings.Lines("\n|a|b|\n|a|b|\n|-|-|\nwords\n-\n\n") {
		source += line
		if got, want := stream.Render(look, source, 30), markdown.Render(look, source, 30); !slices.Equal(got, want) {
			t.Fatalf("%q\nstreamed %q\nwhole    %q", source, got, want)
		}
	}
}

func TestALongCodeBlockStreamsWhole(t *testing.T) {
	look := &cells.Look{Theme: highlight.Dark()}
	var stream markdown.Stream
	source := "```go\n"
	for range 60 {
		source += "x := 1\n"
		stream.Render(look, source, 30)
	}
	if !slices.Equal(stream.Render(look, source, 30), markdown.Render(look, source, 30)) {
		t.Error("the chunks differ from the whole")
	}
}

func FuzzRenderFitsAndStaysText(f *testing.F) {
	f.Add("# a\n\n> - 1. `b` **c** &#27;[2J\n\n|一|🙂|\n|-|-|\n|x<br>y|z|\n```go\nfunc\n", uint8(9))
	f.Add(strings.Repeat("> ", 5000)+"deep", uint8(40))
	look := &cells.Look{Theme: highlight.Dark()}
	f.Fuzz(func(t *testing.T, source string, extra uint8) {
		width := 8 + int(extra)
		for _, line := range markdown.Render(look, source, width) {
			if text := ansi.Strip(line); look.Width(line) > width || plaintext.Clean(text) != text || strings.Contains(line, "\x1b[2J") {
				t.Fatalf("at width %d: %q", width, line)
			}
		}
	})
}
