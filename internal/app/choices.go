package app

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
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/skill"
)

const off = "off"

// offer returns a picker whose answer is the command again, with an argument.
func offer(c rind.UserCommand, title, current string, custom bool, options []control.Choice) rind.Event {
	if current != "" && !slices.ContainsFunc(options, func(o control.Choice) bool { return o.Value == current }) {
		options = append([]control.Choice{{Value: current}}, options...)
	}
	for i := range options {
		options[i].Current = options[i].Value == current
	}
	return rind.Event{Type: control.TypeChoices, Data: control.Choices{Command: c.Name, Title: title, Options: options, Custom: custom}}
}

func turnsOff(arg string) bool {
	return slices.Contains([]string{off, "none", "clear"}, strings.ToLower(arg))
}

func (a *App) chooseModel(ctx context.Context, c rind.UserCommand, providerKey, modelKey project.Key) (rind.Event, error) {
	s := a.setup.Load()
	p, image := s.project, modelKey == project.ImageModel
	var ref project.ModelRef
	var err error
	switch {
	case a.options.Demo != nil:
		return notice("The demo's models are scripted. To use a real one, leave with /exit and run `rind`."), nil
	case c.Args == "" && image:
		options := append(presets(p, true), control.Choice{Value: "none", Detail: "no image model"})
		return offer(c, "Image model", cmp.Or(p.ImageModel().String(), "none"), true, options), nil
	case c.Args == "":
		return offer(c, "Text model", p.TextModel().String(), true, append(served(ctx, p), presets(p, false)...)), nil
	case image && turnsOff(c.Args):
		ref.Model = "none"
	case image:
		ref = p.ParseImageModel(c.Args)
		_, _, err = provider.Image(p, ref, a.options.ImageBaseURL)
	default:
		ref = p.ParseModel(c.Args)
		_, err = s.text(ref)
	}
	if err != nil {
		return rind.Event{}, err
	}
	path, err := a.save(project.Values{providerKey: ref.Provider, modelKey: ref.Model})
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

// save stores settings in project.json, or config.json outside a project, and
// puts them in force over any flag. It returns the file's name.
func (a *App) save(values project.Values) (string, error) {
	p := a.setup.Load().project
	path := cmp.Or(p.FilePath(), p.ConfigPath())
	if err := p.SetIn(path, values); err != nil {
		return "", err
	}
	p, err := p.With(values)
	if err != nil {
		return "", err
	}
	a.setup.Store(a.newSetup(p))
	return p.Short(path), nil
}

func (a *App) chooseMode(c rind.UserCommand) (rind.Event, error) {
	if c.Args == "" {
		return offer(c, "What may run unasked", string(a.policy.Mode()), false, control.Modes()), nil
	}
	mode, err := project.Mode.Normalise(c.Args)
	if err != nil {
		return rind.Event{}, err
	}
	path, err := a.save(project.Values{project.Mode: mode})
	if err != nil {
		return rind.Event{}, err
	}
	return notice("The mode is now %s (saved in %s).", mode, path), a.policy.SetMode(policy.Mode(mode))
}

func (t *thread) chooseSkill(ctx context.Context, c rind.UserCommand) (rind.Event, error) {
	skills := t.tools().skills
	picked, answer := c.Args, notice("The next message will use the skill %s.", c.Args)
	switch {
	case c.Args == "":
		list, problems := skills.List(ctx)
		for _, problem := range problems {
			t.app.warn(problem.Error())
		}
		var options []control.Choice
		for _, info := range list {
			options = append(options, control.Choice{Value: info.Name, Detail: info.Description})
		}
		return offer(c, "Skill for the next message", t.app.Status(t.name).Skill, false, append(options, control.Choice{Value: off, Detail: "no skill"})), nil
	case turnsOff(c.Args):
		picked, answer = "", notice("No skill is picked.")
	default:
		// Trying it on a set of its own leaves the conversation's skill alone.
		trial := &skill.Set{Project: skills.Project, Profile: skills.Profile, ImageModel: skills.ImageModel, Environ: skills.Environ}
		if _, err := trial.Begin(ctx, c.Args, ""); err != nil {
			return rind.Event{}, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.skill = picked
	return answer, nil
}

func (t *thread) chooseSpace(c rind.UserCommand) (rind.Event, error) {
	store := t.app.spaces()
	switch {
	case c.Args == "":
		spaces, err := store.List()
		if err != nil || len(spaces) == 0 {
			return notice("There are no spaces yet. Ask for a new series, or run `rind space create`."), err
		}
		var options []control.Choice
		for _, s := range spaces {
			options = append(options, control.Choice{Value: s.ID, Detail: fmt.Sprintf("%s (%s)", s.Name, s.Status)})
		}
		return offer(c, "Space to work in", t.read().Space, false, append(options, control.Choice{Value: off, Detail: "no space"})), nil
	case turnsOff(c.Args):
		return notice("Not working in a space."), t.write(func(n *notes) { n.Space = "" })
	}
	s, err := store.Called(c.Args)
	if err != nil {
		return rind.Event{}, err
	}
	return notice("Working in %s (%s).", s.Name, s.ID), t.write(func(n *notes) { n.Space = s.ID })
}
