package alert_test

import (
	"testing"

	"github.com/rind/rind/internal/front/render/alert"
)

func TestAProjectsNameStaysText(t *testing.T) {
	for term, want := range map[string]string{
		"xterm-kitty": "\x1b]9;rind: Done in a,b\x1b\\\a",
		"foot":        "\x1b]777;notify;rind;Done in a,b\x1b\\\a",
		"xterm":       "\a",
		"dumb":        "",
	} {
		getenv := func(name string) string { return map[string]string{"TERM": term}[name] }
		if got := alert.Sequence(getenv, "a;\a\x1b[2Jb", "Done"); got != want {
			t.Errorf("%s: %q", term, got)
		}
	}
}
