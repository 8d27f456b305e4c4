package images

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/storyboard"
)

type editArgs struct {
	ImagePath       string   `json:"image_path"`
	Prompt          string   `json:"prompt" jsonschema:"what to change"`
	ReferenceImages []string `json:"reference_images,omitempty"`
	Label           string   `json:"label,omitempty"`
}

func (s *Studio) planEdit(_ context.Context, call *agent.Call, args editArgs) (agent.Action, error) {
	sc, err := s.editScene(args, "", nil)
	if err != nil {
		return agent.Action{}, err
	}
	return sc.action(call, "Edit "+s.artifacts.Short(sc.attachments[0].path))
}

// editScene changes a picture with all that it was first drawn from. A space and
// a cast, where given, replace those of the picture's record.
func (s *Studio) editScene(args editArgs, spaceID string, cast []string) (*scene, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		return nil, errors.New("the prompt is empty; say what to change")
	}
	sc := &scene{Studio: s, editing: true, label: cmp.Or(args.Label, "edit"), asked: args.Prompt}
	sc.prompt = "Edit image 1. " + sentences(args.Prompt) +
		"\nKeep everything else as it is: subject, setting, light, framing and style. " +
		"The rest of this text is there to keep the picture true, and never overrides that change."
	if err := sc.attach(attachment{path: args.ImagePath, role: "the image to edit"}); err != nil {
		return nil, err
	}
	made, _ := s.artifacts.RecordOf(sc.attachments[0].path)
	sc.skill = cmp.Or(made.Skill, optional(s.ImageSkill).Name())
	sc.space = cmp.Or(spaceID, made.Space, optional(s.Space))
	sc.ratio, sc.size = made.Settings.AspectRatio, made.Settings.Size
	if _, err := s.spaces.Get(sc.space); err != nil && spaceID == "" {
		sc.space = "" // it has been removed since
	}
	if cast == nil {
		cast = sc.stillThere(library.Character, slices.Concat(made.Looks, made.Characters))
	}
	if err := cmp.Or(sc.addCast(cast, ""), sc.addNamed(args.Prompt)); err != nil {
		return nil, err
	}
	if err := sc.addReferences(sc.stillThere(library.Reference, made.References)); err != nil {
		return nil, err
	}
	return sc, cmp.Or(sc.attachAll(sc.looseInputs(made)), sc.attachAll(args.ReferenceImages), sc.addRules())
}

// stillThere leaves out the items and looks that have been removed since a picture was drawn.
func (sc *scene) stillThere(kind library.Kind, names []string) []string {
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool {
		slug, look := storyboard.SplitLook(name)
		item, err := sc.library.At(kind, slug)
		if err == nil && look != "" {
			_, err = item.Look(look)
			return err != nil
		}
		return errors.Is(err, fs.ErrNotExist)
	})
}

// looseInputs returns the reference_images of an earlier request that are still in the project.
func (sc *scene) looseInputs(made artifact.Provenance) (paths []string) {
	for _, input := range made.Inputs {
		if !input.Loose {
			continue
		}
		if _, err := sc.resolve(input.Path); err != nil || input.Outside {
			sc.notes = append(sc.notes, fmt.Sprintf("the original's reference %s is not at hand, and was not sent again", input.Path))
			continue
		}
		paths = append(paths, input.Path)
	}
	return paths
}
