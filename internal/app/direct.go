package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

// typeDirectCall is an input that only this package can make: its data is a
// pointer, which no decoded event holds.
const typeDirectCall = "direct:call"

type directCall struct {
	call   llm.ToolCall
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
	call := &directCall{call: llm.ToolCall{ID: "call_" + rand.Text(), Name: name, Arguments: arguments}}
	var failure error
	for e, err := range a.runtime.Run(ctx, rind.Event{Type: typeDirectCall, Data: call}) {
		failure = cmp.Or(failure, err)
		if notice, ok := e.Data.(rind.Notice); ok && notice.Warning && a.options.Warn != nil {
			a.options.Warn(notice.Message)
		}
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
	config.Tools = slices.Concat(box.base, box.studio())
	call.result, err = agent.New(config).Invoke(run, call.call)
	return err
}
