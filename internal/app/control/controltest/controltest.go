// Package controltest is a stand-in agent for testing front ends.
package controltest

import (
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// An Agent answers with the handlers of its App. Set its fields before use.
type Agent struct {
	*rind.App
	History []rind.Event
	State   control.Status
	Names   []control.Choice

	mu     sync.Mutex
	inputs []rind.Event
}

// New returns an Agent that has no handlers, and records its inputs.
func New() *Agent {
	a := &Agent{App: rind.New(), State: control.Status{Project: "orchard", Root: "/projects/orchard", Model: "openai:gpt-test", Mode: "strict"}}
	a.Intercept(func(_ *rind.Run, e rind.Event) (rind.Event, error) {
		if e.Meta.Role == "user" {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.inputs = append(a.inputs, e)
		}
		return e, nil
	})
	return a
}

// Answer emits the events for every input of a type, and suspends the run if
// the last of them asks for approval.
func (a *Agent) Answer(inputType string, events ...rind.Event) *Agent {
	a.On(inputType, func(run *rind.Run, _ rind.Event) error {
		if err := run.Suspend(events...); len(events) > 0 && events[len(events)-1].Type == rind.TypeApprovalRequest {
			return err
		}
		return nil
	})
	return a
}

// Inputs returns what runs have taken so far.
func (a *Agent) Inputs() []rind.Event {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.inputs)
}

// Replay returns the History.
func (a *Agent) Replay(string) ([]rind.Event, error) { return a.History, nil }

// Status returns the State.
func (a *Agent) Status(string) control.Status { return a.State }

// Complete returns the Names that start with prefix.
func (a *Agent) Complete(prefix string) []control.Choice {
	return slices.DeleteFunc(slices.Clone(a.Names), func(c control.Choice) bool { return !strings.HasPrefix(c.Value, prefix) })
}

// Changed never signals.
func (a *Agent) Changed() <-chan struct{} { return nil }

// CycleMode changes the State's mode to auto.
func (a *Agent) CycleMode() error {
	a.State.Mode = "auto"
	return nil
}
