package rind

import (
	"context"
	"errors"
	"fmt"
)

// maxDepth is how many handlers may be nested before a run fails. It turns a
// handler that answers its own events into an error, not a stack overflow.
const maxDepth = 64

// ErrSuspended is returned by a handler to end the run as suspended: waiting
// for a later input, such as an answer to a question.
var ErrSuspended = errors.New("rind: run suspended")

// A Refusal is an interceptor's reason for dropping an event.
type Refusal struct {
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// A Run is a handler's view of the run in progress. Its methods may be called
// from several goroutines, but only until the handler returns.
type Run struct {
	s     *stream
	depth int
	agent string
}

// Context is cancelled when the caller's context is, or the reader leaves.
func (r *Run) Context() context.Context { return r.s.ctx }

// ThreadID returns the id of the conversation, which may be empty.
func (r *Run) ThreadID() string { return r.s.thread }

// State returns the state that all handlers of the run share.
func (r *Run) State() *State { return r.s.state }

// As returns a view of the run whose events are marked as a worker's.
func (r *Run) As(agent string) *Run {
	return &Run{s: r.s, depth: r.depth, agent: agent}
}

// Emit dispatches an event and returns when its handlers have. It returns a
// [*Refusal] if an interceptor dropped the event, the context's error if the
// run was cancelled, and otherwise the error of a handler. Handlers should
// return what Emit returns.
func (r *Run) Emit(e Event) error {
	_, err := r.Deliver(e)
	return err
}

// Deliver is [Run.Emit] for a caller that acts on what the interceptors made
// of the event: it also returns the event as the reader got it.
func (r *Run) Deliver(e Event) (Event, error) {
	sent, _, err := r.Dispatch(e)
	return sent, err
}

// Dispatch is [Run.Deliver] for a caller that keeps a record of what was shown:
// it also reports whether the event got past the interceptors. One that did may
// still come with an error, from a handler or because the run was cancelled.
func (r *Run) Dispatch(e Event) (sent Event, passed bool, err error) {
	if err := r.prepare(&e, "assistant"); err != nil {
		return e, false, err
	}
	if err := r.s.send(&e, nil); err != nil {
		return e, true, err
	}
	if err := r.s.ctx.Err(); err != nil {
		return e, true, err
	}
	return e, true, r.handle(&e)
}

// Suspend emits the events and returns [ErrSuspended], for the handler to return.
func (r *Run) Suspend(events ...Event) error {
	for _, e := range events {
		if err := r.Emit(e); err != nil && !refused(err) {
			return err
		}
	}
	return ErrSuspended
}

// Receive takes the waiting inputs of one type from the run's inbox. They pass
// the interceptors and reach the reader, but no handler: the caller has taken
// charge of them.
func (r *Run) Receive(eventType string) ([]Event, error) {
	var received []Event
	for {
		e, ok := r.s.inbox.take(eventType)
		if !ok {
			return received, nil
		}
		err := r.publish(&e, "user")
		if err == nil {
			received = append(received, e)
		} else if !refused(err) {
			return received, err
		}
	}
}

// Report changes what the closing [RunFinished] event will say. Its status is
// the runtime's to set.
func (r *Run) Report(change func(*RunFinished)) {
	r.s.reportMu.Lock()
	defer r.s.reportMu.Unlock()
	change(&r.s.report)
}

// publish takes an event through the interceptors to the reader.
func (r *Run) publish(e *Event, role string) error {
	if err := r.prepare(e, role); err != nil {
		return err
	}
	return r.s.send(e, nil)
}

// prepare fills in an event's empty fields and takes it through the interceptors.
func (r *Run) prepare(e *Event, role string) error {
	if r.depth > maxDepth {
		return fmt.Errorf("handlers are nested more than %d deep at a %s event; does one answer its own events?", maxDepth, e.Type)
	}
	r.stamp(e, role)
	if len(r.s.app.interceptors) > 0 {
		if err := r.intercept(e); err != nil {
			return err
		}
		r.stamp(e, role)
	}
	return nil
}

func (r *Run) stamp(e *Event, role string) {
	if e.ID == "" {
		e.ID = r.s.nextID()
	}
	if e.Data == nil {
		e.Data = struct{}{}
	}
	e.Meta.RunID, e.Meta.ThreadID = r.s.id, r.s.thread
	if e.Meta.Role == "" {
		e.Meta.Role = role
	}
	if e.Meta.Agent == "" {
		e.Meta.Agent = r.agent
	}
}

func (r *Run) intercept(e *Event) (err error) {
	defer catch(&err, e.Type)
	for _, interceptor := range r.s.app.interceptors {
		changed, err := interceptor(r, *e)
		if err != nil {
			return err
		}
		*e = changed
	}
	return nil
}

func (r *Run) handle(e *Event) (err error) {
	exact, wildcard := r.s.app.handlers[e.Type], r.s.app.wildcard
	if len(exact)+len(wildcard) == 0 {
		return nil
	}
	defer catch(&err, e.Type)
	inner := &Run{s: r.s, depth: r.depth + 1, agent: r.agent}
	for _, handlers := range [...][]Handler{exact, wildcard} {
		for _, handler := range handlers {
			if err := handler(inner, *e); err != nil && !refused(err) {
				return err
			}
		}
	}
	return nil
}

func catch(err *error, eventType string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic while handling %s: %v", eventType, cause)
	}
}

func refused(err error) bool {
	_, ok := errors.AsType[*Refusal](err)
	return ok
}
