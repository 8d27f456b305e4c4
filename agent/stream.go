package agent

import (
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// A replyStream passes one reply to the reader as it arrives, and keeps its text.
type replyStream struct {
	turn    *turn
	written strings.Builder
}

func (s *replyStream) add(d llm.Delta) {
	if d.Reasoning != "" {
		s.turn.tell(rind.ReasoningDelta{Delta: d.Reasoning}.Event())
	}
	if d.Text != "" {
		s.written.WriteString(d.Text)
		s.turn.tell(rind.TextDelta{Delta: d.Text}.Event())
	}
}

// restart drops the text so far, as a reader does at a retry event.
func (s *replyStream) restart() { *s = replyStream{turn: s.turn} }

// finish shows a reply whole, if the model sent no pieces of it.
func (s *replyStream) finish(content string) {
	if s.written.Len() == 0 && strings.TrimSpace(content) != "" {
		s.turn.tell(rind.AssistantText{Content: content}.Event())
	}
}
