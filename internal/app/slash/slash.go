// Package slash carries out slash commands, for every front end.
package slash

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/setup"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/compose"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/skill"
	"github.com/rind/rind/internal/tools/workspace/index"
)

// Commands are the slash commands of one conversation. Every field is required.
type Commands struct {
	Conversation  *conversation.Conversation
	Conversations *conversation.Set
	Settings      *setup.Settings
	Policy        *policy.Policy
	Index         *index.Index
	Space         *compose.SpaceChoice
	Skills        *skill.Set
	// Agent returns the conversation's agent, which needs a model.
	Agent func(*rind.Run) (*agent.Agent, error)
	// Prefix returns what every request starts with.
	Prefix func() (system string, tools []agent.Tool)
}

// Handle answers a user:command event. Approvals that were waiting go on waiting.
func (c Commands) Handle(run *rind.Run, in rind.Event) error {
	typed, err := rind.Decode[rind.UserCommand](in)
	if err != nil {
		return err
	}
	command, _ := control.ParseCommand("/" + strings.TrimPrefix(typed.Name, "/") + " " + typed.Args)
	answer, err := c.perform(run, command)
	if errors.Is(err, rind.ErrSuspended) {
		return err // the command ran a turn, which has put its own questions
	}
	if err == nil && answer.Type != "" {
		err = run.Emit(answer)
	}
	pending := c.Conversation.History().Pending()
	leaving := answer.Type == control.TypeSwitch
	if len(pending) == 0 || leaving {
		return err
	}
	if err != nil {
		pending = append([]rind.Event{rind.Notice{Message: err.Error(), Warning: true}.Event()}, pending...)
	}
	return run.Suspend(pending...)
}

// perform returns the event that answers a command, which may be the zero Event.
func (c Commands) perform(run *rind.Run, command rind.UserCommand) (rind.Event, error) {
	ctx := run.Context()
	switch command.Name {
	case "model":
		return c.chooseModel(ctx, command, project.Provider, project.Model)
	case "model-image":
		return c.chooseModel(ctx, command, project.ImageProvider, project.ImageModel)
	case "settings", "mode":
		return c.chooseMode(command)
	case "proceed":
		return c.proceed(run, command)
	case "allowed":
		return c.allowed(command.Args)
	case "skill":
		return c.chooseSkill(ctx, command)
	case "space":
		return c.chooseSpace(command)
	case "diff":
		return c.diff(command.Args)
	case "undo", "redo":
		return c.undo(command)
	case "rewind":
		return c.rewind(run, command)
	case "resume":
		return c.resume(command)
	case "compact":
		return c.compact(run, command.Args)
	case "clear":
		return rind.Event{Type: control.TypeCleared}, c.Conversation.Clear()
	case "jobs":
		return c.jobs(command.Args)
	case "cost":
		return notice("%s", costReport(c.Conversation.History().Bills())), nil
	case "context":
		return notice("%s", c.contextReport()), nil
	case "copy":
		return c.lastReply()
	case "history":
		return c.history()
	case "save":
		return c.save(command.Args)
	case "session":
		return c.sessionFolder()
	case "events":
		return c.timeline()
	case "index":
		stats, err := c.Index.Refresh(ctx)
		return notice("%s", stats), err
	case "help":
		return notice("%s", help(c.Settings.Current().OwnCommands())), nil
	case control.Exit:
		return rind.Event{}, nil
	}
	return rind.Event{}, fmt.Errorf("there is no command /%s; /help lists them", command.Name)
}

func notice(format string, args ...any) rind.Event {
	return rind.Notice{Message: strings.TrimRight(fmt.Sprintf(format, args...), "\n")}.Event()
}

func (c Commands) compact(run *rind.Run, spaceName string) (rind.Event, error) {
	if spaceName != "" {
		named, err := c.Space.Spaces.Called(spaceName)
		if err != nil {
			return rind.Event{}, err
		}
		digest, err := c.Space.Spaces.Digest(named.ID)
		return notice("%s", digest), err
	}
	a, err := c.Agent(run)
	if err != nil {
		return rind.Event{}, err
	}
	return rind.Event{}, a.Compact(run)
}
