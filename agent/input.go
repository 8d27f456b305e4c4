package agent

import (
	"cmp"
	"errors"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// takeQueued adds the messages that the user sent while the run was in progress.
func (t *turn) takeQueued() error {
	queued, err := t.run.Receive(rind.TypeUserText)
	if err != nil {
		return err
	}
	for _, in := range queued {
		message, err := t.message(in)
		if err != nil {
			t.warn("A queued message was not sent: " + err.Error())
			continue
		}
		if err := t.record(Entry{Message: &message}); err != nil {
			return err
		}
	}
	return nil
}

// takeMessage adds the user's input to the history, and declines the calls that wait for approval.
func (t *turn) takeMessage(in rind.Event) error {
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

// message composes the message for an input. It must be the next user-role message to be stored.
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
