package agent

import (
	"context"
	"errors"
	"strings"

	"github.com/rind/rind/llm"
)

// The notes that tell a model why its turn has no proper end.
const (
	stoppedNote  = "The user stopped you here. They saw what you had written so far. Follow their next message."
	timedOutNote = "Your turn ran out of time here. The user saw what you had written so far."
	brokeOffNote = "Your reply broke off here, because the request failed. The user saw what you had written so far."
)

// note stores words for the model alone. With no Content, they don't count as the user's.
func (t *turn) note(text string) error {
	return t.record(Entry{Message: &llm.Message{Role: llm.RoleUser, Context: text}})
}

// keepPartial stores the text of a reply that ended in an error. Its calls and
// reasoning are left out, since no service takes them back unfinished.
func (t *turn) keepPartial(stream *replyStream, cause error) error {
	const maxPartial = 256 << 10 // a runaway reply would fill the window
	text := strings.ToValidUTF8(clip(stream.written.String(), maxPartial), "")
	// Text that the service declined would get each later request declined too.
	if strings.TrimSpace(text) == "" || llm.KindOf(cause) == llm.Refused {
		return nil
	}
	if err := stream.store(llm.Message{Role: llm.RoleAssistant, Content: text}); err != nil {
		return err
	}
	if t.run.Context().Err() != nil {
		return nil // abandon adds the note
	}
	return t.note(brokeOffNote)
}

// abandon leaves the history of a failed or cancelled turn ready for the next message.
// If the journal is what failed, the next input closes the calls.
func (t *turn) abandon() {
	if t.closeOpenCalls() != nil {
		return
	}
	switch cause := t.run.Context().Err(); {
	case errors.Is(cause, context.Canceled):
		_ = t.note(stoppedNote)
	case errors.Is(cause, context.DeadlineExceeded):
		_ = t.note(timedOutNote)
	}
}
