package continuity

import (
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/space"
)

type workflow struct {
	Intent            string `json:"intent"`
	Mode              string `json:"mode"`
	SpaceID           string `json:"space_id,omitempty"`
	NeedsConfirmation bool   `json:"needs_confirmation"`
	Reason            string `json:"reason"`
	Steps             []step `json:"steps"`
}

type step struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	Tool   string `json:"tool,omitempty"`
	Reason string `json:"reason"`
}

func (s Studio) planWorkflow(args struct {
	Intent string `json:"intent"`
}) (agent.Result, error) {
	matches, err := s.spaces.Find(args.Intent)
	load := step{"context", "Read the space's packet, unless it is attached", "get_context_packet", "canon and decisions bind the work"}
	confirm := step{"confirm", "Propose the direction", "activate_space", "the user approves it, and only then can episodes be added"}
	plan := workflow{Intent: args.Intent, Mode: "new_space", NeedsConfirmation: true, Reason: "no space matches the intent", Steps: []step{
		{"draft", "Make a draft space, unless this is a one-off", "create_space", "guesses go in its assumptions, not in canon"}, confirm,
	}}
	if at := slices.IndexFunc(matches, func(m space.Match) bool { return m.Close }); at >= 0 {
		plan.SpaceID = matches[at].ID
		if matches[at].Status == space.Draft {
			plan.Mode = "confirm_space"
			plan.Reason = "the matching space is still a draft"
			plan.Steps = []step{load, confirm}
		} else {
			plan.Mode = "continue_space"
			plan.Reason = "an active space matches the intent"
			plan.NeedsConfirmation = false
			plan.Steps = []step{
				load,
				{"episode", "Add the episode, with its shots", "create_episode", "later episodes build on it"},
				{"draw", "Draw each shot, passing space_id and characters", "generate_image", "portraits and style are then attached"},
				{"outputs", "List the saved files", "update_episode", "they are what gets exported"},
			}
		}
	}
	return reply(plan, err, plan.Reason)
}
