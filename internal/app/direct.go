package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/tools/workspace/shell"
	"github.com/rind/rind/llm"
)

// typeDirectCall is an input that only this package can make: its data is a
// pointer, which no decoded event holds.
const typeDirectCall = "direct:call"

type directCall struct {
	call llm.ToolCall
	// user is nil when no one can be asked.
	user   *CommandUser
	result agent.Result
}

// directThread is the one thread of calls that no model makes.
func (a *App) directThread() (*thread, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.direct == nil {
		t, err := a.openThread(rand.Text(), "")
		if err != nil {
			return nil, err
		}
		a.direct = t
	}
	return a.direct, nil
}

// StudioTools returns the studio's tools, for [App.CallTool].
func (a *App) StudioTools() ([]agent.Tool, error) {
	t, err := a.directThread()
	if err != nil {
		return nil, err
	}
	return append([]agent.Tool{a.studio.CreateSpace()}, t.tools().studio()...), nil
}

// CallTool makes one call of any built-in tool with no model, under the same
// policy, hooks and redaction, and with no one to ask. Calls may overlap.
func (a *App) CallTool(ctx context.Context, name string, arguments json.RawMessage) (agent.Result, error) {
	return a.callDirectly(ctx, name, arguments, nil)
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
	t, err := a.directThread()
	if err != nil {
		return agent.Result{}, err
	}
	arguments, err := json.Marshal(args)
	if err != nil {
		return agent.Result{}, err
	}
	t.shell.Echo, t.notes.Turn = user.Output, rand.Text()
	if err := a.first.KeepPrivate(); err != nil {
		return agent.Result{}, err
	}
	return a.callDirectly(ctx, "bash", arguments, &user)
}

// asking puts a gate's questions to the user at once, since there is no conversation to suspend.
func (u *CommandUser) asking(gate agent.Gate) agent.Gate {
	return func(ctx context.Context, call *agent.Call, action agent.Action) agent.Verdict {
		verdict := gate(ctx, call, action)
		if verdict.Ruling == agent.Ask && ctx.Err() == nil && u.Consent(ctx, rind.ApprovalRequest{
			Tool: call.Name, Summary: action.Summary, Command: action.Command, Dangerous: verdict.Dangerous, Reason: verdict.Reason,
		}, verdict.Needs) {
			return agent.Verdict{Ruling: agent.Allow, Reason: shell.ViaUser}
		}
		return verdict
	}
}

func (a *App) callDirectly(ctx context.Context, name string, arguments json.RawMessage, user *CommandUser) (agent.Result, error) {
	call := &directCall{call: llm.ToolCall{ID: "call_" + rand.Text(), Name: name, Arguments: arguments}, user: user}
	var failure error
	var needs string
	for e, err := range a.runtime.Run(ctx, rind.Event{Type: typeDirectCall, Data: call}) {
		failure = cmp.Or(failure, err)
		if notice, ok := e.Data.(rind.Notice); ok && notice.Warning && a.options.Warn != nil {
			a.options.Warn(notice.Message)
		}
		if result, ok := e.Data.(rind.ToolResult); ok && result.Needs != "" {
			needs = result.Needs
		}
	}
	if needs != "" {
		call.result.Content += "\nThe user can allow it by starting rind with " + needs + "."
	}
	return call.result, cmp.Or(failure, ctx.Err())
}

func (a *App) handleDirectCall(run *rind.Run, in rind.Event) error {
	call, ok := in.Data.(*directCall)
	if !ok {
		return nil
	}
	t, err := a.directThread()
	if err != nil {
		return err
	}
	a.tellWarnings(run)
	config, box := t.config(), t.tools()
	if call.user == nil {
		config.Tools = slices.Concat(box.base, box.studio())
	} else {
		config.Tools, config.Gate, config.Conversation = box.base, call.user.asking(config.Gate), nil
	}
	call.result, err = agent.New(config).Invoke(run, call.call)
	return err
}
