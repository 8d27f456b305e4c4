package control

import (
	"slices"
	"strings"

	"github.com/rind/rind"
)

// AllCommands lists the built-in slash commands, and then the user's and the project's.
func (s Status) AllCommands() []Command { return slices.Concat(Commands(), s.OwnCommands) }

// BeginsTurn reports whether an input is a message, or a command that becomes one, and so needs a model and may ask for consent.
func (s Status) BeginsTurn(input rind.Event) bool {
	typed, isCommand := input.Data.(rind.UserCommand)
	if !isCommand {
		return input.Type == rind.TypeUserText
	}
	return slices.ContainsFunc(s.OwnCommands, func(c Command) bool { return strings.EqualFold(c.Name, typed.Name) })
}
