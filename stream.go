package rind

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
)

// A stream is one run's output and all that its handlers share.
type stream struct {
	app    *App
	ctx    context.Context
	cancel context.CancelFunc
	id     string
	thread string
	state  *State
	inbox  *Inbox
	count  atomic.Uint64

	reportMu sync.Mutex
	report   RunFinished

	// mu makes calls of yield take turns, and guards the fields below.
	mu     sync.Mutex
	yield  func(Event, error) bool
	closed bool
	// readerPanic is a panic of the reader's loop body. It may have happened
	// on a handler's goroutine, so it is raised again on the reader's.
	readerPanic any
}

func (s *stream) nextID() string {
	var buf [64]byte
	id := append(append(buf[:0], s.id...), '-')
	return string(strconv.AppendUint(id, s.count.Add(1), 10))
}

// send hands an event to the reader. A cancelled run still reports what it
// did; only a reader that has left gets nothing.
func (s *stream) send(e *Event, cause error) (err error) {
	s.mu.Lock()
	defer func() {
		if p := recover(); p != nil {
			s.readerPanic, s.closed, err = p, true, context.Canceled
			s.cancel()
		}
		s.mu.Unlock()
	}()
	if s.closed {
		return context.Canceled
	}
	if !s.yield(*e, cause) {
		s.closed = true
		s.cancel()
		return context.Canceled
	}
	return nil
}

// play dispatches the input, then whatever is left in the inbox, and closes the run.
func (s *stream) play(input Event) {
	root := &Run{s: s}
	err := root.takeInput(input)
	for err == nil {
		next, ok := s.inbox.take("")
		if !ok {
			break
		}
		err = root.takeInput(next)
	}
	s.finish(root, err)
}

// takeInput shows an input and runs its handlers. An input that is refused is no error.
func (r *Run) takeInput(input Event) error {
	err := r.publish(&input, "user")
	if refused(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := r.s.ctx.Err(); err != nil {
		return err
	}
	return r.handle(&input)
}

func (s *stream) finish(root *Run, err error) {
	status := Completed
	switch {
	case err == nil:
	case errors.Is(err, ErrSuspended):
		status = Suspended
	case s.ctx.Err() != nil:
		status = Cancelled
	default:
		status = Failed
		failure := root.closing(Event{Type: TypeError, Data: Failure{Message: err.Error()}})
		_ = s.send(&failure, err) // fails only when no one is reading
	}
	var report RunFinished
	root.Report(func(r *RunFinished) {
		r.Status = status
		report = *r
	})
	last := root.closing(Event{Type: TypeRunFinished, Data: report})

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readerPanic != nil {
		panic(s.readerPanic)
	}
	if !s.closed {
		s.closed = true
		s.yield(last, nil)
	}
}

// closing lets the interceptors change, but not drop, one of a run's last events.
func (r *Run) closing(e Event) Event {
	r.stamp(&e, "assistant")
	changed := e
	if r.intercept(&changed) != nil || changed.Type != e.Type {
		return e
	}
	r.stamp(&changed, "assistant")
	return changed
}
