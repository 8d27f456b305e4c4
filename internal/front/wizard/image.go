package wizard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/comfy/workflow"
)

const (
	noImages = "none"
	// comfyTimeout is short, since most users have no ComfyUI.
	comfyTimeout = time.Second
)

// pickImage offers what can draw already before "none", and after it what needs a key or a workflow, which it then asks for.
func (w *Wizard) pickImage(ctx context.Context, text catalog.Provider, served []string) error {
	ready, others := w.imagePresets(text, served)
	workflows, adding := w.comfyChoices(ctx)
	options := slices.Concat(ready, workflows, []control.Choice{{Value: noImages, Detail: "skip; /model-image adds one later"}}, adding, others)
	current := w.Project.ImageModel().String()
	if current != "" && !slices.ContainsFunc(options, func(c control.Choice) bool { return c.Value == current }) {
		options = slices.Insert(options, 0, control.Choice{Value: current})
	}
	options[max(slices.IndexFunc(options, func(c control.Choice) bool { return c.Value == current }), 0)].Current = true

	name, err := answered(w.Choose(ctx, control.Choices{Title: "Image model", Options: options, Custom: true}))
	if name == catalog.ComfyUI {
		name, err = w.addWorkflow(ctx)
	}
	if err != nil {
		return err
	}
	if name == noImages || name == "skip" {
		return w.saveModel(project.ImageProvider, project.ImageModel, project.ModelRef{})
	}
	ref := w.Project.SplitModel(name)
	if ref.Provider == "" {
		ref.Provider = text.Name
	}
	if p := catalog.Named(ref.Provider); p.NeedsKey && w.Project.Account(p.Name).Key == "" {
		if _, err := w.connect(ctx, p); err != nil {
			return err
		}
	}
	w.Say("✓ Image model " + ref.String())
	return w.saveModel(project.ImageProvider, project.ImageModel, ref)
}

// imagePresets returns the text provider's presets, and the first of each other's. A server
// at the user's own address may not be the provider's, so only what it lists counts as ready.
func (w *Wizard) imagePresets(text catalog.Provider, served []string) (ready, others []control.Choice) {
	elsewhere := w.Project.Account(text.Name).BaseURL != ""
	for _, p := range catalog.Providers() {
		for i, name := range p.ImageModels {
			choice := control.Choice{Value: p.Name + ":" + name}
			if _, each := catalog.ImageCost(p.Name, name); each > 0 {
				choice.Detail = fmt.Sprintf("about $%.2f an image", each)
			}
			switch {
			case p.Name == text.Name && elsewhere && !slices.Contains(served, name):
				choice.Detail = "your server doesn't list it"
				others = append(others, choice)
			case p.Name == text.Name:
				ready = append(ready, choice)
			case i == 0:
				others = append(others, choice)
			}
		}
	}
	return ready, others
}

// comfyChoices are empty unless a ComfyUI is running.
func (w *Wizard) comfyChoices(ctx context.Context) (workflows, adding []control.Choice) {
	if w.DescribeComfy == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, comfyTimeout)
	defer cancel()
	server, err := w.DescribeComfy(ctx, w.Project.Account(catalog.ComfyUI))
	if err != nil {
		return nil, nil
	}
	w.Say("✓ Found " + server)
	for _, entry := range workflow.Open(w.Project).List() {
		workflows = append(workflows, control.Choice{Value: catalog.ComfyUI + ":" + entry.Name, Detail: "your workflow, free"})
	}
	return workflows, []control.Choice{{Value: catalog.ComfyUI, Detail: "add a workflow of yours, and draw for free"}}
}

// addWorkflow adds it for every project, as the model becomes the user's default. With no file, there is no model.
func (w *Wizard) addWorkflow(ctx context.Context) (model string, err error) {
	w.Say("To save a workflow for rind, " + workflow.HowToExport)
	for {
		typed, err := w.Ask(ctx, "The workflow's file", "")
		if err != nil || typed == "" {
			return noImages, err
		}
		entry, added, err := workflow.Open(w.Project).Add(workflow.Addition{File: w.typedPath(typed), User: true})
		if err != nil {
			w.Say("✗ " + err.Error())
			continue
		}
		for _, place := range added.Places() {
			if place.Missing != "" {
				w.Say("! No " + place.Name + " node: " + place.Missing)
			}
		}
		return catalog.ComfyUI + ":" + entry.Name, nil
	}
}

// typedPath reads a path as a shell would have, or as a terminal writes a file that is dropped on it.
func (w *Wizard) typedPath(typed string) string {
	path := strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")").Replace(strings.Trim(typed, `"' `))
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir() // without one, the file is reported as missing
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Project.Root, path)
}
