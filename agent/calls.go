package agent

import (
	"cmp"
	"context"
	"crypto/sha256"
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

// A job is a call on its way to a result.
type job struct {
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

func (j *job) fail(format string, args ...any) {
	j.done, j.result = true, Result{Content: fmt.Sprintf(format, args...), IsError: true}
}

func (j *job) shown(result Result, diff string) *Shown {
	return &Shown{Summary: result.Summary, Diff: diff, Images: result.ImagePaths, Artifacts: result.Artifacts, Needs: j.needs}
}

// runOpenCalls gives results to the calls that have none, a group at a time.
// It returns the result that ends the turn, if there is one.
func (t *turn) runOpenCalls() (final *Result, err error) {
	for calls := view(t.conversation, t.task, (*history).open); len(calls) > 0; {
		size := 1
		for t.tool(calls[0].Name).Concurrent && size < len(calls) && t.tool(calls[size].Name).Concurrent {
			size++
		}
		jobs, err := t.runGroup(calls[:size])
		if err != nil {
			return nil, err
		}
		for _, j := range jobs {
			if !j.done {
				return nil, rind.ErrSuspended
			}
			if j.result.Final && !j.result.IsError {
				final = &j.result
			}
		}
		calls = calls[size:]
	}
	return final, nil
}

// runGroup runs calls at the same time, and stores their outcomes in order.
func (t *turn) runGroup(calls []llm.ToolCall) ([]*job, error) {
	jobs := make([]*job, len(calls))
	for i, call := range calls {
		var err error
		if jobs[i], err = t.announce(call); err != nil {
			return nil, err
		}
	}
	if len(jobs) == 1 {
		err := t.work(jobs[0])
		return jobs, cmp.Or(t.commit(jobs[0]), err)
	}
	slots := make(chan struct{}, maxAtOnce)
	ends := make([]chan error, len(jobs))
	for i, j := range jobs {
		slots <- struct{}{}
		ends[i] = make(chan error, 1)
		go func() {
			ends[i] <- t.work(j)
			<-slots
		}()
	}
	var first error
	for i, j := range jobs {
		err := <-ends[i]
		first = cmp.Or(first, t.commit(j), err)
	}
	return jobs, first
}

func (t *turn) tool(name string) Tool {
	tool, _ := findTool(t.tools, name)
	return tool
}

// announce shows a call to the interceptors and the reader, unless an earlier run has.
func (t *turn) announce(call llm.ToolCall) (*job, error) {
	if err := t.run.Context().Err(); err != nil {
		return nil, err
	}
	tool := t.tool(call.Name)
	j := &job{call: Call{ToolCall: call, Traits: tool.Traits, turn: t}, tool: tool}
	if e, ok := t.conversation.asked(func(a Asked) bool { return a.Call.ID == call.ID }); ok {
		j.asked, j.call.Arguments = e.Asked, e.Asked.Call.Arguments
	} else if t.conversation.started(call.ID) {
		if !j.tool.resumable {
			j.fail(mayHaveRun)
		}
	} else {
		sent, err := t.show(callKey(call.ID), rind.ToolCall(call).Event())
		if refusal, ok := errors.AsType[*rind.Refusal](err); ok {
			t.tell(rind.Notice{Message: call.Name + " was refused: " + refusal.Reason, Warning: true}.Event())
			j.fail("refused: %s", refusal.Reason)
			return j, nil
		}
		seen, decodeErr := rind.Decode[rind.ToolCall](sent)
		if err = cmp.Or(err, decodeErr); err != nil {
			return nil, err
		}
		j.call.Arguments = seen.Arguments
	}
	if j.tool.Plan == nil && !j.done {
		names := make([]string, len(t.tools))
		for i, tool := range t.tools {
			names[i] = tool.Name
		}
		j.fail("there is no tool %q; the tools are: %s", call.Name, strings.Join(names, ", "))
	}
	return j, nil
}

// work takes a job to its outcome. An error ends the run.
func (t *turn) work(j *job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			j.fail("%s failed with an internal error: %v", j.call.Name, cause)
		}
	}()
	ctx := t.run.Context()
	if j.done || ctx.Err() != nil {
		return ctx.Err()
	}
	do, err := t.clear(ctx, j)
	if do == nil || err != nil {
		return err
	}
	result, err := do(ctx)
	switch {
	case err == nil:
		j.done, j.result = true, result
		return nil
	case errors.Is(err, rind.ErrSuspended) && j.tool.resumable:
		return nil
	case ctx.Err() != nil:
		j.fail(mayHaveRun)
		j.result.Diff = result.Diff
		return ctx.Err()
	}
	j.fail("%v", err)
	j.result.Diff = result.Diff
	if errors.Is(err, ErrOverBudget) {
		return err
	}
	return nil
}

// commit stores a job's outcome, and only then tells the reader of it.
func (t *turn) commit(j *job) error {
	if j.question != nil {
		return t.record(Entry{Asked: j.question})
	}
	if !j.done {
		return nil
	}
	j.result = t.redacted(j.result)
	diff := j.result.Diff
	if diff == "" && !j.result.IsError {
		diff = t.Redact(j.action.Diff)
	}
	message := llm.Message{Role: llm.RoleTool, ToolCallID: j.call.ID, Content: j.result.Content, Images: j.result.Images, IsError: j.result.IsError}
	shown := j.shown(j.result, diff)
	if err := t.record(Entry{Message: &message, Shown: shown}); err != nil {
		return err
	}
	if err := t.showResult(j.call.ToolCall, message, shown); err != nil {
		return err
	}
	return t.watchFailures(j)
}

// showResult emits a stored result. If an interceptor changes its content, the model gets that too.
func (t *turn) showResult(call llm.ToolCall, message llm.Message, shown *Shown) error {
	event := resultEvent(call, message.Content, message.IsError, shown).Event()
	sent, passed, err := t.run.Dispatch(event)
	if isRefusal(err) {
		err = nil
	}
	seen, isResult := sent.Data.(rind.ToolResult)
	if isResult && (seen.Content != message.Content || seen.IsError != message.IsError) {
		message.Content, message.IsError = seen.Content, seen.IsError
		shown = &Shown{Summary: seen.Summary, Diff: seen.Diff, Images: seen.Images, Artifacts: shown.Artifacts, Needs: seen.Needs}
		err = cmp.Or(t.record(Entry{Message: &message, Shown: shown}), err)
	}
	return cmp.Or(t.amend(amendment(resultKey(call.ID), event, sent, passed)), err)
}

func (t *turn) redacted(result Result) Result {
	result.Content, result.Summary, result.Diff = t.Redact(result.Content), t.Redact(result.Summary), t.Redact(result.Diff)
	return result
}

// watchFailures stops a model that is going round in circles. A change that
// succeeds starts the count again, as the same test may well fail after each edit.
func (t *turn) watchFailures(j *job) error {
	if !j.result.IsError {
		if j.action.Effect != "" && !j.tool.Concurrent {
			clear(t.failures)
		}
		return nil
	}
	if t.failures == nil {
		t.failures = map[[32]byte]int{}
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", j.call.Name, []byte(j.call.Arguments), j.result.Content))
	if t.failures[key]++; t.failures[key] < maxSameFailure {
		return nil
	}
	cause, _, _ := strings.Cut(clip(j.result.Content, 300), "\n")
	return fmt.Errorf("stopped: %s failed the same way %d times (%s); say what to try instead", j.call.Name, maxSameFailure, cause)
}

// closeOpenCalls gives a result to every call that will now never get its own.
func (t *turn) closeOpenCalls() error {
	for _, call := range view(t.conversation, t.task, (*history).open) {
		message := llm.Message{Role: llm.RoleTool, ToolCallID: call.ID, Content: didNotRun, IsError: true}
		if _, ok := t.conversation.asked(func(a Asked) bool { return a.Call.ID == call.ID }); ok {
			message.Content = "declined: the user did not approve this call, and it did not run"
		} else if t.conversation.started(call.ID) {
			message.Content = mayHaveRun
		}
		if err := t.record(Entry{Message: &message}); err != nil {
			return err
		}
		_, _ = t.show(resultKey(call.ID), resultEvent(call, message.Content, true, nil).Event()) // the other calls must be closed too
	}
	return nil
}

// A doer is what a cleared job runs.
type doer = func(context.Context) (Result, error)
