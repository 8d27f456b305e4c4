package workers_test

import (
	"strings"
	"testing"
)

func TestMaxTurnsAndHooksAreNeverDroppedInSilence(t *testing.T) {
	for _, c := range []struct {
		fields  string
		loaded  bool
		steps   int
		warning string
	}{
		{"maxTurns: 5", true, 5, ""},
		{"argument-hint: [a] [b]\nmaxTurns: '7'", true, 7, ""},
		{"maxTurns: 0", false, 0, "whole number"},
		{"maxTurns: few", false, 0, "whole number"},
		{"hooks:\n  Stop:\n    - hooks: [{command: check}]\n  PostToolUse:\n    - matcher: Edit", true, 0, "without its hooks (PostToolUse, Stop)"},
	} {
		got, warnings := load(t, map[string]string{"w.md": "---\ndescription: d\n" + c.fields + "\n---\np"})
		worker, loaded := got["w"]
		if loaded != c.loaded || worker.MaxSteps != c.steps || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q: %+v, warnings %q", c.fields, worker, warnings)
		}
	}
}
