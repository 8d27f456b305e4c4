package compose_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/apptest"
)

func TestTheSituationIsSaidOnlyWhenItChanges(t *testing.T) {
	a := apptest.Open(t)
	send := func() string {
		a.Send(rind.UserText{Content: "Go on"}.Event())
		requests := a.Fake.Requests()
		last := requests[len(requests)-1]
		if strings.Contains(last.System, "Today is") {
			t.Error("the date is in the system prompt")
		}
		return last.Messages[len(last.Messages)-1].Text()
	}
	if got := send(); !strings.Contains(got, "Today is ") || !strings.Contains(got, "Permission mode: ") || strings.Contains(got, "Git") {
		t.Errorf("the first message: %s", got)
	}
	if got := send(); strings.Contains(got, "Today is ") {
		t.Errorf("it is said again: %s", got)
	}
	if out, err := exec.Command("git", "init", "-qb", "topic", a.Project.Root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if got := send(); !strings.Contains(got, "Git branch: topic") {
		t.Errorf("a new branch is not said: %s", got)
	}
}
