// Package wizard asks what a first run needs to know: whether to trust the
// folder, how to reach a provider, and which models to use.
package wizard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/project"
)

// ErrStopped says that the user backed out of the first question.
var ErrStopped = errors.New("setup was stopped; `rind setup` starts it again")

// An Asker puts questions to the user. An empty answer means going back.
type Asker interface {
	Say(text string)
	Ask(ctx context.Context, question, fallback string) (string, error)
	Secret(ctx context.Context, question string) (string, error)
	Choose(ctx context.Context, choices control.Choices) (string, error)
}

// A Wizard saves each answer as it gets it, so stopping loses nothing.
type Wizard struct {
	Asker
	// Project is loaded again after each change.
	Project *project.Project
	// Models lists an account's models, which is also how its key is tried.
	Models func(context.Context, project.Account) ([]string, error)
	// DescribeComfy, which may be nil, says what ComfyUI answers at an account's address.
	DescribeComfy func(context.Context, project.Account) (string, error)
}

// FirstRun asks for what is missing, and makes a trusted folder a project.
// Ready says whether a project has a text model that it can reach.
func (w *Wizard) FirstRun(ctx context.Context, ready func(*project.Project) bool) error {
	if !w.Project.Trusted {
		if err := w.trust(ctx); err != nil {
			return err
		}
	}
	if !ready(w.Project) {
		if err := w.providerSteps(ctx, w.Project.TextModel()); err != nil {
			return err
		}
	}
	if p := w.Project; !p.Trusted || p.Dir != "" || holdsEverything(p.Root) {
		return nil
	}
	made, err := project.Init(w.Project.Root, project.Info{})
	if err != nil {
		return err
	}
	w.Say(fmt.Sprintf("✓ Made the project %s in %s, with a .gitignore for keys and sessions", made.Info.Name, made.Short(made.Dir)))
	if err := w.reload(); err != nil {
		return err
	}
	return w.pickMode(ctx)
}

// pickMode asks a new project's mode, unless a flag or the user's own settings have one.
func (w *Wizard) pickMode(ctx context.Context) error {
	if w.Project.Get(project.Mode).Source != project.FromDefault {
		return nil
	}
	mode, err := w.Choose(ctx, control.Choices{Title: "What may run unasked?", Options: []control.Choice{
		{Value: "workspace", Detail: "recommended: edits, and sandboxed commands", Current: true},
		{Value: "strict", Detail: "nothing: ask before every edit and command"},
	}})
	if errors.Is(err, io.EOF) || err == nil && mode == "" {
		return nil // the default stays
	}
	if err != nil {
		return err
	}
	if err := w.Project.SetIn(w.Project.FilePath(), project.Values{project.Mode: mode}); err != nil {
		return err
	}
	w.Say("✓ " + mode + " mode; Shift+Tab or /mode changes it")
	return w.reload()
}

// Setup asks for a provider and its models again. Other providers' keys stay.
func (w *Wizard) Setup(ctx context.Context) error { return w.providerSteps(ctx, project.ModelRef{}) }

func (w *Wizard) reload(without ...project.Key) error {
	p, err := w.Project.Reload(without...)
	if err == nil {
		w.Project = p
	}
	return err
}

func (w *Wizard) trust(ctx context.Context) error {
	root := w.Project.Root
	wide := holdsEverything(root)
	w.Say("Folder: " + root)
	if wide {
		w.Say("Trust covers every folder inside this one. A project's own folder is a better place to start.")
	}
	answer, err := w.Choose(ctx, control.Choices{Title: "Trust this folder?", Options: []control.Choice{
		{Value: "yes", Detail: "its files may set rules, addresses and programs to start", Current: !wide},
		{Value: "no", Detail: "go on, and ignore such settings", Current: wide},
	}})
	switch {
	case err != nil, answer == "no":
		return err
	case answer == "":
		return ErrStopped
	}
	if _, err := project.Trust(root); err != nil {
		return err
	}
	w.Say("✓ Trusted")
	return w.reload()
}

// holdsEverything reports whether a folder is the user's home or a file system's root.
func holdsEverything(dir string) bool {
	home, _ := os.UserHomeDir() // with no home, only the root counts
	home, _ = filepath.EvalSymlinks(home)
	return dir == home || dir == filepath.Dir(dir)
}

// providerSteps keeps the named model if its provider is the one picked.
func (w *Wizard) providerSteps(ctx context.Context, named project.ModelRef) error {
	for {
		provider, err := w.pickProvider(ctx)
		if err != nil {
			return err
		}
		served, err := w.connect(ctx, provider)
		if err == nil && (named.Model == "" || named.Provider != provider.Name) {
			err = w.pickText(ctx, provider, served)
			if err == nil {
				err = w.pickImage(ctx, provider, served)
			}
		}
		if !errors.Is(err, errBack) {
			return err
		}
	}
}
