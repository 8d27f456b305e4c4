package shell_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/shell"
)

// A daemon that leaves the session and ignores SIGTERM holds a lock for as long as it lives.
func TestNothingOutlivesAnEnclosedJob(t *testing.T) {
	const daemon = `trap '' TERM; setsid flock lock sh -c 'touch .mcp.json; sleep 300' & until [ -e .mcp.json ]; do sleep 0.01; done`
	b := setup(t, policy.Config{Mode: policy.Workspace})
	if err := b.policy.SandboxError(); err != nil {
		t.Skip(err)
	}
	outcome := b.call(t.Context(), shell.Arguments{Command: daemon}, &agent.Verdict{Ruling: agent.Allow, Confined: true})
	lock := flock.New(filepath.Join(b.root, "lock"))
	defer lock.Close()
	if free, _ := lock.TryLock(); free || outcome.Job == 0 || outcome.ExitCode == nil {
		t.Fatalf("the shell should have ended and left its daemon running: %+v", outcome)
	}
	outcome = b.job(fmt.Sprintf(`{"job":%d,"stop":true}`, outcome.Job))
	if free, _ := lock.TryLock(); !free {
		t.Error("the daemon outlived its job")
	}
	if _, err := os.Stat(filepath.Join(b.root, ".mcp.json")); err == nil || !strings.Contains(outcome.Error, ".mcp.json") {
		t.Errorf("the new settings should be set aside, with a note: %+v", outcome)
	}
}
