package conversation

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/ui"
)

func TestATurnHasOnlyThePicturesThatTheUserAttached(t *testing.T) {
	images := []llm.Image{{Source: "mine.png"}, {Source: "last.png"}}
	for context, want := range map[string][]string{"": {"mine.png", "last.png"}, "A space.\n" + OwnPicture: {"mine.png"}} {
		var s stored
		s.apply(session.Entry{Entry: agent.Entry{Message: &llm.Message{Context: context, Images: images}}, Marks: session.Marks{Turn: "t"}})
		if got := s.newestTurn().Pictures; !slices.Equal(got, want) {
			t.Errorf("with the context %q the pictures are %q, want %q", context, got, want)
		}
	}
}

func TestAnAnswerIsFoundAndTitledAsItWasShown(t *testing.T) {
	const want = "Send · Topic: lobsters"
	answer := session.Entry{
		Entry: agent.Entry{Message: &llm.Message{Role: llm.RoleUser, Content: `Answered in the UI with "Send": {"topic":"lobsters"}`}},
		Marks: session.Marks{Turn: "t", Answer: ui.Answer{"_summary": json.RawMessage(`"` + want + `"`)}},
	}
	if got := excerpt(spoken([]session.Entry{answer}), "lobsters"); got != want {
		t.Errorf("the excerpt is %q", got)
	}
	var s stored
	s.apply(answer)
	if got := s.newestTurn().Title(); got != want {
		t.Errorf("the title is %q", got)
	}
}
