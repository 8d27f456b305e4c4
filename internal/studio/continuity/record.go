package continuity

import (
	"cmp"
	"context"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/ondemand"
)

// CreateSpace returns create_space, which is offered even in a project with no studio content.
func (s Studio) CreateSpace() agent.Tool {
	return takingCastList(harmless("create_space", "Start a draft series.", s.createSpace))
}

func (s Studio) recordTools() []agent.Tool {
	return []agent.Tool{
		harmless("record_feedback", "Note how work was received.", s.recordFeedback),
		ondemand.Mark(harmless("record_memory_item", "Note something unconfirmed.", s.remember)),
		ondemand.Mark(harmless("record_compaction", "Save a summary.", s.compact)),
		ondemand.Mark(harmless("edit_plan", "Set the plan or a section.", func(a editArgs) (agent.Result, error) {
			return s.edit(a.SpaceID, space.Plan, a.revision().Apply)
		})),
		ondemand.Mark(harmless("create_episode", "Add an episode.", s.createEpisode)),
		ondemand.Mark(planned("update_episode", "Change an episode: shots replace, outputs (paths) add.", s.updateEpisode)),
	}
}

func (s Studio) createSpace(args struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Platform    string   `json:"platform,omitempty"`
	Audience    string   `json:"audience,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Assumptions string   `json:"assumptions,omitempty"`
	Size        string   `json:"size,omitempty"`
	Layout      string   `json:"layout,omitempty"`
	Language    string   `json:"language,omitempty"`
	Cast        string   `json:"cast,omitempty"`
}) (agent.Result, error) {
	draft := space.Space{
		ID: args.ID, Name: args.Name, Platform: args.Platform, Audience: args.Audience, Description: args.Description, Tags: args.Tags,
	}
	format := FormatChange{Size: given(args.Size), Layout: given(args.Layout), Language: given(args.Language), Cast: givenCast(args.Cast)}
	if err := s.applyFormat(format, &draft.Format); err != nil {
		return agent.Result{}, err
	}
	made, err := s.spaces.Create(draft, args.Assumptions)
	return reply(struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		Status      string `json:"status"`
		Description string `json:"description"`
		Dir         string `json:"dir"`
		NextAction  string `json:"next_action"`
	}{
		made.ID, made.Name, made.Status, made.Description, s.spaces.Folder(made.ID),
		"Settle the direction with the user, then call activate_space. A draft takes no episodes.",
	}, err, "Created space "+made.ID)
}

func (s Studio) recordFeedback(args struct {
	SpaceID        string `json:"space_id"`
	Signal         string `json:"signal"`
	EpisodeID      string `json:"episode_id,omitempty"`
	Source         string `json:"source,omitempty"`
	Evidence       string `json:"evidence,omitempty"`
	Recommendation string `json:"recommendation,omitempty"`
}) (agent.Result, error) {
	made, err := s.spaces.AddFeedback(args.SpaceID, space.Feedback{
		Signal: args.Signal, EpisodeID: args.EpisodeID, Source: args.Source, Evidence: args.Evidence, Recommendation: args.Recommendation,
	})
	return reply(made, err, "Recorded feedback "+made.ID)
}

func (s Studio) remember(args struct {
	SpaceID string  `json:"space_id"`
	Content string  `json:"content"`
	ID      string  `json:"id,omitempty"`
	Kind    string  `json:"kind,omitempty" enum:"observation,pattern,preference,risk,open_question"`
	Scope   string  `json:"scope,omitempty"`
	Target  string  `json:"target,omitempty"`
	Source  string  `json:"source,omitempty"`
	Weight  float64 `json:"weight,omitempty"`
	Status  string  `json:"status,omitempty"`
}) (agent.Result, error) {
	// Any other status would claim a consent that no one gave.
	if !strings.EqualFold(args.Status, space.Rejected) {
		args.Status = space.Provisional
	}
	made, err := s.spaces.Remember(args.SpaceID, space.MemoryItem{
		ID: args.ID, Kind: args.Kind, Scope: args.Scope, Target: args.Target, Content: args.Content,
		Source: cmp.Or(args.Source, "model"), Weight: args.Weight, Status: args.Status,
	})
	return reply(made, err, "Recorded memory item "+made.ID)
}

func (s Studio) compact(args struct {
	SpaceID string `json:"space_id"`
	Summary string `json:"summary"`
	Scope   string `json:"scope,omitempty"`
}) (agent.Result, error) {
	made, err := s.spaces.AddCompaction(args.SpaceID, space.Compaction{Summary: args.Summary, Scope: args.Scope})
	return reply(made, err, "Recorded compaction "+made.ID)
}

func (s Studio) createEpisode(args struct {
	SpaceID string   `json:"space_id"`
	Topic   string   `json:"topic"`
	ID      string   `json:"id,omitempty"`
	Title   string   `json:"title,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Status  string   `json:"status,omitempty"`
	Brief   string   `json:"brief,omitempty"`
	Shots   []string `json:"shots,omitempty"`
}) (agent.Result, error) {
	made, err := s.spaces.AddEpisode(args.SpaceID, space.Episode{
		ID: args.ID, Title: args.Title, Summary: args.Summary, Topic: args.Topic, Status: args.Status, Brief: args.Brief, Shots: args.Shots,
	})
	return reply(made, err, "Created episode "+made.ID)
}

func (s Studio) updateEpisode(args struct {
	SpaceID string   `json:"space_id"`
	ID      string   `json:"id"`
	Title   string   `json:"title,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Status  string   `json:"status,omitempty"`
	Brief   string   `json:"brief,omitempty"`
	Shots   []string `json:"shots,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
}) (agent.Action, error) {
	_, err := s.spaces.Episode(args.SpaceID, args.ID)
	change := space.Episode{
		ID: args.ID, Title: args.Title, Summary: args.Summary, Status: args.Status, Brief: args.Brief, Outputs: s.absolute(args.Outputs),
	}
	if len(args.Shots) > 0 { // some models send every list, empty when they mean nothing by it
		change.Shots = args.Shots
	}
	return agent.Action{
		Effect:  policy.Read,
		Paths:   change.Outputs,
		Summary: strings.TrimSuffix("Update the episode "+args.ID+" with "+strings.Join(args.Outputs, ", "), " with "),
		Do: func(context.Context) (agent.Result, error) {
			updated, err := s.spaces.UpdateEpisode(args.SpaceID, change)
			return reply(updated, err, "Updated episode "+updated.ID)
		},
	}, err
}

func (s Studio) absolute(paths []string) []string {
	var all []string
	for _, path := range paths {
		all = append(all, s.spaces.Abs(path))
	}
	return all
}
