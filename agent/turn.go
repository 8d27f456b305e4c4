package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// maxBroken is how many replies in a row may hold nothing but broken calls.
const maxBroken = 3

// A shift is what the manager and its workers share while one input is handled.
type shift struct {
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
	*shift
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
	// said is the text of the last reply.
	said string
}

// loop alternates calls and model steps until the model is done. It starts
// with whatever calls are open, which is all that resuming takes.
func (t *turn) loop() (string, error) {
	for step, broken := 0, 0; ; step++ {
		t.refreshTools()
		if final, err := t.runOpenCalls(); err != nil || final != nil {
			return t.conclude(final), err
		}
		if err := t.betweenSteps(step); err != nil {
			return t.said, err
		}
		t.refreshTools() // a call may have brought more in
		reply, err := t.step()
		if err != nil {
			return t.said, err
		}
		switch {
		case len(reply.Message.ToolCalls) > 0:
			broken = 0
		case reply.BrokenCalls > 0:
			if broken++; broken == maxBroken {
				return t.said, fmt.Errorf("%s sent a cut-off or malformed tool call %d times; ask for a smaller step, or use another model", t.model.Name(), broken)
			}
			note := "Your tool call was cut off or malformed, so nothing ran. Send it again as valid JSON, in smaller pieces if it was long."
			if err := t.note(note); err != nil {
				return t.said, err
			}
		default:
			return t.said, t.checkLast(reply, step)
		}
	}
}

func (t *turn) betweenSteps(step int) error {
	if step >= t.MaxSteps {
		return fmt.Errorf("stopped at the limit of %d steps; say \"continue\" to go on, or raise the limit", t.MaxSteps)
	}
	if t.worker != nil {
		if step > 0 && t.pausing.Load() {
			return rind.ErrSuspended
		}
		return nil
	}
	if err := t.run.Context().Err(); err != nil {
		return err // what is queued stays queued
	}
	queued, err := t.run.Receive(rind.TypeUserText)
	for i := 0; i < len(queued) && err == nil; i++ {
		var message llm.Message
		if message, err = t.message(queued[i]); err != nil {
			t.warn("A queued message was not sent: " + err.Error())
			err = nil
			continue
		}
		err = t.record(Entry{Message: &message})
	}
	return err
}

func (t *turn) checkLast(reply llm.Reply, step int) error {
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
	_ = t.keep(rind.AssistantText{Content: final.Answer}.Event()) // the result that holds it is already stored
	return final.Answer
}

// hear adds the user's input to the history. It declines whatever was waiting.
func (t *turn) hear(in rind.Event) error {
	message, err := t.message(in)
	if err != nil {
		return err
	}
	if err := t.closeOpenCalls(); err != nil {
		return err
	}
	t.refreshTools()
	if _, err := t.fixPrefix(); err != nil {
		return err
	}
	return t.record(Entry{Message: &message})
}

func (t *turn) message(in rind.Event) (llm.Message, error) {
	var text rind.UserText
	var err error
	if in.Type == rind.TypeUIAction {
		text.Content, err = encode(in.Data)
		text.Content = "Answered in the UI: " + text.Content
	} else {
		text, err = rind.Decode[rind.UserText](in)
	}
	if err == nil && strings.TrimSpace(text.Content) == "" && len(text.Attachments) == 0 {
		err = errors.New("the message is empty")
	}
	if err != nil {
		return llm.Message{}, err
	}
	message, err := t.Compose(t.run.Context(), text)
	message.Role = llm.RoleUser
	if strings.TrimSpace(message.Content) == "" && len(text.Attachments) > 0 {
		// Content is what tells a user's message from a note of the program's.
		message.Content = describeAttachments(text.Attachments)
	}
	return message, err
}

func describeAttachments(files []rind.Attachment) string {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = cmp.Or(file.Name, file.Path, "a file")
	}
	return "(attached: " + strings.Join(names, ", ") + ")"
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
	if e.Task = t.task; t.worker != nil {
		e.Agent = t.worker.Name
	}
	return t.conversation.record(e)
}
