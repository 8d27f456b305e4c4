// Package question makes a card that a model drew into a question: one that
// takes a single answer, whichever control gives it, with all that was entered.
//
// On the wire a question is an ordinary tree and its answer an ordinary
// ui:action, so that any of Melony's renderers can ask it. The answer names the
// question and the control, and [Read] works out the rest from the tree.
package question

import (
	"errors"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/ui"
)

// idPrefix starts the id of a question's root node, which is its event's id too.
const idPrefix = "rind-question-"

// The keys that an answer has beside the model's own.
const (
	keyQuestion = "_question"
	// keyChoice numbers the action that was used.
	keyChoice = "_choice"
	// keySummary is added once the answer has been taken.
	keySummary = "_summary"
)

// Mask stands in for a password.
const Mask = "••••••"

// Is reports whether a tree is a question.
func Is(root ui.Node) bool { return strings.HasPrefix(root.ID, idPrefix) }

// Answered returns the id of the question that an answer is to, or "".
func Answered(answer ui.Answer) string { return answer.Get(keyQuestion) }

// Summary returns the line that people are shown for an answer that was taken,
// or "" for any other event.
func Summary(e rind.Event) string {
	if e.Type != rind.TypeUIAction {
		return ""
	}
	answer, _ := rind.Decode[ui.Answer](e) // what isn't an object has no summary
	return answer.Get(keySummary)
}

// HasPassword reports whether a password was kept out of an answer that was taken.
func HasPassword(answer ui.Answer) bool {
	for name := range answer {
		if answer.Get(name) == Mask {
			return true
		}
	}
	return false
}

// Open finds a question among a conversation's events. The error says why it
// takes no answer: a question is open only until the user next speaks.
func Open(events []rind.Event, id string) (ui.Node, error) {
	asked := slices.IndexFunc(events, func(e rind.Event) bool { return e.Type == rind.TypeUI && e.ID == id })
	if asked < 0 {
		return ui.Node{}, errors.New("that card is no longer part of the conversation; send a message instead")
	}
	for _, e := range events[asked:] {
		if e.Type != rind.TypeUserText && e.Type != rind.TypeUIAction {
			continue
		}
		answer, _ := rind.Decode[ui.Answer](e) // a message answers no question
		if Answered(answer) == id {
			return ui.Node{}, errors.New("that card has been answered already; send a message to change your answer")
		}
		return ui.Node{}, errors.New("the conversation has gone on since that card; send a message instead")
	}
	return rind.Decode[ui.Node](events[asked])
}
