package app

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/tools/workspace/git"
)

const maxCompletions = 30

// gitStatus is the last line that git gave, asked for again after each run.
type gitStatus struct {
	line  atomic.Pointer[string]
	stale atomic.Bool
}

// Status describes the project and a thread.
func (a *App) Status(thread string) control.Status {
	s := a.setup.Load()
	p := s.project
	status := control.Status{
		Project: p.Info.Name, Root: p.Root, Model: p.TextModel().String(), ImageModel: p.ImageModel().String(),
		Mode: string(a.policy.Mode()), IndexedFiles: a.index.Count(), Instructions: s.instructionFiles, Git: a.gitLine(), Demo: a.options.Demo != nil,
	}
	status.ContextWindow = s.facts(status.Model).Window
	a.mu.Lock()
	t, err := a.thread(thread, false)
	a.mu.Unlock()
	if err != nil {
		return status // the thread's next run reports it
	}
	total := sum(t.conversation.Bills())
	status.Usage, status.Unpriced, status.ContextUsed = total.Usage, total.Unpriced, t.conversation.Tokens()
	status.Session, status.SessionDir = t.session.Newest()
	t.mu.Lock()
	defer t.mu.Unlock()
	status.Space, status.Skill, status.Todo = t.notes.Space, t.skill, t.todo
	return status
}

func sum(bills []agent.Bill) (total agent.Bill) {
	for _, bill := range bills {
		total.Add(bill)
	}
	return total
}

func (a *App) gitLine() string {
	line := a.git.line.Load()
	if first := line == nil && a.git.line.CompareAndSwap(nil, new("")); a.git.stale.Swap(false) || first {
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
			defer cancel()
			a.git.line.Store(new(git.New(a.policy).Summary(ctx)))
			a.signal()
		}()
	}
	if line == nil {
		return ""
	}
	return *line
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
	store, typed := library.Open(a.first.Root, a.first.ContentDir()), words.Fold(prefix)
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
