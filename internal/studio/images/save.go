package images

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
)

type saveArgs struct {
	Slug      string `json:"slug"`
	ImagePath string `json:"image_path,omitempty"`
	Text      string `json:"text,omitempty"`
	Prompt    string `json:"prompt,omitempty" jsonschema:"only for what rind didn't draw"`
	SpaceID   string `json:"space_id,omitempty"`
	EpisodeID string `json:"episode_id,omitempty"`
}

type saveResult struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func (s *Studio) planSave(_ context.Context, _ *agent.Call, args saveArgs) (agent.Action, error) {
	if err := slug.Check("the slug", args.Slug); err != nil {
		return agent.Action{}, err
	}
	if (args.ImagePath == "") == (strings.TrimSpace(args.Text) == "") {
		return agent.Action{}, errors.New("give either image_path or text; save an image and its caption in two calls")
	}
	action := agent.Action{Summary: "Save the artifact " + args.Slug}
	draft := func() (artifact.Draft, error) { return s.textDraft(args) }
	if args.ImagePath != "" {
		path, err := s.resolve(args.ImagePath)
		if err != nil {
			return agent.Action{}, err
		}
		action.Effect = policy.Read
		action.Paths = s.gated(path)
		action.Summary = action.Summary + " from " + s.artifacts.Short(path)
		draft = func() (artifact.Draft, error) { return s.imageDraft(path, args) }
	}
	action.Do = func(context.Context) (agent.Result, error) {
		d, err := draft()
		if err != nil {
			return agent.Result{}, err
		}
		return s.save(d, args)
	}
	return action, nil
}

// fresh starts the record of something that has none.
func (s *Studio) fresh(model string, args saveArgs) artifact.Provenance {
	record := artifact.NewProvenance(model)
	record.Prompt = args.Prompt
	record.Session, _ = s.Session()
	return record
}

func (s *Studio) textDraft(args saveArgs) (artifact.Draft, error) {
	inUse := optional(s.TextSkill)
	record := s.fresh(optional(s.Writer), args)
	record.Skill = inUse.Name()
	return artifact.Draft{Kind: artifact.Text, Data: []byte(args.Text), Record: record}, inUse.CheckText(args.Text)
}

func (s *Studio) imageDraft(path string, args saveArgs) (artifact.Draft, error) {
	data, err := picture.ReadFile(path)
	if err != nil {
		return artifact.Draft{}, err
	}
	d := artifact.Draft{Kind: artifact.Image, Data: data}
	// A file that has changed since it was drawn is no longer what the record describes.
	if made, pool := s.artifacts.RecordOf(path); len(made.Outputs) > 0 && made.Outputs[0].SHA256 == artifact.Hash(data) {
		d.Record = made
		d.Inputs, err = pool.Load(made.Inputs)
	} else {
		d.Record = s.fresh("", args)
		_, err = picture.Decode(data)
	}
	if err != nil {
		return artifact.Draft{}, fmt.Errorf("%s: %w", s.artifacts.Short(path), err)
	}
	d.Record.Source = s.artifacts.Short(path)
	if filepath.IsAbs(d.Record.Source) {
		d.Record.Source = filepath.Base(path)
	}
	return d, nil
}

func (s *Studio) save(d artifact.Draft, args saveArgs) (agent.Result, error) {
	home := cmp.Or(args.SpaceID, d.Record.Space, optional(s.Space))
	var err error
	switch {
	case args.EpisodeID != "" && home == "":
		err = errors.New("episode_id needs space_id")
	case args.EpisodeID != "":
		_, err = s.spaces.Episode(home, args.EpisodeID)
	case args.SpaceID != "":
		_, err = s.spaces.Get(home)
	}
	if err != nil {
		return agent.Result{}, fmt.Errorf("%w. Nothing was saved", err)
	}
	d.Record.Space, d.Record.Episode = home, args.EpisodeID
	saved, err := s.artifacts.Save(args.Slug, d)
	if err != nil {
		return agent.Result{}, err
	}
	if args.EpisodeID != "" {
		if err := s.spaces.AddOutput(home, args.EpisodeID, saved.Path); err != nil {
			return agent.Result{}, fmt.Errorf("%s is saved, but was not added to the episode: %w", saved.Path, err)
		}
	}
	result, err := agent.JSON(saveResult{saved.Path, artifact.Hash(d.Data)}, "Saved "+saved.Path)
	result.Artifacts = []string{s.artifacts.File(saved)}
	return result, err
}
