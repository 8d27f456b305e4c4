// Package apptest opens a real agent on a scratch project, for the tests of the packages that it wires together.
package apptest

import (
	"path/filepath"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm/llmtest"
)

// An Agent is in trusted mode, and its models are fakes that say "Noted." unless given a step.
type Agent struct {
	*app.App
	Project *project.Project
	Fake    *llmtest.Server
	Inbox   rind.Inbox
	t       *testing.T
}

// Open sets the environment, so its test can't be parallel.
func Open(t *testing.T) *Agent {
	t.Helper()
	fake, err := llmtest.Start(llmtest.Script{Default: func(llmtest.Request) llmtest.Step { return llmtest.Say("Noted.") }})
	must(t, err)
	t.Cleanup(fake.Close)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("RIND_HOME", filepath.Join(home, ".rind"))
	t.Setenv("OPENAI_API_KEY", "sk-fake-0123456789abcdefghij")
	t.Setenv("OPENAI_BASE_URL", fake.URL+"/v1")
	p, err := project.Init(t.TempDir(), project.Info{ID: "orchard", Name: "Orchard"})
	must(t, err)
	values := project.Values{project.Model: "openai:fake", project.ImageModel: "openai:gpt-image-1", project.Mode: "trusted"}
	p, err = project.Load(p.Root, values)
	must(t, err)
	a, err := app.Open(p, app.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, a.Close()) })
	return &Agent{App: a, Project: p, Fake: fake, t: t}
}

// Reopen returns another agent on the same project and fakes, as a later run of rind is.
func (a *Agent) Reopen(options app.Options) *Agent {
	a.t.Helper()
	later, err := app.Open(a.Project, options)
	must(a.t, err)
	a.t.Cleanup(func() { must(a.t, later.Close()) })
	return &Agent{App: later, Project: a.Project, Fake: a.Fake, t: a.t}
}

// Send returns all the events of a run on the thread "a".
func (a *Agent) Send(input rind.Event) (events []rind.Event) {
	input.Meta.ThreadID = "a"
	for e := range a.Run(a.t.Context(), input, rind.WithInbox(&a.Inbox)) {
		events = append(events, e)
	}
	return events
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
