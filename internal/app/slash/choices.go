package slash

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/comfy/workflow"
	"github.com/rind/rind/internal/studio/space"
)

const off = "off"

// offer returns a picker whose answer is the command again, with an argument.
func offer(command rind.UserCommand, title, current string, custom bool, options []control.Choice) rind.Event {
	if current != "" && !slices.ContainsFunc(options, func(o control.Choice) bool { return o.Value == current }) {
		options = append([]control.Choice{{Value: current}}, options...)
	}
	for i := range options {
		options[i].Current = options[i].Value == current
	}
	choices := control.Choices{Command: command.Name, Title: title, Options: options, Custom: custom}
	return rind.Event{Type: control.TypeChoices, Data: choices}
}

func turnsOff(arg string) bool {
	return slices.Contains([]string{off, "none", "clear"}, strings.ToLower(arg))
}

func (c Commands) chooseModel(ctx context.Context, command rind.UserCommand, providerKey, modelKey project.Key) (rind.Event, error) {
	s := c.Settings.Current()
	p, image := s.Project, modelKey == project.ImageModel
	var ref project.ModelRef
	var err error
	switch {
	case c.Settings.Demo != nil:
		return notice("The demo's models are scripted. To use a real one, leave with /exit and run `rind`."), nil
	case command.Args == "" && image:
		options := slices.Concat(presets(p, true), workflows(p), []control.Choice{{Value: "none", Detail: "no image model"}})
		return offer(command, "Image model", cmp.Or(p.ImageModel().String(), "none"), true, options), nil
	case command.Args == "":
		return offer(command, "Text model", p.TextModel().String(), true, append(served(ctx, p), presets(p, false)...)), nil
	case image && turnsOff(command.Args):
		ref.Model = "none"
	case image:
		ref = p.ParseImageModel(command.Args)
		_, _, err = provider.Image(p, ref, c.Settings.ImageBaseURL)
	default:
		ref = p.ParseModel(command.Args)
		_, err = s.Text(ref)
	}
	if err != nil {
		return rind.Event{}, err
	}
	path, err := c.Settings.Save(project.Values{providerKey: ref.Provider, modelKey: ref.Model})
	return notice("Now using %s (saved in %s).", strings.TrimPrefix(ref.String(), ":"), path), err
}

// presets lists the catalog's models for the providers that have a key.
func presets(p *project.Project, image bool) []control.Choice {
	var options []control.Choice
	for _, preset := range catalog.Providers() {
		models := preset.TextModels
		if image {
			models = preset.ImageModels
		}
		for _, model := range models {
			if p.Account(preset.Name).Key != "" {
				options = append(options, control.Choice{Value: preset.Name + ":" + model, Detail: preset.Label})
			}
		}
	}
	return options
}

func workflows(p *project.Project) (options []control.Choice) {
	for _, entry := range workflow.Open(p).List() {
		options = append(options, control.Choice{Value: catalog.ComfyUI + ":" + entry.Name, Detail: "your ComfyUI workflow"})
	}
	return options
}

// served lists the models of the current provider, if it has no presets to offer.
func served(ctx context.Context, p *project.Project) (options []control.Choice) {
	name := p.TextModel().Provider
	if name == "" || len(catalog.Named(name).TextModels) > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	models, _ := provider.Models(ctx, p.Account(name)) // a name can still be typed
	for _, model := range models {
		options = append(options, control.Choice{Value: name + ":" + model})
	}
	return options
}

func (c Commands) chooseSkill(ctx context.Context, command rind.UserCommand) (rind.Event, error) {
	skills := c.Skills
	picked, answer := command.Args, notice("The next message will use the skill %s.", command.Args)
	switch {
	case command.Args == "":
		list, problems := skills.List(ctx)
		for _, problem := range problems {
			c.Conversation.Warn(problem.Error())
		}
		var options []control.Choice
		for _, info := range list {
			options = append(options, control.Choice{Value: info.Name, Detail: info.Description})
		}
		options = append(options, control.Choice{Value: off, Detail: "no skill"})
		return offer(command, "Skill for the next message", c.Conversation.Skill(), false, options), nil
	case turnsOff(command.Args):
		picked, answer = "", notice("No skill is picked.")
	default:
		if _, _, err := skills.Prepare(ctx, command.Args, ""); err != nil {
			return rind.Event{}, err
		}
	}
	c.Conversation.PickSkill(picked)
	return answer, nil
}

func (c Commands) chooseSpace(command rind.UserCommand) (rind.Event, error) {
	store := c.Space.Spaces
	switch {
	case command.Args == "":
		spaces, err := store.List()
		if err != nil || len(spaces) == 0 {
			return notice("There are no spaces yet. Ask for a new series, or run `rind space create`."), err
		}
		var options []control.Choice
		for _, s := range spaces {
			options = append(options, control.Choice{Value: s.ID, Detail: fmt.Sprintf("%s (%s)", s.Name, s.Status)})
		}
		options = append(options, control.Choice{Value: off, Detail: "no space"})
		return offer(command, "Space to work in", c.Space.ID(), false, options), nil
	case turnsOff(command.Args):
		return notice("Not working in a space."), c.Space.Use(space.None)
	}
	s, err := store.Called(command.Args)
	if err != nil {
		return rind.Event{}, err
	}
	return notice("Working in %s (%s).", s.Name, s.ID), c.Space.Use(s.ID)
}
