package shell

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/policy"
)

func TestTheModelIsToldWhatTheSandboxStopped(t *testing.T) {
	stopped := Outcome{Stdout: "touch: cannot touch '../a': Read-only file system\n", ExitCode: new(1)}
	for _, c := range []struct {
		mode    policy.Mode
		outcome Outcome
		want    string
		mayAsk  bool
	}{
		{policy.Workspace, stopped, "read-only in the sandbox", true},
		{policy.Plan, stopped, "read-only in the sandbox", false},
		{policy.Workspace, Outcome{Job: 2}, "the user can't reach a server", true},
		{policy.Workspace, Outcome{Stdout: "FAIL\n", ExitCode: new(1)}, "exit 1\nFAIL", false},
	} {
		got := wording(c.outcome, sandboxNotes(c.mode, c.outcome))
		if !strings.Contains(got, c.want) || strings.Contains(got, "unsandboxed: true") != c.mayAsk {
			t.Errorf("in %s the model reads %q", c.mode, got)
		}
	}
}
