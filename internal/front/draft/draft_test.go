package draft_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/internal/front/draft"
)

func TestAttachments(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a.go", "a", "b c.PNG", "d.jpg", "说明.md"} {
		if err := os.WriteFile(filepath.Join(root, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	spaced := filepath.Join(root, "b c.PNG")
	cases := map[string]string{
		"see @a.go, and (@a.go) again":    "a.go",
		"看看@a.go和@说明.md的内容":               "a.go|说明.md",
		"mail me@a.go about @nobody a.go": "",
		"@about and missing.png":          "",
		"don't use d.jpg, it's blurred":   "d.jpg",
		"like '" + spaced + "' please":    spaced,
		spaced + "\r\nlike this":          spaced,
		"@" + draft.Quote("b c.PNG"):      "b c.PNG",
	}
	if filepath.Separator == '/' {
		cases[strings.ReplaceAll(spaced, " ", `\ `)+" please"] = spaced
		cases["file://"+strings.ReplaceAll(spaced, " ", "%20")] = spaced
	}
	for text, want := range cases {
		var paths []string
		for _, a := range draft.Attachments(text, root) {
			paths = append(paths, a.Path)
		}
		if got := strings.Join(paths, "|"); got != want {
			t.Errorf("%q attached %q, want %q", text, got, want)
		}
	}
}

func FuzzAMessageKeepsItsText(f *testing.F) {
	f.Add(`@"a b" 'c.png \`)
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		text = "x" + text
		if draft.Text(draft.Event(text, root)) != text {
			t.Errorf("%q changed", text)
		}
	})
}
