package tui

import (
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
)

func TestAnOwnCommandIsOfferedAndWaitsForItsArguments(t *testing.T) {
	agent := controltest.New()
	agent.State.OwnCommands = []control.Command{{Name: "git:sync", Args: "[BRANCH]", Help: "Catch up with a branch"}}
	r := newRig(t, agent, 80, 24)
	r.keys("/gi")
	r.shows("/git:sync", "Catch up with a branch")
	r.keys(enter + "main" + enter)
	if got := lastInput[rind.UserCommand](r, 1); got.Name != "git:sync" || got.Args != "main" {
		t.Errorf("sent %+v", got)
	}
}
