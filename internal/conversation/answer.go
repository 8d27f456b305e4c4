package conversation

import (
	"cmp"
	"errors"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/question"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/ui"
)

// Admit says why a conversation would refuse an input, if it is an answer to a card.
func (s *Set) Admit(id string, input rind.Event) error {
	if input.Type != rind.TypeUIAction {
		return nil
	}
	_, err := s.readAnswer(id, input)
	return err
}

// readAnswer returns nil for an action that isn't from one of the model's questions.
func (s *Set) readAnswer(id string, input rind.Event) (*question.Reading, error) {
	answer, err := rind.Decode[ui.Answer](input)
	if err != nil {
		return nil, err
	}
	events, err := s.Replay(id)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(events, func(e rind.Event) bool { return e.Type == rind.TypeApprovalRequest }) {
		return nil, errors.New("an approval is waiting; answer it first")
	}
	if question.Answered(answer) == "" {
		return nil, nil
	}
	card, err := question.Open(events, question.Answered(answer))
	if err != nil {
		return nil, err
	}
	reading, err := question.Read(card, answer)
	return &reading, err
}

// takeAnswer is the first interceptor, so that no hook or reader gets a password.
// It takes the conversation before it looks, so only one of two answers can pass.
func (v *visit) takeAnswer(run *rind.Run, e rind.Event) (rind.Event, error) {
	if e.Type != rind.TypeUIAction {
		return e, nil
	}
	if err := v.enter(run); err != nil {
		return e, err
	}
	var err error
	v.answer, err = v.set.readAnswer(v.c.id, e)
	if err == nil && v.answer != nil {
		e.Data = v.answer.Shown
	}
	return e, err
}

// forAgent returns the message that an answer to a question is to the model, and any other input as it is.
func (v *visit) forAgent(in rind.Event) rind.Event {
	if in.Type != rind.TypeUIAction || v.answer == nil {
		return in
	}
	v.c.mu.Lock()
	defer v.c.mu.Unlock()
	v.c.answer = v.answer
	in.Type, in.Data = rind.TypeUserText, rind.UserText{Content: v.answer.Message}
	return in
}

// markAnswer makes the entry of an answer fit to store: only the history in memory holds a password.
func (c *Conversation) markAnswer(e *session.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answer == nil {
		return
	}
	masked := *e.Message
	masked.Content = c.answer.Stored
	e.Message, e.Answer = &masked, c.answer.Shown
	if c.answer.Stored != c.answer.Message {
		c.masked[c.answer.Message] = c.answer.Stored
	}
	c.answer = nil
}

// answerSummary returns the line that people are shown for an answer to a card, or "" for any other entry.
func answerSummary(e session.Entry) string {
	return question.Summary(rind.Event{Type: rind.TypeUIAction, Data: e.Answer})
}

// Messages returns the history as people may see it: as the model gets it, but for passwords.
func (c *Conversation) Messages() []llm.Message {
	messages := slices.Clone(c.History().Messages())
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, m := range messages {
		messages[i].Content = cmp.Or(c.masked[m.Content], m.Content)
	}
	return messages
}

// dropReasoningAfterPassword is for entries that were read back. Providers bind
// reasoning to all that came before it, and the password is no longer there.
func dropReasoningAfterPassword(entries []session.Entry) {
	first := slices.IndexFunc(entries, func(e session.Entry) bool { return question.HasPassword(e.Answer) })
	if first < 0 {
		return
	}
	for _, e := range entries[first:] {
		if e.Message != nil && e.Task == "" {
			e.Message.Replay = nil
		}
	}
}
