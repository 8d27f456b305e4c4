package wizard

import (
	"context"
	"fmt"
	"slices"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
)

// pickText offers the presets, or what the server has if it isn't the provider's own.
func (w *Wizard) pickText(ctx context.Context, provider catalog.Provider, served []string) error {
	names := provider.TextModels
	// Azure lists all that could be deployed, not what has been.
	elsewhere := provider.BaseURL != "" && w.Project.Account(provider.Name).BaseURL != ""
	if len(served) > 0 && (len(names) == 0 || elsewhere) {
		names = servedForText(provider, served)
	}
	choices := control.Choices{Title: "Text model", Custom: true}
	usual := max(slices.Index(names, w.Project.TextModel().Model), 0)
	for i, name := range names {
		choice := control.Choice{Value: name, Current: i == usual}
		if info, _ := catalog.Lookup(provider.Name, name); info.Price != nil {
			choice.Detail = fmt.Sprintf("$%g in, $%g out a million tokens", info.Price.Input, info.Price.Output)
		}
		choices.Options = append(choices.Options, choice)
	}
	name, err := answered(w.Choose(ctx, choices))
	if err != nil {
		return err
	}
	ref := w.Project.SplitModel(name)
	if ref.Provider != provider.Name {
		ref = project.ModelRef{Provider: provider.Name, Model: name}
	}
	w.Say("✓ Text model " + ref.String())
	return w.saveModel(project.Provider, project.Model, ref)
}

// servedForText leaves out the models that are known to draw, unless those are all there is.
func servedForText(provider catalog.Provider, served []string) []string {
	names := slices.DeleteFunc(slices.Clone(served), func(name string) bool { return slices.Contains(provider.ImageModels, name) })
	if len(names) == 0 {
		return served
	}
	return names
}

// saveModel makes a model the user's default, and this project's too if one of
// its files names another.
func (w *Wizard) saveModel(providerKey, modelKey project.Key, ref project.ModelRef) error {
	values := project.Values{providerKey: ref.Provider, modelKey: ref.Model}
	if err := w.Project.SetIn(w.Project.ConfigPath(), values); err != nil {
		return err
	}
	files, err := w.Project.Reload(providerKey, modelKey)
	if err != nil {
		return err
	}
	if files.Get(modelKey).Value != ref.Model || ref.Model != "" && files.Get(providerKey).Value != ref.Provider {
		if _, err := files.Set(values); err != nil {
			return err
		}
	}
	if modelKey == project.Model {
		return w.reload(providerKey, modelKey) // the flag's model was the one that couldn't be reached
	}
	return w.reload()
}
