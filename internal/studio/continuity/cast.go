package continuity

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/library"
)

func (s Studio) castTools() []agent.Tool {
	return []agent.Tool{
		agent.NewPlannedTool("save_character",
			"Add or update. identity: fixed traits, no clothes. portrait: a path. look: names outfit and portrait. voice: if told.",
			s.saveCharacter),
		planned("save_reference", "Save a place or prop. image: a path.", s.saveReference),
	}
}

// stated is nil for an empty text, which models send for what they mean to leave alone.
func stated(text string) *string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return &text
}

func (s Studio) saveCharacter(ctx context.Context, _ *agent.Call, args struct {
	Slug        string   `json:"slug"`
	Name        string   `json:"name,omitempty"`
	Description string   `json:"description,omitempty"`
	Identity    string   `json:"identity,omitempty"`
	Outfit      string   `json:"outfit,omitempty"`
	Style       string   `json:"style,omitempty"`
	Avoid       string   `json:"avoid,omitempty"`
	Portrait    string   `json:"portrait,omitempty"`
	Look        string   `json:"look,omitempty"`
	Voice       string   `json:"voice,omitempty"`
	Aliases     []string `json:"aliases,omitempty"`
}) (agent.Action, error) {
	change := library.Change{
		Name: stated(args.Name), Description: stated(args.Description), Identity: stated(args.Identity), Outfit: stated(args.Outfit),
		Style: stated(args.Style), Avoid: stated(args.Avoid), Look: strings.TrimSpace(args.Look), Aliases: args.Aliases,
		Voice: stated(args.Voice),
	}
	if err := s.checkVoice(ctx, change.Voice); err != nil {
		return agent.Action{}, err
	}
	action, err := s.saveItem(library.Character, args.Slug, args.Portrait, change)
	action.Do = s.rememberingVoice(change.Voice, action.Do)
	action.Instead = s.rememberingVoice(change.Voice, action.Instead)
	return action, err
}

func (s Studio) saveReference(args struct {
	Slug        string `json:"slug"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Image       string `json:"image,omitempty"`
}) (agent.Action, error) {
	change := library.Change{Name: stated(args.Name), Description: stated(args.Description)}
	return s.saveItem(library.Reference, args.Slug, args.Image, change)
}

// saveItem plans a change, which needs consent if it replaces anything or reads a picture outside the project.
func (s Studio) saveItem(kind library.Kind, slug, picture string, change library.Change) (agent.Action, error) {
	if picture != "" {
		change.Images = []string{s.locate(picture)}
	}
	plan, err := s.library.Plan(kind, slug, change)
	if err != nil {
		return agent.Action{}, err
	}
	verb, done := "Add", "Added"
	if plan.Exists {
		verb, done = "Update", "Updated"
	}
	action := agent.Action{
		Effect:  policy.Read,
		Paths:   slices.DeleteFunc(slices.Clone(change.Images), s.drawnOutside),
		Summary: fmt.Sprintf("%s the %s %s", verb, kind, slug),
		Do: func(context.Context) (agent.Result, error) {
			it, err := s.library.Apply(kind, slug, plan.Whole, plan.Replaces)
			return reply(s.shortDetail(it), err, fmt.Sprintf("%s %s %s", done, kind, slug))
		},
	}
	if len(plan.Replaces) == 0 {
		return action, nil
	}
	if slices.ContainsFunc(action.Paths, s.outside) { // reading it wasn't allowed either
		plan.Harmless.Images = nil
	}
	fields, diff := s.showReplacements(fmt.Sprintf("%ss/%s", kind, slug), plan.Replaces)
	action.Effect = policy.Canon
	action.Summary = fmt.Sprintf("Change the %s of the %s %s", fields, kind, slug)
	action.Diff = diff
	// With the item among the paths, consent to read a file doesn't count as consent to change the item.
	action.Paths = append(action.Paths, filepath.Join(s.library.Folder(kind), slug))
	action.Instead = func(context.Context) (agent.Result, error) {
		it, err := s.library.Apply(kind, slug, plan.Harmless, nil)
		return reply(struct {
			NotChanged string     `json:"not_changed"`
			Now        ItemDetail `json:"now"`
		}{fields, s.shortDetail(it)}, err, fmt.Sprintf("kept the %s of %s", fields, slug))
	}
	return action, nil
}

// locate returns the file that a model's path means, which may start at the home folder.
func (s Studio) locate(path string) string {
	rest, fromHome := strings.CutPrefix(path, "~/")
	home, err := os.UserHomeDir()
	if fromHome && err == nil {
		return filepath.Join(home, rest)
	}
	return s.library.Abs(path)
}

// showReplacements returns the names of the fields that change, and a diff of them.
func (s Studio) showReplacements(name string, replaces []library.Replacement) (fields, diff string) {
	var names, before, after []string
	for _, r := range replaces {
		if r.Picture {
			r.Old, _ = s.library.Rel(r.Old)
			r.New, _ = s.library.Rel(r.New)
		}
		names = append(names, r.Field)
		before = append(before, r.Field, r.Old)
		after = append(after, r.Field, r.New)
	}
	return strings.Join(names, ", "), unidiff.Make(name, name, labelled(before...), labelled(after...)).Text
}

// drawnOutside reports whether path is in a session that is kept in the user's folder, as they are outside a project.
func (s Studio) drawnOutside(path string) bool {
	if s.Sessions == "" || !s.outside(path) {
		return false
	}
	sessions, err := filepath.EvalSymlinks(s.Sessions)
	if err != nil {
		return false
	}
	target, err := filepath.EvalSymlinks(path)
	return err == nil && disk.Within(sessions, target)
}
