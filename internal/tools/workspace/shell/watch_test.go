//go:build unix

package shell_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/shell"
)

func (b *bench) forModel(args shell.Arguments, confined bool) string {
	b.Helper()
	raw, _ := json.Marshal(args)
	call := &agent.Call{Verdict: agent.Verdict{Ruling: agent.Allow, Confined: confined}}
	call.Arguments = raw
	action, err := b.shell.Tools()[0].Plan(b.Context(), call)
	must(b.T, err)
	result, err := action.Do(b.Context())
	must(b.T, err)
	return result.ForModel
}

func TestCutOutputIsSavedWholeAndRedacted(t *testing.T) {
	const secret = "a-very-private-value"
	b := setup(t, policy.Config{Secrets: []string{secret}})
	b.shell.SaveOutputIn(t.TempDir())
	if got := b.forModel(shell.Arguments{Command: `echo '"hi"'; exit 3`}, false); got != "exit 3\n\"hi\"" {
		t.Errorf("the model reads %q", got)
	}
	told := b.forModel(shell.Arguments{Command: "seq 50000; echo " + secret + "; seq 50000"}, false)
	_, path, _ := strings.Cut(strings.TrimSuffix(told, "]"), "[The whole output is in ")
	saved, err := os.ReadFile(path)
	must(t, err)
	if lines := strings.Count(string(saved), "\n"); lines != 100001 || strings.Contains(string(saved), secret) {
		t.Errorf("the file has %d lines, or the secret", lines)
	}
}

func TestTheUserCanListAndStopAJob(t *testing.T) {
	b := setup(t, policy.Config{})
	b.forModel(shell.Arguments{Command: "sleep 300", Background: true}, false)
	if jobs := b.shell.Jobs(); len(jobs) != 1 || jobs[0].Command != "sleep 300" {
		t.Fatalf("jobs: %+v", jobs)
	}
	must(t, b.shell.Stop(1))
	if b.shell.Stop(1) == nil || len(b.shell.Jobs()) > 0 {
		t.Error("the job still counts as running")
	}
	result, err := b.shell.Tools()[1].Call(t.Context(), `{"job":1}`)
	if err != nil || !strings.Contains(result.ForModel, "[the user stopped this job]") {
		t.Errorf("the model reads %q, %v", result.ForModel, err)
	}
}
