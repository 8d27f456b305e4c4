package server

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind"
)

// A run is the server's hold on a thread while the agent works on it.
type run struct {
	journal
	// first is the cursor that the run's events follow.
	first int
	mail  mailbox

	// The rest belongs to the goroutine that plays the run.
	server *Server
	thread Thread
}

// start claims a thread and plays the inputs on it, one after another. The run
// has the values of ctx, but goes on when ctx ends.
func (s *Server) start(ctx context.Context, id string, inputs ...rind.Event) (*run, error) {
	if err := s.reserve(id); err != nil {
		return nil, err
	}
	runCtx, stop := context.WithCancel(context.WithoutCancel(ctx))
	r, err := s.claim(ctx, id, stop)
	if err == nil {
		if err = r.begin(inputs[0]); err != nil {
			_ = r.close(nil, nil, func() {}) // the first error is the one to report
		}
	}
	if err != nil {
		stop()
		s.unreserve()
		s.playing.Done()
		return nil, err
	}
	s.mu.Lock()
	s.runs[id] = r
	s.mu.Unlock()
	go r.play(runCtx, inputs)
	return r, nil
}

func (s *Server) reserve(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closing.Err() != nil:
		return shuttingDown()
	case s.runs[id] != nil:
		return ErrBusy
	case s.active >= s.limits.Runs:
		return refuse(http.StatusTooManyRequests, "the limit of %d runs at once is reached; try again shortly", s.limits.Runs)
	}
	s.active++
	s.playing.Add(1)
	return nil
}

func (s *Server) unreserve() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active--
}

func (s *Server) local(id string) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.runs[id]
}

// claim retries for a moment: another process may have shown its client the
// end of a run and not yet released the thread.
func (s *Server) claim(ctx context.Context, id string, stop func()) (*run, error) {
	for wait := 10 * time.Millisecond; ; wait *= 2 {
		r, err := s.tryClaim(ctx, id, stop)
		if !errors.Is(err, ErrBusy) || wait > 200*time.Millisecond || s.local(id) != nil {
			return r, err
		}
		time.Sleep(wait)
	}
}

// tryClaim takes a thread, and ends the run that a dead process left open on it.
func (s *Server) tryClaim(ctx context.Context, id string, stop func()) (*run, error) {
	claim, err := s.store.Claim(ctx, id, stop)
	if err != nil {
		return nil, err
	}
	record, count := claim.Stored()
	r := &run{journal: journal{claim: claim, stop: stop, end: count}, first: count, server: s, thread: record.Thread}
	r.written.L, r.thread.ID = &r.mu, id
	if record.State != nil {
		if err := json.Unmarshal(record.State, &r.state); err != nil {
			return nil, errors.Join(fmt.Errorf("state of thread %s: %w", id, err), claim.Release(ctx))
		}
	}
	if record.Status == Running {
		s.log.Warn("run was interrupted", "thread", id)
		r.thread.Status = rind.Failed
		events := failure(id, "the server stopped during this run; send a message to go on")
		r.add(&events[0])
		r.add(&events[1])
		r.save(r.thread)
		r.first += len(events)
	}
	return r, nil
}

// An admitter is an [Agent] that may refuse an input before its run starts.
type admitter interface {
	Admit(thread string, input rind.Event) error
}

// begin stores that a run has started. An approval stops being pending before
// the agent gets the answer, so it can't be used twice.
func (r *run) begin(input rind.Event) error {
	if agent, ok := r.server.agent.(admitter); ok {
		if err := agent.Admit(r.thread.ID, input); err != nil {
			return refuse(http.StatusConflict, "%s", scrub(err.Error()))
		}
	}
	if response, ok := input.Data.(rind.ApprovalResponse); ok {
		if !r.strike(func(p rind.ApprovalRequest) bool { return p.ID == response.ID }) {
			return refuse(http.StatusConflict, "approval %.100q isn't pending on this thread; it may have been answered already",
				response.ID)
		}
	}
	r.thread.Status = Running
	r.save(r.thread)
	return r.sync()
}

func (r *run) strike(match func(rind.ApprovalRequest) bool) bool {
	before := len(r.thread.Pending)
	r.thread.Pending = slices.DeleteFunc(slices.Clone(r.thread.Pending), match)
	return len(r.thread.Pending) < before
}

func (r *run) play(ctx context.Context, inputs []rind.Event) {
	s := r.server
	started := time.Now()
	defer s.playing.Done()
	defer r.stop()
	defer context.AfterFunc(s.aborted, r.stop)()
	last := r.playOne(ctx, &inputs[0])
	for i := 1; i < len(inputs); i++ {
		if r.thread.Status == rind.Suspended && r.begin(inputs[i]) == nil {
			r.add(&last[0])
			last = r.playOne(ctx, &inputs[i])
		}
	}
	r.end(last, started)
}

func (r *run) end(last []rind.Event, started time.Time) {
	s := r.server
	if r.sync() == nil && r.fault != nil {
		last = r.fail(r.fault)
		r.fault = nil
	}
	s.mu.Lock()
	delete(s.runs, r.thread.ID)
	s.mu.Unlock()
	if err := r.close(last, &r.thread, s.unreserve); err != nil {
		s.log.Error("run was not stored", "thread", r.thread.ID, "error", scrub(err.Error()))
	}
	r.mail.close()
	s.log.Debug("run finished", "thread", r.thread.ID, "status", r.thread.Status, "took", time.Since(started))
}

// playOne journals a run of the agent, but for its closing events, which it returns.
func (r *run) playOne(ctx context.Context, input *rind.Event) (last []rind.Event) {
	defer func() {
		if cause := recover(); cause != nil {
			last = r.fail(fmt.Errorf("panic: %v", cause))
		} else if last == nil {
			last = r.fail(errors.New("the run ended without run:finished"))
		}
	}()
	input.Meta = rind.Meta{ThreadID: r.thread.ID}
	for e, cause := range r.server.agent.Run(ctx, *input, rind.WithState(&r.state), rind.WithInbox(&r.mail.inbox)) {
		if cause != nil {
			r.server.log.Warn("run failed", "thread", r.thread.ID, "run", e.Meta.RunID, "error", scrub(cause.Error()))
		}
		changed := r.observe(&e)
		if e.Type == rind.TypeRunFinished {
			last = []rind.Event{e}
			continue
		}
		r.add(&e)
		if changed {
			r.save(r.thread)
		}
	}
	return last
}

func (r *run) fail(cause error) []rind.Event {
	r.server.log.Error("run failed", "thread", r.thread.ID, "error", scrub(cause.Error()))
	r.thread.Status = rind.Failed
	return failure(r.thread.ID, "the agent has a fault; the server's log has the cause")
}

// observe keeps the thread's record in step with an event, and reports whether
// it should be stored now. Data that doesn't decode counts as empty.
func (r *run) observe(e *rind.Event) (save bool) {
	if e.Meta.Role == "user" {
		r.mail.taken(e.ID)
	}
	switch e.Type {
	case rind.TypeUserText:
		text, _ := rind.Decode[rind.UserText](*e)
		if r.thread.Title == "" {
			r.thread.Title = fmt.Sprintf("%.200s", strings.Join(strings.Fields(fmt.Sprintf("%.1000s", text.Content)), " "))
		}
		r.thread.Pending = nil
		return true
	case rind.TypeApprovalRequest:
		request, _ := rind.Decode[rind.ApprovalRequest](*e)
		r.strike(func(p rind.ApprovalRequest) bool { return p.ID == request.ID })
		r.thread.Pending = append(r.thread.Pending, request)
		return true
	case rind.TypeToolResult:
		result, _ := rind.Decode[rind.ToolResult](*e)
		r.strike(func(p rind.ApprovalRequest) bool { return p.CallID != "" && p.CallID == result.ID })
		return true
	case rind.TypeError:
		failed, _ := rind.Decode[rind.Failure](*e)
		e.Data = rind.Failure{Message: scrub(failed.Message)}
	case rind.TypeRetry:
		retry, _ := rind.Decode[rind.Retry](*e)
		retry.Cause = scrub(retry.Cause)
		e.Data = retry
	case rind.TypeRunFinished:
		finished, _ := rind.Decode[rind.RunFinished](*e)
		r.thread.Status = finished.Status
		if finished.Session != "" {
			r.thread.Session = finished.Session
		}
	}
	return false
}

// failure returns the closing events of a run that couldn't say them itself.
func failure(thread, message string) []rind.Event {
	meta := rind.Meta{ThreadID: thread, Role: "assistant"}
	return []rind.Event{
		{ID: rand.Text(), Type: rind.TypeError, Data: rind.Failure{Message: message}, Meta: meta},
		{ID: rand.Text(), Type: rind.TypeRunFinished, Data: rind.RunFinished{Status: rind.Failed}, Meta: meta},
	}
}
