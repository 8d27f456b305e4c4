package rind

import (
	"context"
	"crypto/rand"
	"iter"
)

// A Handler answers an event by emitting others. An error or a panic ends the
// run with an error event, and [ErrSuspended] ends it as suspended. A
// [*Refusal] ends only the handler.
type Handler func(run *Run, in Event) error

// An Interceptor sees every event before the reader and the handlers do, and
// returns the event to use in its place. Returning a [*Refusal] drops the
// event; any other error is returned to the emitter. Interceptors are called
// from whichever goroutine emits, so they must be safe for concurrent use.
// The closing error and run:finished events can be changed but not dropped.
type Interceptor func(run *Run, e Event) (Event, error)

// A Plugin adds handlers and interceptors to an App.
type Plugin func(app *App)

// An App is a set of handlers and interceptors. Build it first; after that any
// number of runs may be in progress at once.
type App struct {
	handlers     map[string][]Handler
	wildcard     []Handler
	interceptors []Interceptor
}

// New returns an App with no handlers.
func New() *App {
	return &App{handlers: map[string][]Handler{}}
}

// On adds a handler for an exact event type, or for every type with "*".
// Handlers run in the order added, those for "*" last.
func (a *App) On(eventType string, h Handler) *App {
	if eventType == "*" {
		a.wildcard = append(a.wildcard, h)
	} else {
		a.handlers[eventType] = append(a.handlers[eventType], h)
	}
	return a
}

// Intercept adds an interceptor after the existing ones.
func (a *App) Intercept(i Interceptor) *App {
	a.interceptors = append(a.interceptors, i)
	return a
}

// Use applies plugins.
func (a *App) Use(plugins ...Plugin) *App {
	for _, plugin := range plugins {
		plugin(a)
	}
	return a
}

// A RunOption configures one run.
type RunOption func(*stream)

// WithState starts a run from existing state, which the run changes in place.
func WithState(state *State) RunOption {
	return func(s *stream) { s.state = state }
}

// WithInbox lets the caller pass input to a run in progress.
func WithInbox(inbox *Inbox) RunOption {
	return func(s *stream) { s.inbox = inbox }
}

// Run dispatches input and yields every event of the run: the input first and
// a [RunFinished] last. The error is non-nil only beside the error event of a
// failed run, and is the handler's own.
//
// The run takes its run and thread ids from input.Meta, and makes up a run id
// if there is none. Handlers wait while the loop body runs. Leaving the loop
// cancels the run. Each iteration is a new run.
func (a *App) Run(ctx context.Context, input Event, options ...RunOption) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		s := &stream{app: a, ctx: ctx, cancel: cancel, yield: yield, id: input.Meta.RunID, thread: input.Meta.ThreadID}
		for _, option := range options {
			option(s)
		}
		if s.id == "" {
			s.id = rand.Text()
		}
		if s.state == nil {
			s.state = new(State)
		}
		s.play(input)
	}
}
