package continuity

import (
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/words"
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
	plan := workflow{Intent: args.Intent, Mode: "new_space", NeedsConfirmation: true, Steps: []step{
		{"draft", "Make a draft space, unless this is a one-off", "create_space", "guesses go in its assumptions, not in canon"}, confirm,
	}}
	found, reason := s.spaceFor(args.Intent, matches)
	switch {
	case found.ID == "":
		plan.Reason = reason
	case found.Status == space.Draft:
		plan.SpaceID = found.ID
		plan.Mode = "confirm_space"
		plan.Reason = "the matching space is still a draft"
		plan.Steps = []step{load, confirm}
	default:
		plan.SpaceID = found.ID
		plan.Mode = "continue_space"
		plan.Reason = reason
		plan.NeedsConfirmation = false
		plan.Steps = []step{
			load,
			{"storyboard", "Write every shot with its lines, and the caption and summary", "write_storyboard",
				"it makes the episode and draws"},
			{"fix", "Change a shot, only if it came out wrong", "edit_shot", "the other shots are kept"},
			{"export", "Export the episode", "export_episode", "it writes the post"},
		}
	}
	return reply(plan, err, plan.Reason)
}

// spaceFor returns the space that an intent continues, or the zero one, and why.
func (s Studio) spaceFor(intent string, matches []space.Match) (space.Space, string) {
	at := slices.IndexFunc(matches, func(m space.Match) bool { return m.Close })
	named := at >= 0 && matches[at].Named
	if !named && mentions(words.Split(intent), newSeriesPhrases) {
		return space.Space{}, "the intent asks for a new series"
	}
	inUse := s.spaces.InUse("")
	if s.InUse != nil {
		inUse = s.InUse.ID()
	}
	current, err := s.spaces.Get(inUse)
	if err == nil && !named {
		return current, "this space is in use"
	}
	if at >= 0 {
		return matches[at].Space, "an active space matches the intent"
	}
	all, _ := s.spaces.List() // Find has reported what is wrong
	if len(all) == 1 {
		return all[0], "this is the project's only space"
	}
	return space.Space{}, "no space matches the intent"
}
