package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/tools/workspace/shell"
	"github.com/rind/rind/llm"
)

// directThread is the one thread of calls that no model makes.
func (a *App) directThread() *thread {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.direct == nil {
		a.direct = a.newThread(a.conversations.Detached())
	}
	return a.direct
}

// StudioTools returns the studio's tools, for [App.CallTool].
func (a *App) StudioTools() []agent.Tool {
	return append([]agent.Tool{a.studio.CreateSpace()}, a.directThread().tools().studio()...)
}

// CallTool makes one call of any built-in tool with no model, under the same
// policy, hooks and redaction, and with no one to ask. Calls may overlap.
func (a *App) CallTool(ctx context.Context, name string, arguments json.RawMessage) (agent.Result, error) {
	t := a.directThread()
	config := t.config()
	config.Tools = slices.Concat(t.tools().base, t.tools().studio())
	return t.invoke(ctx, config, name, arguments, nil)
}

// Drawing returns the studio's drawing, for a command of the user's. It leaves no session.
func (a *App) Drawing() *images.Studio {
	t := a.directThread()
	config := t.imageConfig(t.tools())
	config.Session = func() (id, dir string) { return "", "" }
	return images.New(config)
}

// Posts returns the exporter for commands of the user's, with what a video needs. progress is as in [PaidWork].
func (a *App) Posts(progress func(string)) post.Exporter {
	t := a.directThread()
	exporter := t.posts(t.tools())
	exporter.Voices = a.Voices()
	exporter.Spend = func(ctx context.Context, work func(context.Context, *agent.Call) error) error {
		return a.Spend(ctx, PaidWork{Name: "export", Do: work, Progress: progress})
	}
	return exporter
}

// PaidWork is a command of the user's that calls a model.
type PaidWork struct {
	Name string
	// Undoable makes what it changes a turn of its own.
	Undoable bool
	Do       func(context.Context, *agent.Call) error
	// Progress, if set, gets what the work writes, in place of [Options.Progress].
	Progress func(text string)
}

// Spend lends work a call, so that what it pays for is under the budget and retried as a tool's would be.
func (a *App) Spend(ctx context.Context, work PaidWork) error {
	t := a.directThread()
	ran := false
	var failure error
	config := t.config()
	config.Conversation = nil
	tool := agent.NewTool(work.Name, "", func(ctx context.Context, call *agent.Call, _ struct{}) (agent.Result, error) {
		ran, failure = true, work.Do(ctx, call)
		return agent.Result{IsError: failure != nil}, nil
	})
	config.Tools = []agent.Tool{tool}
	if work.Undoable {
		config.Tools = t.conversation.Watch(config.Tools)
	}
	if err := a.project.KeepPrivate(); err != nil {
		return err
	}
	result, err := t.invoke(ctx, config, work.Name, json.RawMessage("{}"), work.Progress)
	if err == nil && !ran {
		return errors.New(result.Content) // a hook or a rule refused it
	}
	return cmp.Or(failure, err)
}

// A CommandUser is the person for whom [App.RunCommand] runs a command.
type CommandUser struct {
	// Output gets the command's output as it comes, clean and redacted.
	Output io.Writer
	// Consent answers for a command that needs any. needs names the flag that would allow it.
	Consent func(ctx context.Context, request rind.ApprovalRequest, needs string) bool
}

// RunCommand calls bash as a model would, as a turn of its own that leaves no
// session. Nothing else may use the app meanwhile.
func (a *App) RunCommand(ctx context.Context, args shell.Arguments, user CommandUser) (agent.Result, error) {
	arguments, err := json.Marshal(args)
	if err != nil {
		return agent.Result{}, err
	}
	if err := a.project.KeepPrivate(); err != nil {
		return agent.Result{}, err
	}
	t := a.directThread()
	t.conversation.Shell().Echo = user.Output
	config := t.config()
	config.Tools = t.conversation.Watch(t.tools().base)
	config.Gate = user.asking(config.Gate)
	config.Conversation = nil
	return t.invoke(ctx, config, "bash", arguments, nil)
}

// asking puts a gate's questions to the user at once, since there is no conversation to suspend.
func (u *CommandUser) asking(gate agent.Gate) agent.Gate {
	return func(ctx context.Context, call *agent.Call, action agent.Action) agent.Verdict {
		verdict := gate(ctx, call, action)
		if verdict.Ruling != agent.Ask || ctx.Err() != nil {
			return verdict
		}
		request := rind.ApprovalRequest{
			Tool: call.Name, Summary: action.Summary, Command: action.Command, Dangerous: verdict.Dangerous, Reason: verdict.Reason,
		}
		if u.Consent(ctx, request, verdict.Needs) {
			return agent.Verdict{Ruling: agent.Allow, Reason: shell.ViaUser}
		}
		return verdict
	}
}

// invoke makes one call in a run of its own, which has no reader but for its notices.
func (t *thread) invoke(
	ctx context.Context, config agent.Config, name string, arguments json.RawMessage, progress func(string),
) (agent.Result, error) {
	const start = "direct:call"
	a := t.app
	if progress == nil {
		progress = a.options.Progress
	}
	var result agent.Result
	runtime := rind.New().Intercept(a.redactErrors).Intercept(a.hooks.Interceptor(a.project.Root, a.policy.Environ()))
	runtime.On(start, func(run *rind.Run, _ rind.Event) (err error) {
		t.conversation.TellWarnings(run)
		result, err = agent.New(config).Invoke(run, llm.ToolCall{ID: "call_" + rand.Text(), Name: name, Arguments: arguments})
		return err
	})
	var failure error
	var needs string
	for e, err := range runtime.Run(ctx, rind.Event{Type: start}) {
		failure = cmp.Or(failure, err)
		switch data := e.Data.(type) {
		case rind.Notice:
			if a.options.Warn != nil {
				a.options.Warn(data.Message)
			}
		case rind.ToolOutput:
			if progress != nil {
				progress(data.Text)
			}
		case rind.ToolResult:
			needs = cmp.Or(data.Needs, needs)
		}
	}
	if needs != "" {
		result.Content += "\nThe user can allow it by starting rind with " + needs + "."
	}
	return result, cmp.Or(failure, ctx.Err())
}
