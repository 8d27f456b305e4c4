package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

const (
	maxAtOnce = 8
	// maxSameFailure is how often a call may fail the same way before the run stops.
	maxSameFailure = 5
	mayHaveRun     = "interrupted: this call was stopped before it finished, and may have had some effect; check before repeating it"
	didNotRun      = "interrupted: this call did not run"
)

// An activeCall is a call on its way to a result, with all that is known of it so far.
type activeCall struct {
	call Call
	tool Tool
	// asked is the approval that the call was waiting for, if any.
	asked *Asked

	// The outcome is a result, or a question, or neither for a call that goes on waiting.
	done     bool
	result   Result
	action   Action
	needs    string
	question *Asked
}

func (c *activeCall) fail(format string, args ...any) {
	c.done, c.result = true, Result{Content: fmt.Sprintf(format, args...), IsError: true}
}

func (c *activeCall) shown(result Result, diff string) *Shown {
	shown := &Shown{Summary: result.Summary, Diff: diff, Images: result.ImagePaths, Artifacts: result.Artifacts, Needs: c.needs}
	if result.wording() != result.Content {
		shown.Content = &result.Content
	}
	return shown
}

// runOpenCalls gives results to the calls that have none, a group at a time.
// It returns the result that ends the turn, if there is one.
func (t *turn) runOpenCalls() (final *Result, err error) {
	for calls := view(t.conversation, t.task, (*history).open); len(calls) > 0; {
		size := 1
		for t.tool(calls[0].Name).Concurrent && size < len(calls) && t.tool(calls[size].Name).Concurrent {
			size++
		}
		group, err := t.runGroup(calls[:size])
		if err != nil {
			return nil, err
		}
		for _, c := range group {
			if !c.done {
				return nil, rind.ErrSuspended
			}
			if c.result.Final && !c.result.IsError {
				final = &c.result
			}
		}
		calls = calls[size:]
	}
	return final, nil
}

// runGroup runs calls at the same time, and stores their outcomes in order.
func (t *turn) runGroup(calls []llm.ToolCall) ([]*activeCall, error) {
	group := make([]*activeCall, len(calls))
	for i, call := range calls {
		c, err := t.announce(call)
		if err != nil {
			return nil, err
		}
		group[i] = c
	}
	if len(group) == 1 {
		err := t.perform(group[0])
		return group, cmp.Or(t.commit(group[0]), err)
	}
	slots := make(chan struct{}, maxAtOnce)
	ends := make([]chan error, len(group))
	for i, c := range group {
		slots <- struct{}{}
		ends[i] = make(chan error, 1)
		go func() {
			ends[i] <- t.perform(c)
			<-slots
		}()
	}
	var first error
	for i, c := range group {
		err := <-ends[i]
		first = cmp.Or(first, t.commit(c), err)
	}
	return group, first
}

func (t *turn) tool(name string) Tool {
	tool, _ := findTool(t.tools, name)
	return tool
}

// announce shows a call to the interceptors and the reader, unless an earlier run has.
func (t *turn) announce(call llm.ToolCall) (*activeCall, error) {
	if err := t.run.Context().Err(); err != nil {
		return nil, err
	}
	tool := t.tool(call.Name)
	c := &activeCall{call: Call{ToolCall: call, Traits: tool.Traits, turn: t}, tool: tool}
	waiting, isWaiting := t.conversation.askedAbout(call.ID)
	switch {
	case isWaiting:
		c.asked = waiting.Asked
		c.call.Arguments = waiting.Asked.Call.Arguments
	case !t.conversation.started(call.ID):
		if err := t.showCall(c); err != nil {
			return nil, err
		}
	case !tool.resumable:
		c.fail(mayHaveRun)
	}
	if c.tool.Plan == nil && !c.done {
		names := make([]string, len(t.tools))
		for i, tool := range t.tools {
			names[i] = tool.Name
		}
		c.fail("there is no tool %q; the tools are: %s", call.Name, strings.Join(names, ", "))
	}
	return c, nil
}

// showCall emits a call, and takes its arguments as the interceptors left them. A refusal fails the call.
func (t *turn) showCall(c *activeCall) error {
	sent, err := t.show(callKey(c.call.ID), rind.ToolCall(c.call.ToolCall).Event())
	if refusal, ok := errors.AsType[*rind.Refusal](err); ok {
		t.warn(c.call.Name + " was refused: " + refusal.Reason)
		c.fail("refused: %s", refusal.Reason)
		return nil
	}
	if err != nil {
		return err
	}
	seen, err := rind.Decode[rind.ToolCall](sent)
	c.call.Arguments = seen.Arguments
	return err
}

// perform takes a call to its outcome. An error ends the run.
func (t *turn) perform(c *activeCall) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.fail("%s failed with an internal error: %v", c.call.Name, cause)
		}
	}()
	ctx := t.run.Context()
	if c.done || ctx.Err() != nil {
		return ctx.Err()
	}
	do, err := t.authorize(ctx, c)
	if do == nil || err != nil {
		return err
	}
	result, err := do(ctx)
	switch {
	case err == nil:
		c.done, c.result = true, result
		return nil
	case errors.Is(err, rind.ErrSuspended) && c.tool.resumable:
		return nil
	case ctx.Err() != nil:
		c.fail(mayHaveRun)
		c.result.Diff = result.Diff
		return ctx.Err()
	}
	c.fail("%v", err)
	c.result.Diff = result.Diff
	if errors.Is(err, ErrOverBudget) {
		return err
	}
	return nil
}
