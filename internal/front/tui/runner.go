package tui

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// A runner has the agent do one run at a time, and holds the input that waits.
type runner struct {
	agent  control.Agent
	thread string
	inbox  rind.Inbox
	// queued mirrors the inbox, for the screen.
	queued []rind.Event
	// current is nil between runs.
	current *run
}

// A run gathers events for the screen to take in batches, so a fast stream
// costs one drawing for many deltas and never waits for the terminal.
type run struct {
	cancel context.CancelFunc
	ready  chan struct{}
	done   chan struct{}

	mu     sync.Mutex
	events []rind.Event
}

// eventsMsg says that the current run has events to take, or has ended.
type eventsMsg struct{ ended bool }

func (r *runner) start(ctx context.Context, input rind.Event) tea.Cmd {
	ctx, cancel := context.WithCancel(ctx)
	current := &run{cancel: cancel, ready: make(chan struct{}, 1), done: make(chan struct{})}
	r.current, input.Meta.ThreadID = current, r.thread
	go func() {
		defer close(current.done)
		defer cancel()
		for e := range r.agent.Run(ctx, input, rind.WithInbox(&r.inbox)) {
			current.mu.Lock()
			current.events = append(current.events, e)
			current.mu.Unlock()
			select {
			case current.ready <- struct{}{}:
			default:
			}
		}
	}()
	return current.next
}

func (r *run) next() tea.Msg {
	select {
	case <-r.ready:
		return eventsMsg{}
	case <-r.done:
		return eventsMsg{ended: true}
	}
}

func (r *run) take() []rind.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	events := r.events
	r.events = nil
	return events
}

// wait returns the last events of a cancelled run, once it has saved its work.
func (r *runner) wait() []rind.Event {
	if r.current == nil {
		return nil
	}
	<-r.current.done
	return r.current.take()
}

// queue gives the input an id, by which its echo is known.
func (r *runner) queue(input rind.Event) {
	input.ID = rand.Text()
	r.queued = append(r.queued, input)
	r.inbox.Send(input)
}

func (r *runner) echoed(e rind.Event) {
	r.queued = slices.DeleteFunc(r.queued, func(queued rind.Event) bool { return queued.ID == e.ID })
}

func (r *runner) drain() []rind.Event {
	r.queued = nil
	return r.inbox.Drain()
}
