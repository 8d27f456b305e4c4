package app

import (
	"cmp"
	"strings"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
)

const maxCompletions = 30

// Status describes the project and a conversation.
func (a *App) Status(thread string) control.Status {
	s := a.settings.Current()
	p, c := s.Project, a.conversations.Status(thread)
	return control.Status{
		Project: p.Info.Name, Root: p.Root, Model: p.TextModel().String(), ImageModel: p.ImageModel().String(),
		Mode: string(a.policy.Mode()), IndexedFiles: a.index.Count(), Instructions: s.InstructionFiles, Git: a.git.String(),
		OwnCommands: s.OwnCommands(),
		Demo:        a.options.Demo != nil, ContextWindow: provider.Window(p, p.TextModel().String()),
		Jobs:   a.conversations.Jobs(thread),
		Thread: c.ResumeID, Session: c.Session, SessionDir: c.SessionDir, Skill: c.Skill, Todo: c.Todo,
		Usage: c.Bill.Usage, Unpriced: c.Bill.Unpriced, ContextUsed: c.Tokens, Space: a.spaces().InUse(cmp.Or(c.Space, a.options.Space)),
	}
}

// Changed signals that the status may have changed outside a run.
func (a *App) Changed() <-chan struct{} { return a.changed }

func (a *App) signal() {
	select {
	case a.changed <- struct{}{}:
	default:
	}
}

// Complete lists characters and references, then files, for what follows an @.
func (a *App) Complete(prefix string) []control.Choice {
	var choices []control.Choice
	store, typed := library.Open(a.project.Root, a.project.ContentDir()), words.Fold(prefix)
	for _, kind := range []library.Kind{library.Character, library.Reference} {
		items, _ := store.List(kind) // a completion has nowhere to report
		for _, item := range items {
			if len(choices) < maxCompletions/2 && strings.Contains(words.Fold(item.Slug+" "+item.Name), typed) {
				choices = append(choices, control.Choice{Value: item.Slug, Detail: string(kind) + " " + item.Name})
			}
		}
	}
	for _, path := range a.index.Complete(prefix, maxCompletions-len(choices)) {
		choices = append(choices, control.Choice{Value: path})
	}
	return choices
}
