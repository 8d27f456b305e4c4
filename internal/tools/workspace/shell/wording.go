package shell

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
)

// wording is a result as the model reads it: the status, the output, and then notes in brackets.
func wording(o Outcome, notes []string) string {
	var status string
	switch {
	case o.ExitCode == nil:
		status = fmt.Sprintf("running as job %d; bash_job reads or stops it, and the user has /jobs", o.Job)
	case o.Job != 0:
		status = fmt.Sprintf("exit %d; what it started runs on as job %d", *o.ExitCode, o.Job)
	default:
		status = fmt.Sprintf("exit %d", *o.ExitCode)
	}
	lines := []string{status, cmp.Or(strings.TrimRight(o.Stdout, "\n"), "[no output]")}
	for _, note := range append([]string{o.Error}, notes...) {
		if note != "" {
			lines = append(lines, "["+note+"]")
		}
	}
	return strings.Join(lines, "\n")
}

// sandboxNotes say how the sandbox of workspace or plan mode bore on a command, and what can be done about it.
func sandboxNotes(mode policy.Mode, o Outcome) (notes []string) {
	advice := "If that is needed, call again with unsandboxed: true, and the user will be asked."
	if mode == policy.Plan {
		advice = "Plan mode runs nothing outside the sandbox; put that step in the plan."
	}
	if o.ExitCode != nil {
		if reason := sandbox.Stopped(o.Stdout, *o.ExitCode); reason != "" {
			notes = append(notes, "The sandbox may have stopped this: "+strings.TrimSuffix(reason, ".")+". "+advice)
		}
	}
	if o.Job != 0 {
		notes = append(notes, "This runs in the sandbox, so the user can't reach a server that it starts. "+advice)
	}
	return notes
}
