package agent

import (
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// A replyStream passes one reply to the reader as it arrives, and keeps its text.
type replyStream struct {
	turn *turn
	// written is the text as the model sent it, and seen as the interceptors left it.
	written, seen strings.Builder
	// whole is what became of a reply that came in no pieces, if it was changed.
	whole *Amendment
}

func (s *replyStream) add(d llm.Delta) {
	if d.Reasoning != "" {
		s.turn.emit(rind.ReasoningDelta{Delta: d.Reasoning}.Event())
	}
	if d.Text == "" {
		return
	}
	s.written.WriteString(d.Text)
	sent, passed, _ := s.turn.run.Dispatch(rind.TextDelta{Delta: d.Text}.Event())
	if passed && sent.Type == rind.TypeTextDelta {
		piece, _ := rind.Decode[rind.TextDelta](sent) // what can't be decoded showed no text
		s.seen.WriteString(piece.Delta)
	}
}

// restart drops the text so far, as a reader does at a retry event.
func (s *replyStream) restart() { *s = replyStream{turn: s.turn} }

// finish shows a reply whole, if the model sent no pieces of it.
func (s *replyStream) finish(content string) {
	if s.written.Len() > 0 || strings.TrimSpace(content) == "" {
		return
	}
	event := rind.AssistantText{Content: content}.Event()
	sent, passed, _ := s.turn.run.Dispatch(event)
	s.whole = amendment(replyKey(s.turn.task), event, sent, passed)
}

// store records the reply's message, and what the reader got if that was something else.
func (s *replyStream) store(m llm.Message) error {
	if err := s.turn.record(Entry{Message: &m}); err != nil {
		return err
	}
	if s.seen.String() == s.written.String() {
		return s.turn.amend(s.whole)
	}
	changed := &Amendment{Of: replyKey(s.turn.task)}
	if s.seen.Len() > 0 {
		changed.Event = new(rind.AssistantText{Content: s.seen.String()}.Event())
	}
	return s.turn.amend(changed)
}
