package slash

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/conversation"
)

const (
	// maxTurnChoices is how many of the newest turns the picker lists; any other can be named by number.
	maxTurnChoices         = 50
	maxConversationChoices = 30
)

func (c Commands) turn(typed string) (conversation.Turn, error) {
	number, err := strconv.Atoi(typed)
	if err != nil {
		return conversation.Turn{}, fmt.Errorf("%q is not a turn; give its number, or use /rewind alone to see them", typed)
	}
	return c.Conversation.Turn(number)
}

func (c Commands) diff(typed string) (rind.Event, error) {
	var only *conversation.Turn
	if typed != "" {
		turn, err := c.turn(typed)
		if err != nil {
			return rind.Event{}, err
		}
		only = &turn
	}
	changes, err := c.Conversation.Changes(only)
	if len(changes.Files) == 0 {
		return notice("%s", strings.Join(append([]string{conversation.NoChanges(only)}, changes.LeftOut...), "\n")), err
	}
	review := control.Review{Title: conversation.ChangesTitle(only), Diff: changes.Diff, LeftOut: changes.LeftOut}
	return rind.Event{Type: control.TypeReview, Data: review}, err
}

func (c Commands) undo(command rind.UserCommand) (rind.Event, error) {
	if command.Args != "" {
		return rind.Event{}, fmt.Errorf("/%s goes one turn at a time, and takes no argument; /rewind goes back to a turn", command.Name)
	}
	step := c.Conversation.Undo
	if command.Name == "redo" {
		step = c.Conversation.Redo
	}
	report, err := step()
	return notice("%s", report), err
}

// rewind takes three steps, any of which may be typed at once: pick a turn, see
// what would change and pick a part, and go back.
func (c Commands) rewind(run *rind.Run, command rind.UserCommand) (rind.Event, error) {
	words := strings.Fields(strings.ToLower(command.Args))
	if len(words) == 0 {
		return c.offerTurns(command), nil
	}
	turn, err := c.turn(words[0])
	if err != nil {
		return rind.Event{}, err
	}
	if len(words) == 1 {
		return c.offerParts(command, turn)
	}
	// The command line's flags work here too.
	part := conversation.Part(strings.TrimSuffix(strings.TrimPrefix(words[1], "--"), "-only"))
	parts := []conversation.Part{conversation.Both, conversation.FilesOnly, conversation.ConversationOnly}
	if len(words) > 2 || !slices.Contains(parts, part) {
		return rind.Event{}, fmt.Errorf("say what to rewind: /rewind %d both, files or conversation", turn.Number)
	}
	done, err := c.Conversation.Rewind(turn, part)
	if err == nil && part != conversation.FilesOnly {
		err = run.Emit(rind.Event{Type: control.TypeRewound, Data: control.Rewound{Turn: turn.Number, Message: turn.Message}})
	}
	return notice("%s", done), err
}

func (c Commands) offerTurns(command rind.UserCommand) rind.Event {
	turns := c.Conversation.Turns()
	if len(turns) == 0 {
		return notice("There is nothing to rewind: the conversation has no message yet.")
	}
	var options []control.Choice
	for _, turn := range slices.Backward(turns[max(len(turns)-maxTurnChoices, 0):]) {
		detail := fmt.Sprintf("turn %d", turn.Number)
		changes, _ := c.Conversation.Changes(&turn) // the preview reports what can't be read
		if len(changes.Files) > 0 {
			detail += ", changed " + plaintext.Count(len(changes.Files), "file")
		}
		options = append(options, control.Choice{Value: strconv.Itoa(turn.Number), Label: plaintext.Line(turn.Title(), 60), Detail: detail})
	}
	return offer(command, "Go back to just before", "", false, options)
}

func (c Commands) offerParts(command rind.UserCommand, turn conversation.Turn) (rind.Event, error) {
	changes, err := c.Conversation.PreviewRewind(turn)
	if err != nil {
		return rind.Event{}, err
	}
	option := func(part conversation.Part, label, detail string) control.Choice {
		return control.Choice{Value: fmt.Sprintf("%d %s", turn.Number, part), Label: label, Detail: detail}
	}
	choices := control.Choices{
		Command: command.Name, Title: fmt.Sprintf("Go back to just before turn %d: %s", turn.Number, plaintext.Line(turn.Title(), 60)),
		Options: []control.Choice{option(conversation.Both, "Rewind the conversation", "no file would change")},
	}
	if len(changes.Files)+len(changes.LeftOut) > 0 {
		choices.Preview = &control.Review{Title: "What would change", Diff: changes.Diff, LeftOut: changes.LeftOut}
	}
	if len(changes.Files) > 0 {
		choices.Options = []control.Choice{
			option(conversation.Both, "Files and conversation", "the message returns to the input"),
			option(conversation.FilesOnly, "Files only", "the model still remembers, and is told"),
			option(conversation.ConversationOnly, "Conversation only", "the files stay as they are"),
		}
	}
	return rind.Event{Type: control.TypeChoices, Data: choices}, nil
}

func (c Commands) resume(command rind.UserCommand) (rind.Event, error) {
	if command.Args != "" {
		thread, err := c.Conversations.Resume(command.Args, false)
		if err != nil {
			return rind.Event{}, err
		}
		return rind.Event{Type: control.TypeSwitch, Data: control.Switch{Thread: thread}}, nil
	}
	list, err := conversation.List(c.Conversations.Sessions(), maxConversationChoices)
	if err != nil {
		return rind.Event{}, err
	}
	var options []control.Choice
	for _, row := range list {
		if row.Thread != c.Conversation.ID() {
			detail := row.Updated.Local().Format("2006-01-02 15:04") + ", " + plaintext.Count(row.Turns, "turn")
			options = append(options, control.Choice{Value: row.Thread, Label: plaintext.Line(row.Title(), 60), Detail: detail})
		}
	}
	if len(options) == 0 {
		return notice("There is no other conversation here yet."), nil
	}
	return offer(command, "Switch to", "", false, options), nil
}
