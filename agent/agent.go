// Package agent is the tool loop as a plugin for the rind runtime: a model
// answers the user, calling typed tools until it is done.
//
// A call that needs consent suspends the run with an approval request; the
// response starts a new run, which carries the call out exactly once. Long
// conversations are compacted, spending can be capped, and tasks can be
// delegated to workers. The package knows no screen, disk or vendor.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

const defaultMaxSteps = 200

// Config describes an agent. Only Model is required.
type Config struct {
	Model llm.Model
	// System is the system prompt. Providers cache by prefix, so it should hold
	// nothing that changes, such as the time.
	System string
	Tools  []Tool
	// MoreTools is asked before each step for tools that may come and go. Each
	// change costs the prompt cache. It must not change or keep the history.
	MoreTools func(ctx context.Context, history []llm.Message) []Tool
	Workers   []Worker
	// Gate rules on calls. Without one, every action with an effect needs consent.
	Gate Gate
	// Unattended refuses calls that need consent, where no one can be asked.
	Unattended bool
	// MaxSteps caps the model calls for one input; zero means 200.
	MaxSteps int
	Budget   *Budget
	// Facts describes a model by its name.
	Facts func(model string) Facts
	// Conversation is the history to continue. Without one it is kept in the run's state.
	Conversation *Conversation
	// Compose turns the user's input into a message. Without it, attachments
	// are taken only by content, and only if they are images.
	Compose func(ctx context.Context, in rind.UserText) (llm.Message, error)
	// Remember returns text that must outlive a compaction word for word.
	Remember func(ctx context.Context) string
	// CheckAnswer, if set, returns a turn's answer as it is to be reported, or what is
	// wrong with it. The model is told that, and the run fails at its third bad answer.
	CheckAnswer func(answer string) (string, error)
	// Redact cleans what tools give back, before it is stored or shown.
	Redact func(text string) string
}

// Facts are what is known about a model. The zero value knows nothing.
type Facts struct {
	Price *llm.Price
	// Window is the context window in tokens. Without it, the conversation is
	// compacted only when the provider says that it is full.
	Window int
	// TextOnly models get a note in place of each image.
	TextOnly bool
}

// An Agent answers user:text, ui:action and approval:response events. It may
// serve many runs at once, but a conversation takes one run at a time.
type Agent struct{ config Config }

// New returns an agent.
func New(config Config) *Agent {
	config.MaxSteps = cmp.Or(config.MaxSteps, defaultMaxSteps)
	if config.Gate == nil {
		config.Gate = askForEffects
	}
	if config.Facts == nil {
		config.Facts = func(string) Facts { return Facts{} }
	}
	if config.Compose == nil {
		config.Compose = compose
	}
	if config.Redact == nil {
		config.Redact = func(text string) string { return text }
	}
	return &Agent{config}
}

// Plugin adds the agent to an app: rind.New().Use(a.Plugin).
func (a *Agent) Plugin(app *rind.App) {
	app.On(rind.TypeUserText, a.Handle).On(rind.TypeUIAction, a.Handle).On(rind.TypeApprovalResponse, a.Handle)
}

// Handle is the [rind.Handler] that [Agent.Plugin] adds.
func (a *Agent) Handle(run *rind.Run, in rind.Event) error {
	return a.asManager(run, func(t *turn) error {
		begin := t.takeMessage
		if in.Type == rind.TypeApprovalResponse {
			begin = t.takeAnswer
		}
		if err := begin(in); err != nil {
			return err
		}
		text, err := t.checkedAnswer()
		run.Report(func(r *rind.RunFinished) {
			r.Text, r.Artifacts, r.StopReason = text, t.conversation.savedArtifacts(), t.stopReason
		})
		switch {
		case errors.Is(err, rind.ErrSuspended):
			return t.suspend()
		case err != nil:
			t.abandon()
		}
		return err
	})
}

// Compact replaces the older part of the conversation with a summary.
func (a *Agent) Compact(run *rind.Run) error {
	return a.asManager(run, func(t *turn) error {
		if len(t.conversation.Pending()) > 0 {
			return errors.New("an approval is waiting; answer it first")
		}
		return t.compact(t.tailBytes())
	})
}

// Invoke makes one call with no model: through the interceptors, the gate and
// the budget, as if no one could be asked. Nothing is added to the history.
func (a *Agent) Invoke(run *rind.Run, call llm.ToolCall) (result Result, err error) {
	err = a.asManager(run, func(t *turn) error {
		t.unattended = true
		t.refreshTools()
		c, err := t.announce(call)
		if err != nil {
			return err
		}
		if err := t.perform(c); err != nil {
			return err
		}
		result = t.redacted(c.result)
		t.emit(resultEvent(call, result.Content, result.IsError, c.shown(result, result.Diff)).Event())
		return nil
	})
	return result, err
}

// asManager runs work as the manager's turn.
func (a *Agent) asManager(run *rind.Run, work func(*turn) error) error {
	conversation, save := a.config.Conversation, func() error { return nil }
	if conversation == nil {
		var err error
		conversation, save, err = fromState(run.State())
		if err != nil {
			return err
		}
	}
	t := &turn{
		shared: &shared{Config: &a.config, conversation: conversation, unattended: a.config.Unattended},
		run:    run, model: a.config.Model, system: a.config.System,
	}
	err := work(t)
	return cmp.Or(save(), err)
}

func compose(_ context.Context, in rind.UserText) (llm.Message, error) {
	message := llm.Message{Role: llm.RoleUser, Content: in.Content}
	for _, file := range in.Attachments {
		mime := http.DetectContentType(file.Data)
		if !strings.HasPrefix(mime, "image/") {
			return message, fmt.Errorf("attachment %q is not an image sent by content, which is all that this agent takes",
				cmp.Or(file.Name, file.Path))
		}
		message.Images = append(message.Images, llm.Image{MIME: mime, Data: file.Data, Source: file.Name})
	}
	return message, nil
}
