package git_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rind/rind/internal/tools/workspace/git"
)

func TestASlowGitDelaysOnlyTheDirtyState(t *testing.T) {
	real, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	hold := filepath.Join(bin, "hold")
	script := "#!/bin/sh\nwhile [ -e '" + hold + "' ]; do sleep 0.01; done\nexec '" + real + "' \"$@\"\n"
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	r := setup(t, "src")
	r.sh("git checkout -qb topic; echo new > src/b; touch '" + hold + "'")
	probe := r.git.StartProbe()
	defer probe.Close()
	if got := probe.Ask()(); got != (git.State{Branch: "topic"}) {
		t.Fatalf("while git hangs: %+v", got)
	}
	r.sh("rm '" + hold + "'")
	for deadline := time.Now().Add(time.Minute); !probe.Ask()().Dirty; {
		if time.Now().After(deadline) {
			t.Fatal("the dirty state never came")
		}
	}
}
