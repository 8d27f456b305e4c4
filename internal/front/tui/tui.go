// Package tui is the full-screen front end. It sends what the user does to an
// agent as events, and draws the events that come back.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/front/draft"
)

// Options say what to show.
type Options struct {
	Agent  control.Agent
	Thread string
	// Suggestions are offered in order; Enter on an empty input sends the one on offer.
	Suggestions []string
	// Traits, if set, looks a tool up, so that a run of reads can be folded.
	Traits  func(tool string) agent.Traits
	History draft.History
}

// Run takes over the terminal until the user leaves or ctx ends. It then waits
// for a run in progress to stop, and prints the transcript into the scrollback.
// It returns the thread that the user left from, which /resume may have changed.
func Run(ctx context.Context, options Options) (thread string, err error) {
	history, err := options.Agent.Replay(options.Thread)
	if err != nil {
		return options.Thread, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	term := detect(os.Getenv, os.Environ())
	m := newModel(ctx, options, term, history)
	err = play(ctx, m, term)
	cancel()
	for _, e := range m.runner.wait() {
		m.transcript.apply(e)
	}
	m.clipboard.discard()
	if lines := m.transcript.all(); len(lines) > 0 {
		fmt.Fprintln(&colorprofile.Writer{Forward: os.Stdout, Profile: term.profile}, strings.Join(lines, "\n"))
	}
	return m.runner.thread, err
}

// play runs a program. It is given the colour profile because finding that
// out for itself would start tmux.
func play(ctx context.Context, m tea.Model, term *terminal) error {
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithColorProfile(term.profile), tea.WithFPS(120)).Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return err
}
