package app

import (
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// intercept comes before the hooks, so that they see a user's own command as the message that it is.
func (a *App) intercept(run *rind.Run, e rind.Event) (rind.Event, error) {
	return a.redactErrors(run, a.Expand(e))
}

// Expand returns the message that an own command stands for, and any other event as it is.
// It keeps the event's id, by which a front end knows the echo of what it sent.
func (a *App) Expand(e rind.Event) rind.Event {
	if e.Type != rind.TypeUserCommand {
		return e
	}
	typed, err := rind.Decode[rind.UserCommand](e)
	if err != nil {
		return e // the handler reports it
	}
	command, _ := control.ParseCommand("/" + strings.TrimPrefix(typed.Name, "/") + " " + typed.Args)
	for _, prompt := range a.settings.Current().Prompts {
		if prompt.Name == command.Name {
			e.Type = rind.TypeUserText
			e.Data = rind.UserText{Content: prompt.Expand(command.Args)}
		}
	}
	return e
}
