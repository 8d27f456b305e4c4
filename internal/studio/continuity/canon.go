package continuity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/tools/ondemand"
)

func (s Studio) canonTools() []agent.Tool {
	return []agent.Tool{
		planned("activate_space", "Found a draft on a decision. Asks the user.", s.activate),
		planned("record_decision", "Add a rule; supersedes is the id it replaces. Asks the user. Image prompts get it "+
			"unless scope is writing, caption, voice, story or schedule; a character's or reference's only with them.", s.decide),
		ondemand.Mark(planned("promote_memory_item", "Make it a decision. Asks the user.", s.promote)),
		planned("edit_canon", "Set a section (Voice, Visual Style…) or all of canon. Asks the user.", s.editCanon),
	}
}

// decisionAction shows a person all of a decision, and the one it replaces.
func (s Studio) decisionAction(id, verb string, d space.Decision) (agent.Action, error) {
	_, err := s.spaces.Get(id)
	old := space.Decision{}
	if err == nil && d.Supersedes != "" {
		old, err = s.spaces.Decision(id, d.Supersedes)
		d.Scope = cmp.Or(d.Scope, old.Scope)
		d.Target = cmp.Or(d.Target, old.Target)
		d.Weight = cmp.Or(d.Weight, old.Weight)
	}
	name := id + "/decisions"
	return agent.Action{
		Effect:  policy.Canon,
		Summary: fmt.Sprintf("%s %s: %s", verb, id, words.Line(d.Decision)),
		Diff:    unidiff.Make(name, name, showDecision(old), showDecision(d)).Text,
		Instead: s.propose(id, space.MemoryItem{Scope: d.Scope, Target: d.Target, Content: d.Decision, Supersedes: d.Supersedes}),
	}, errors.Join(err, d.Check())
}

// showDecision leaves out the usual weight, which would tell a person nothing.
func showDecision(d space.Decision) string {
	weight := ""
	if cmp.Or(d.Weight, 1) != 1 {
		weight = fmt.Sprint(d.Weight)
	}
	return labelled("decision", d.Decision, "reason", d.Reason, "scope", d.Scope, "target", d.Target, "weight", weight)
}

// labelled writes a line for each label that is followed by a value.
func labelled(pairs ...string) string {
	var out strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			out.WriteString(pair[0] + ": " + pair[1] + "\n")
		}
	}
	return out.String()
}

// propose keeps what no one could confirm as a provisional memory item, once.
func (s Studio) propose(id string, item space.MemoryItem) func(context.Context) (agent.Result, error) {
	return func(context.Context) (agent.Result, error) {
		known, err := s.spaces.Memory(id)
		item.Kind, item.Source = "open_question", "model"
		if at := slices.IndexFunc(known, func(m space.MemoryItem) bool { return m.Open() && m.Content == item.Content }); at >= 0 {
			item = known[at]
		} else if err == nil {
			item, err = s.spaces.Remember(id, item)
		}
		return reply(struct {
			Kept space.MemoryItem `json:"kept_as_memory_item"`
		}{item}, err, "kept as the provisional memory item "+item.ID)
	}
}

func (s Studio) activate(args struct {
	SpaceID  string  `json:"space_id"`
	Decision string  `json:"decision"`
	Reason   string  `json:"reason,omitempty"`
	Weight   float64 `json:"weight,omitempty"`
}) (agent.Action, error) {
	d := space.Decision{Target: space.Founding, Decision: args.Decision, Reason: args.Reason, Weight: args.Weight}
	action, err := s.decisionAction(args.SpaceID, "Activate", d)
	action.Do = func(context.Context) (agent.Result, error) {
		active, founding, err := s.spaces.Activate(args.SpaceID, d)
		if err == nil && s.InUse != nil {
			err = s.InUse.Use(active.ID)
		}
		return reply(struct {
			ID       string         `json:"id"`
			Name     string         `json:"name"`
			Status   string         `json:"status"`
			Decision space.Decision `json:"decision"`
		}{active.ID, active.Name, active.Status, founding}, err, "Activated space "+active.ID)
	}
	return action, err
}

func (s Studio) decide(args struct {
	SpaceID    string  `json:"space_id"`
	Decision   string  `json:"decision"`
	Scope      string  `json:"scope,omitempty"`
	Target     string  `json:"target,omitempty"`
	Reason     string  `json:"reason,omitempty"`
	Weight     float64 `json:"weight,omitempty"`
	Supersedes string  `json:"supersedes,omitempty"`
}) (agent.Action, error) {
	d := space.Decision{
		Scope:      args.Scope,
		Target:     args.Target,
		Decision:   args.Decision,
		Reason:     args.Reason,
		Weight:     args.Weight,
		Supersedes: args.Supersedes,
	}
	action, err := s.decisionAction(args.SpaceID, "Decide for", d)
	action.Do = func(context.Context) (agent.Result, error) {
		made, err := s.spaces.Decide(args.SpaceID, d)
		return reply(made, err, "Recorded decision "+made.ID)
	}
	return action, err
}

func (s Studio) promote(args struct {
	SpaceID  string `json:"space_id"`
	ItemID   string `json:"item_id"`
	Decision string `json:"decision"`
	Reason   string `json:"reason,omitempty"`
	Target   string `json:"target,omitempty"`
}) (agent.Action, error) {
	asked := space.Decision{Target: args.Target, Decision: args.Decision, Reason: args.Reason}
	d, err := s.spaces.Promotion(args.SpaceID, args.ItemID, asked)
	if err != nil {
		return agent.Action{}, err
	}
	action, err := s.decisionAction(args.SpaceID, "Promote "+args.ItemID+" in", d)
	action.Instead = s.propose(args.SpaceID, space.MemoryItem{
		Target:     cmp.Or(args.Target, d.About),
		Content:    d.Decision,
		Supersedes: d.Supersedes,
	})
	action.Do = func(context.Context) (agent.Result, error) {
		made, err := s.spaces.Promote(args.SpaceID, args.ItemID, asked)
		return reply(made, err, "Recorded decision "+made.ID)
	}
	return action, err
}

type editArgs struct {
	SpaceID string `json:"space_id"`
	Content string `json:"content"`
	Section string `json:"section,omitempty"`
	Append  bool   `json:"append,omitempty"`
}

func (a editArgs) revision() space.Revision {
	return space.Revision{Section: a.Section, Text: a.Content, Append: a.Append}
}

// edit changes a document, and returns it as it then is.
func (s Studio) edit(id string, doc space.Document, change func(string) (string, error)) (agent.Result, error) {
	var text string
	err := s.spaces.Edit(id, doc, func(old string) (_ string, err error) {
		text, err = change(old)
		return text, err
	})
	return reply(map[string]string{"space_id": id, string(doc): text}, err, fmt.Sprintf("Updated the %s of %s", doc, id))
}

func (s Studio) editCanon(args editArgs) (agent.Action, error) {
	before, err := s.spaces.Read(args.SpaceID, space.Canon)
	if err != nil {
		return agent.Action{}, err
	}
	after, err := args.revision().Apply(before)
	if err == nil && after == before {
		err = errors.New("canon already says that; nothing needs changing")
	}
	name := args.SpaceID + "/canon.md"
	return agent.Action{
		Effect:  policy.Canon,
		Summary: "Edit the canon of " + args.SpaceID,
		Diff:    unidiff.Make(name, name, before, after).Text,
		Instead: s.propose(args.SpaceID, space.MemoryItem{Scope: "canon", Target: args.Section, Content: args.Content}),
		Do: func(context.Context) (agent.Result, error) {
			return s.edit(args.SpaceID, space.Canon, func(now string) (string, error) {
				if now != before {
					return "", errors.New("canon has changed since this edit was planned; read it, and edit again")
				}
				return after, nil
			})
		},
	}, err
}
