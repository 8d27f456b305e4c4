package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/space"
)

// The tools whose arguments a row has to understand. Any other names an episode by episode_id.
const (
	writeTool  = "write_storyboard"
	createTool = "create_episode"
	updateTool = "update_episode"
	exportTool = "export_episode"
)

type tryKey struct{}

// Steer makes the studio's tools keep a batch's row to its own episode, whatever
// id the model picks. Outside a batch they are unchanged.
func Steer(tools []agent.Tool) []agent.Tool {
	steered := slices.Clone(tools)
	for i, tool := range tools {
		steered[i].Plan = func(ctx context.Context, call *agent.Call) (agent.Action, error) {
			t, inBatch := ctx.Value(tryKey{}).(*try)
			if !inBatch {
				return tool.Plan(ctx, call)
			}
			return t.plan(ctx, tool, call)
		}
	}
	return steered
}

// arguments are a call's members, or a shot's.
type arguments map[string]json.RawMessage

func (a arguments) text(name string) string { return cell(a[name]) }

func (a arguments) set(name string, value any) {
	a[name], _ = json.Marshal(value) // only texts and what was read as JSON
}

func (t *try) plan(ctx context.Context, tool agent.Tool, call *agent.Call) (agent.Action, error) {
	var args arguments
	if json.Unmarshal(call.Arguments, &args) != nil || args == nil {
		return tool.Plan(ctx, call) // the tool says what is wrong
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	own, err := t.redirect(tool.Name, args)
	if err != nil {
		return agent.Action{}, err
	}
	if !own {
		return tool.Plan(ctx, call)
	}
	var note string
	switch {
	case tool.Name == createTool && t.claims.exists(t.own):
		return t.showEpisode(), nil
	case tool.Name == writeTool:
		note = keepPaidShots(args, t.paidShots())
	}
	steered := *call
	steered.Arguments, _ = json.Marshal(args) // it was read as JSON
	action, err := tool.Plan(ctx, &steered)
	if err != nil {
		return action, err
	}
	do := action.Do
	action.Do = func(ctx context.Context) (agent.Result, error) {
		steered.Verdict = call.Verdict
		result, err := do(ctx)
		result.Content += note
		if tool.Name == exportTool && err == nil {
			t.exportAs(post.Options{Size: args.text("size"), Layout: args.text("layout"), Video: args.text("video") == "true"})
		}
		return result, err
	}
	return action, nil
}

// redirect points a call at the row's episode if it means that one, and reports whether it does.
func (t *try) redirect(tool string, args arguments) (bool, error) {
	field := "episode_id"
	if tool == createTool || tool == updateTool {
		field = "id"
	}
	starts := tool == createTool || tool == writeTool
	if !starts && args.text(field) == "" {
		return false, nil
	}
	// A call that leaves the space out means the one in use.
	in, err := t.spaces().Called(cmp.Or(args.text("space_id"), t.own.Space, t.namedSpace(), t.spaces().InUse("")))
	if err != nil && starts {
		return false, fmt.Errorf("space_id: %w", err)
	} else if err != nil {
		return false, nil //nolint:nilerr // the tool knows which space is in use, and reports one that is unknown
	}
	named := place{in.ID, args.text(field)}
	if starts {
		t.aliases = append(t.aliases, named)
		if err := t.settle(named, args.text("topic")); err != nil {
			return false, err
		}
	}
	meant := named == t.own || slices.Contains(t.aliases, named) || !t.claims.exists(named)
	if t.own == (place{}) || !meant {
		return false, nil
	}
	args.set("space_id", t.own.Space)
	args.set(field, t.own.Episode)
	return true, nil
}

// settle gives the row an episode, unless it has made one. It runs while a call is
// planned, and changes only the claim, so that no other row can plan the same id.
func (t *try) settle(wanted place, topic string) (err error) {
	if t.claims.exists(t.own) {
		return nil
	}
	if !slug.Valid(wanted.Episode) {
		wanted.Episode = slug.From(cmp.Or(wanted.Episode, topic, t.row.Intent))
	}
	t.own, err = t.claims.take(t.row, wanted)
	return err
}

// showEpisode answers a call to add an episode when the row has one.
func (t *try) showEpisode() agent.Action {
	own := t.own
	summary := "Go on with the episode " + own.Episode
	return agent.Action{Summary: summary, Do: func(context.Context) (agent.Result, error) {
		episode, err := t.spaces().Episode(own.Space, own.Episode)
		if err != nil {
			return agent.Result{}, err
		}
		return agent.JSON(struct {
			space.Episode
			Note string `json:"note"`
		}{episode, "This row's episode exists already. Go on with it."}, summary)
	}}
}
