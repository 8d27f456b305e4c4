package app

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/tools/workspace/shell"
	"github.com/rind/rind/llm"
)

// A thread is one conversation, with the tools that keep state for it.
type thread struct {
	app  *App
	name string
	// dir holds its working data, which all the sessions of its chain share.
	dir          string
	session      *session.Session
	conversation *agent.Conversation
	undo         *checkpoint.Store
	shell        *shell.Shell

	// The app's lock guards these. A pinned thread continues the session that
	// the user named, even if another process has gone on from it too.
	busy, pinned bool
	used         time.Time
	warnings     []string

	// rode is what has ridden along since the history was last cut.
	rode continuity.Attached

	mu      sync.Mutex
	toolbox *toolbox
	notes   notes
	// skill is picked for the next message.
	skill string
	todo  []rind.TodoItem
}

// notes are what a thread remembers beside its history.
type notes struct {
	// Turn groups file changes for undo.
	Turn  string   `json:"turn,omitempty"`
	Space string   `json:"space,omitempty"`
	Cast  []string `json:"cast,omitempty"`
	// Heard is when the last message came.
	Heard time.Time `json:"heard,omitzero"`
	// OwedMap is the first message, while the map made for it is one that was cut short.
	OwedMap string `json:"owed_map,omitempty"`
}

// openThread continues from a session, or from nothing if its id is empty.
func (a *App) openThread(name, from string) (*thread, error) {
	var chain session.Chain
	if from != "" {
		var err error
		if chain, err = a.sessions.Load(from); err != nil {
			return nil, err
		}
	}
	t := &thread{
		app: a, name: name, dir: filepath.Join(a.sessions.State, "conversations", name),
		session: a.sessions.Begin(name, chain), shell: shell.New(a.policy), warnings: chain.Warnings, skill: a.options.Skill, used: time.Now(),
	}
	for i, e := range chain.Entries {
		t.observe(e)
		if a.first.Dir != "" && !a.first.Trusted {
			chain.Entries[i].Grants = nil // the session may have come with the clone
		}
	}
	t.conversation = agent.Restore(t, chain.Entries)
	if from != "" {
		t.notes, _ = disk.ReadJSON[notes](t.notesPath()) // without them, the next message names its space again
	}
	t.undo = checkpoint.Open(a.policy, a.sessions.State)
	recovered, err := t.undo.Recover()
	t.warnings = append(t.warnings, recovered...)
	if err != nil {
		t.warnings = append(t.warnings, err.Error())
	}
	return t, nil
}

func (t *thread) turn() string { return t.read().Turn }

// watched makes what a tool's commands change the turn's.
func (t *thread) watched(tool agent.Tool) agent.Tool {
	plan := tool.Plan
	tool.Plan = func(ctx context.Context, call *agent.Call) (agent.Action, error) {
		action, err := plan(ctx, call)
		if do := action.Do; do != nil {
			action.Do = func(ctx context.Context) (agent.Result, error) {
				defer t.undo.Watch(ctx, t.turn(), action.Command).End()
				return do(ctx)
			}
		}
		return action, err
	}
	return tool
}

func (t *thread) close() { t.shell.Close() }

// Append makes the thread its conversation's journal, so that it sees what passes.
func (t *thread) Append(e agent.Entry) error {
	if id, _ := t.session.Newest(); id == "" || e.Reset != nil {
		if err := t.app.first.KeepPrivate(); err != nil {
			return err
		}
	}
	t.observe(e)
	return t.session.Append(e)
}

// Claim is the session's.
func (t *thread) Claim(id string) (bool, error) { return t.session.Claim(id) }

func (t *thread) observe(e agent.Entry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e.Reset != nil && e.Reset.Clear {
		t.todo = nil
	}
	if e.Event != nil && e.Task == "" {
		if todo, ok := e.Event.Data.(rind.Todo); ok {
			t.todo = todo.Items
		}
	}
}

func (t *thread) notesPath() string { return filepath.Join(t.dir, "notes.json") }

func (t *thread) read() notes {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.notes
}

func (t *thread) write(change func(*notes)) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.notes)
	text, err := humanjson.Indent(t.notes)
	if err != nil {
		return err
	}
	return disk.WriteFast(t.notesPath(), text, 0o644)
}

func (t *thread) converse(run *rind.Run, in rind.Event) error {
	a, err := t.agent(run)
	if err != nil {
		return err
	}
	return a.Handle(run, in)
}

// agent puts the thread's agent together from the settings in force.
func (t *thread) agent(run *rind.Run) (*agent.Agent, error) {
	box := t.tools()
	s := box.setup
	ref := s.project.TextModel()
	model, err := s.text(ref)
	if err != nil {
		return nil, err
	}
	t.session.SetModel(ref.Provider, ref.Model)
	config := t.config()
	config.Model, config.System, config.Tools = traced{model, t.session}, box.system(), box.base
	config.Compose, config.Remember = t.compose, t.remember
	config.MoreTools = func(ctx context.Context, history []llm.Message) []agent.Tool {
		t.app.mcp.Wait(ctx)
		t.app.tellWarnings(run)
		return slices.Concat(box.optional(), t.app.mcp.Tools(history))
	}
	for _, d := range s.workers {
		worker := agent.Worker{Name: d.Name, Description: d.Description, System: d.Prompt, Picks: d.Uses}
		if d.Model != "" {
			if worker.Model, err = s.text(s.project.ParseModel(d.Model)); err != nil {
				t.app.warn("The worker " + d.Name + " is left out: " + err.Error())
				continue
			}
		}
		config.Workers = append(config.Workers, worker)
	}
	return agent.New(config), nil
}

// config is the part of an agent that needs no model.
func (t *thread) config() agent.Config {
	a := t.app
	return agent.Config{
		Conversation: t.conversation, Gate: a.policy.Gate, Redact: a.policy.Redact, Budget: a.budget,
		Unattended: a.options.Unattended, MaxSteps: a.options.MaxSteps, Facts: a.setup.Load().facts,
	}
}
