package agent

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// shared is what the manager and its workers have in common while one input is handled.
type shared struct {
	*Config
	conversation *Conversation
	unattended   bool
	// answer is the input, if it was an approval response.
	answer rind.ApprovalResponse
	// pausing is set once a call needs consent: workers stop after their step.
	pausing atomic.Bool

	delegateOnce sync.Once
	delegate     Tool
}

// A turn is one agent's work on one input.
type turn struct {
	*shared
	run    *rind.Run
	model  llm.Model
	system string
	tools  []Tool
	// worker and task are zero for the manager.
	worker *Worker
	task   string
	// failures counts calls by how they failed, since something last changed.
	failures map[[32]byte]int
	// noCompaction is set when a summary failed, so that it isn't tried at every step.
	noCompaction bool
	// steps counts the model's replies.
	steps int
	// earlierSteps counts a worker's replies from before it stopped for a question.
	earlierSteps int
	// said is the text of the last reply.
	said string
	// stopReason is set when a limit or a refusal has ended the loop.
	stopReason rind.StopReason
}

// loop alternates calls and model steps until the model is done. It starts
// with whatever calls are open, which is all that resuming takes.
func (t *turn) loop() (string, error) {
	var reply llm.Reply
	t.stopReason = ""
	for broken := 0; ; {
		step := t.steps
		t.refreshTools()
		final, err := t.runOpenCalls()
		if err != nil || final != nil {
			return t.conclude(final), err
		}
		if err := t.noteLeftOut(reply); err != nil {
			return t.said, err
		}
		if err := t.betweenSteps(step); err != nil {
			return t.said, err
		}
		t.refreshTools() // a call may have brought more in
		t.steps++
		reply, err = t.step()
		if llm.KindOf(err) == llm.Refused {
			t.stopReason = rind.StopRefused
		}
		if err != nil {
			return t.said, err
		}
		switch {
		case len(reply.Message.ToolCalls) > 0:
			broken = 0
		case reply.BrokenCalls > 0 || t.printsCall(reply.Message.Content):
			broken++
			if err := t.askToResend(reply, broken); err != nil {
				return t.said, err
			}
		default:
			return t.said, t.checkLast(reply, step)
		}
	}
}

func (t *turn) betweenSteps(step int) error {
	if step >= t.MaxSteps {
		t.stopReason = rind.StopStepLimit
		return fmt.Errorf("stopped at the limit of %d steps; say \"continue\" to go on, or raise the limit", t.MaxSteps)
	}
	if t.worker != nil {
		if limit := t.worker.MaxSteps; limit > 0 && t.earlierSteps+step >= limit {
			return fmt.Errorf("the worker %s stopped at its limit of %d steps, with no report; "+
				"check what it did, and give it a smaller task", t.worker.Name, limit)
		}
		if step > 0 && t.pausing.Load() {
			return rind.ErrSuspended
		}
		return nil
	}
	if err := t.run.Context().Err(); err != nil {
		return err // what is queued stays queued
	}
	return t.takeQueued()
}

func (t *turn) checkLast(reply llm.Reply, step int) error {
	if reply.Truncated {
		t.stopReason = rind.StopOutputLimit
	}
	empty := strings.TrimSpace(reply.Message.Content) == ""
	switch {
	case empty && step == 0 && t.answer.ID == "":
		return fmt.Errorf("%s replied with nothing; send the message again, or use another model", t.model.Name())
	case empty:
		t.warn("The model ended its turn with an empty reply.")
	case reply.Truncated:
		t.warn("The reply was cut off at the model's output limit; say \"continue\" for the rest.")
	}
	return nil
}

// conclude returns the turn's answer, which a final call may give.
func (t *turn) conclude(final *Result) string {
	if final == nil || final.Answer == "" || strings.TrimSpace(t.said) == strings.TrimSpace(final.Answer) {
		return t.said
	}
	_ = t.storeAndShow(rind.AssistantText{Content: final.Answer}.Event()) // the result that holds it is already stored
	return final.Answer
}

func (t *turn) refreshTools() {
	t.tools = t.Tools
	if t.MoreTools != nil {
		messages := view(t.conversation, t.task, func(h *history) []llm.Message { return h.messages })
		t.tools = slices.Concat(t.tools, t.MoreTools(t.run.Context(), messages))
	}
	switch {
	case t.worker != nil:
		t.tools = slices.DeleteFunc(slices.Clone(t.tools), func(tool Tool) bool { return !t.worker.gets(tool) })
	case len(t.Workers) > 0:
		t.tools = append(slices.Clip(t.tools), t.delegateTool())
	}
}

func (t *turn) record(e Entry) error {
	e.Task = t.task
	if t.worker != nil {
		e.Agent = t.worker.Name
	}
	return t.conversation.record(e)
}
