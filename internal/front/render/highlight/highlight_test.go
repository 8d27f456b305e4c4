package highlight_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/highlight"
)

const sqlDiff = "--- a/q.sql\n+++ b/q.sql\n@@ -7,2 +7,2 @@\n--- old comment\n+++ counter\n select 1\n\\ No newline at end of file\n"

func TestCodeIsColouredByLanguageOrFileName(t *testing.T) {
	theme := highlight.Dark()
	for _, language := range []string{"go", "Go", "golang", "cmd/main.go"} {
		if got := theme.Code(language, "func main() {}"); !strings.Contains(got, theme.Keyword.Paint("func")) {
			t.Errorf("%s: %q", language, got)
		}
	}
	if got := theme.Code("no-such-language", "func"); got != "func" {
		t.Errorf("unknown language: %q", got)
	}
}

func TestEachLineOfATokenStandsAlone(t *testing.T) {
	theme := highlight.Dark()
	lines := strings.Split(theme.Code("go", "/* a\nb */"), "\n")
	if len(lines) != 2 || lines[1] != theme.Comment.Paint("b */") {
		t.Errorf("%q", lines)
	}
}

func TestAPipeGetsNoEscapeSequences(t *testing.T) {
	theme := highlight.For(new(bytes.Buffer))
	if got := theme.Diff(sqlDiff) + theme.Code("go", "func"); got != sqlDiff+"func" {
		t.Errorf("%q", got)
	}
}

func FuzzColourChangesNoText(f *testing.F) {
	f.Add(sqlDiff)
	f.Add("+++ x.go\n@@ -0,0 +1 @@\n+s := `你好\n")
	f.Add("\n\n@@ -\n")
	theme := highlight.Dark()
	f.Fuzz(func(t *testing.T, text string) {
		text = plaintext.Clean(text)
		for _, got := range []string{theme.Diff(text), theme.Code("go", text)} {
			if ansi.Strip(got) != text {
				t.Fatalf("%q became %q", text, got)
			}
		}
	})
}
