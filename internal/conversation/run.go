package conversation

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/question"
)

// Run handles one input, and what is queued behind it, on the conversation
// that the input's meta names. An unused id starts a conversation.
func (s *Set) Run(ctx context.Context, input rind.Event, options ...rind.RunOption) iter.Seq2[rind.Event, error] {
	return func(yield func(rind.Event, error) bool) {
		v := &visit{set: s}
		defer v.leave()
		runtime := rind.New().Intercept(v.takeAnswer)
		if s.config.Intercept != nil {
			runtime.Intercept(s.config.Intercept)
		}
		runtime.Intercept(v.runHooks).Intercept(v.conclude)
		inputs := []string{rind.TypeUserText, rind.TypeUIAction, rind.TypeApprovalResponse, rind.TypeUserCommand, control.TypeUserShell}
		for _, eventType := range inputs {
			runtime.On(eventType, v.handle)
		}
		runtime.Run(ctx, input, options...)(yield)
	}
}

// A visit is one run's hold on a conversation, from its first input to just before run:finished.
type visit struct {
	set *Set
	c   *Conversation
	// answer is the reading of the newest ui:action, if that answers a question.
	answer *question.Reading
}

func (v *visit) handle(run *rind.Run, in rind.Event) error {
	if err := v.enter(run); err != nil {
		return err
	}
	c := v.c
	answer := c.handler()
	switch in.Type {
	case rind.TypeApprovalResponse:
		response, _ := rind.Decode[rind.ApprovalResponse](in) // the agent reports one that is malformed
		c.saveGrants.Store(response.Save)
		c.setInTurn(c.InTurn() || len(c.History().Pending()) > 0)
	case rind.TypeUserText, rind.TypeUIAction:
		if !c.InTurn() {
			c.reportChanges(run) // a turn that was killed, or left at a question, never got to
		}
	}
	c.TellWarnings(run)
	err := answer(run, v.forAgent(in))
	c.TellWarnings(run)

	var report rind.RunFinished
	run.Report(func(r *rind.RunFinished) {
		r.Session, _ = c.Session().Newest()
		report = *r
	})
	saveErr := c.Session().Finish(err == nil, report.Text, report.Artifacts)
	if saveErr != nil && (err == nil || errors.Is(err, rind.ErrSuspended)) {
		return fmt.Errorf("save the session: %w", saveErr)
	}
	return err
}

// enter takes the conversation, unless the visit has it already.
func (v *visit) enter(run *rind.Run) error {
	if v.c != nil {
		return nil
	}
	waiting := func() {
		_ = run.Emit(rind.Notice{Message: Waiting, Warning: true}.Event()) // a cancelled run ends the wait too
	}
	c, err := v.set.acquire(run.Context(), run.ThreadID(), waiting)
	if err != nil {
		return err
	}
	v.c = c
	return nil
}

// Waiting is what to say while another process has a conversation.
const Waiting = "Another rind is running this conversation; waiting for its run to end."

// runHooks makes what a hook changes a part of the turn.
func (v *visit) runHooks(run *rind.Run, e rind.Event) (rind.Event, error) {
	if v.set.config.Hooks == nil {
		return e, nil
	}
	hooks := v.set.config.Hooks(e)
	if hooks == nil {
		return e, nil
	}
	if v.c != nil && v.c.InTurn() {
		span := v.set.config.Checkpoints.Watch(context.WithoutCancel(run.Context()), v.c.TurnID(), "")
		defer span.End()
	}
	return hooks(run, e)
}

// conclude ends the turn after the last hook, and frees the conversation before
// the reader learns that the run is over.
func (v *visit) conclude(run *rind.Run, e rind.Event) (rind.Event, error) {
	finished, ok := e.Data.(rind.RunFinished)
	if !ok || v.c == nil {
		return e, nil
	}
	if v.c.InTurn() && finished.Status != rind.Suspended {
		v.c.reportChanges(run)
		// The turn itself is saved; this only adds the line that sums it up.
		_ = v.c.Session().Finish(finished.Status == rind.Completed, finished.Text, finished.Artifacts)
		v.c.TellWarnings(run)
	}
	v.leave()
	return e, nil
}

func (v *visit) leave() {
	if v.c == nil {
		return
	}
	v.c.setInTurn(false)
	v.set.release(v.c)
	v.c = nil
}
