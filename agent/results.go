package agent

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// commit stores a call's outcome, and only then tells the reader of it.
func (t *turn) commit(c *activeCall) error {
	if c.question != nil {
		return t.record(Entry{Asked: c.question})
	}
	if !c.done {
		return nil
	}
	c.result = t.redacted(c.result)
	diff := c.result.Diff
	if diff == "" && !c.result.IsError {
		diff = t.Redact(c.action.Diff)
	}
	message := llm.Message{
		Role: llm.RoleTool, ToolCallID: c.call.ID,
		Content: c.result.wording(), Images: c.result.Images, IsError: c.result.IsError,
	}
	shown := c.shown(c.result, diff)
	if err := t.record(Entry{Message: &message, Shown: shown}); err != nil {
		return err
	}
	if err := t.showResult(c.call.ToolCall, message, shown); err != nil {
		return err
	}
	return t.watchFailures(c)
}

// showResult emits a stored result. If an interceptor changes its content, the model gets that too.
func (t *turn) showResult(call llm.ToolCall, message llm.Message, shown *Shown) error {
	original := resultEvent(call, message.Content, message.IsError, shown)
	event := original.Event()
	sent, passed, err := t.run.Dispatch(event)
	if isRefusal(err) {
		err = nil
	}
	seen, isResult := sent.Data.(rind.ToolResult)
	if isResult && (seen.Content != original.Content || seen.IsError != original.IsError) {
		changed := &Shown{Summary: seen.Summary, Diff: seen.Diff, Images: seen.Images, Artifacts: shown.Artifacts, Needs: seen.Needs}
		message.IsError = seen.IsError
		if seen.Content == original.Content {
			changed.Content = shown.Content
		} else {
			message.Content = seen.Content // the tool's wording may hold what the interceptor took out
		}
		err = cmp.Or(t.record(Entry{Message: &message, Shown: changed}), err)
	}
	return cmp.Or(t.amend(amendment(resultKey(call.ID), event, sent, passed)), err)
}

func (t *turn) redacted(result Result) Result {
	result.Content = t.Redact(result.Content)
	result.ForModel = t.Redact(result.ForModel)
	result.Summary = t.Redact(result.Summary)
	result.Diff = t.Redact(result.Diff)
	return result
}

// watchFailures stops a model that is going round in circles. A change that
// succeeds starts the count again, as the same test may well fail after each edit.
func (t *turn) watchFailures(c *activeCall) error {
	if !c.result.IsError {
		if c.action.Effect != "" && !c.tool.Concurrent {
			clear(t.failures)
		}
		return nil
	}
	if t.failures == nil {
		t.failures = map[[32]byte]int{}
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s", c.call.Name, []byte(c.call.Arguments), c.result.Content))
	t.failures[key]++
	if t.failures[key] < maxSameFailure {
		return nil
	}
	cause, _, _ := strings.Cut(clip(c.result.Content, 300), "\n")
	return fmt.Errorf("stopped: %s failed the same way %d times (%s); say what to try instead", c.call.Name, maxSameFailure, cause)
}

// closeOpenCalls gives a result to every call that will now never get its own.
func (t *turn) closeOpenCalls() error {
	for _, call := range view(t.conversation, t.task, (*history).open) {
		message := llm.Message{Role: llm.RoleTool, ToolCallID: call.ID, Content: didNotRun, IsError: true}
		if _, waiting := t.conversation.askedAbout(call.ID); waiting {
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
