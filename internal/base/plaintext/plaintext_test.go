package plaintext_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/plaintext"
)

func TestCleanRemovesWhatRevealShows(t *testing.T) {
	const text = "rm\x1b[2K -rf\r夜\t\n"
	if got := plaintext.Clean(text); got != "rm -rf夜\t\n" {
		t.Errorf("Clean = %q", got)
	}
	if got := plaintext.Reveal(text); got != "rm␛[2K -rf␍夜\t\n" {
		t.Errorf("Reveal = %q", got)
	}
}

func FuzzNothingDrivesATerminal(f *testing.F) {
	for _, seed := range []string{"\x1b]52;c;eA==\a", "\x1b\x1b[[2J", "\xc2\x9b2J", "\xe5\xa4", "a\u202eb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, got := range []string{plaintext.Clean(text), plaintext.Reveal(text), plaintext.Line(text, 20)} {
			if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r == '\u202e' || unicode.IsControl(r) && r != '\n' && r != '\t' }) {
				t.Errorf("%q gave %q", text, got)
			}
		}
	})
}
