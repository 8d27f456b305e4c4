package slash

import (
	"errors"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
)

const keepPlanning = "later"

// chooseMode answers /mode, which lasts until rind ends, and /settings, which saves the mode in the project.
func (c Commands) chooseMode(command rind.UserCommand) (rind.Event, error) {
	if command.Args == "" {
		return offer(command, "What may run unasked", string(c.Policy.Mode()), false, control.Modes()), nil
	}
	if strings.EqualFold(command.Args, "next") {
		command.Args = string(c.Policy.Mode().Next())
	}
	mode, err := project.Mode.Normalise(command.Args)
	if err != nil {
		return rind.Event{}, err
	}
	answer := notice("The mode is now %s, until rind ends.", mode)
	switch {
	case command.Name == "mode":
		// Nothing is saved.
	case c.Settings.Current().Project.FilePath() == "":
		// The user's own file would make it the mode of every folder, untrusted ones too.
		answer = notice("The mode is now %s, until rind ends. To keep it for this folder, make it a project with `rind init`.", mode)
	default:
		path, err := c.Settings.Save(project.Values{project.Mode: mode})
		if err != nil {
			return rind.Event{}, err
		}
		answer = notice("The mode is now %s (saved in %s).", mode, path)
	}
	return answer, c.Policy.SetMode(policy.Mode(mode))
}

// PlanOffer is the question that ends a turn in plan mode.
func PlanOffer() rind.Event {
	return offer(rind.UserCommand{Name: "proceed"}, "Carry the plan out?", "", false, []control.Choice{
		{Value: string(policy.Workspace), Label: "Yes", Detail: "in workspace mode: edits and sandboxed commands run unasked"},
		{Value: string(policy.Strict), Label: "Yes, step by step", Detail: "in strict mode: ask before every edit and command"},
		{Value: keepPlanning, Label: "Not yet", Detail: "go on planning"},
	})
}

// proceed leaves plan mode, and tells the model to begin, as a message of the user's.
func (c Commands) proceed(run *rind.Run, command rind.UserCommand) (rind.Event, error) {
	mode := policy.Mode(strings.ToLower(command.Args))
	switch {
	case c.Policy.Mode() != policy.Plan || len(c.Conversation.Turns()) == 0:
		return rind.Event{}, errors.New("there is no plan to carry out; /mode plan starts one")
	case mode == keepPlanning:
		return notice("Still planning. /proceed carries the plan out."), nil
	case mode != policy.Workspace && mode != policy.Strict:
		return PlanOffer(), nil
	}
	if err := c.Policy.SetMode(mode); err != nil {
		return rind.Event{}, err
	}
	message := rind.UserText{Content: "Carry out the plan."}.Event()
	message.Meta.Role = "user"
	return rind.Event{}, run.Emit(message)
}

func (c Commands) allowed(typed string) (rind.Event, error) {
	saved := c.Policy.Saved()
	switch {
	case strings.EqualFold(typed, "forget"):
		return notice("Nothing is saved for this project now. A conversation keeps what it was itself allowed."), c.Policy.ForgetSaved()
	case typed != "":
		return rind.Event{}, errors.New("/allowed lists what is saved for this project, and /allowed forget withdraws it")
	case len(saved) == 0:
		return notice("Nothing is saved for this project."), nil
	}
	return notice("Always allowed in this project (/allowed forget withdraws these):\n%s", strings.Join(saved, "\n")), nil
}
