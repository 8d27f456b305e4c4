package agent

import (
	"cmp"
	"context"

	"github.com/rind/rind"
)

// A runFunc carries out a call, or answers in its place.
type runFunc = func(context.Context) (Result, error)

// authorize plans a call and gets the gate's and the user's consent. It returns
// what to run, or nil if the call has failed or must wait for an answer.
func (t *turn) authorize(ctx context.Context, c *activeCall) (runFunc, error) {
	answered := c.asked != nil && c.asked.Request.ID == t.answer.ID
	stillWaiting := c.asked != nil && !answered
	if answered && t.answer.Decision == rind.No {
		advice := cmp.Or(t.answer.Note, "Don't try to get the same effect another way.")
		c.fail("declined: the user said no to this call. %s", advice)
		return nil, nil
	}
	// Only a new grant could let a waiting call through.
	if stillWaiting && t.answer.Decision != rind.Always {
		return nil, nil
	}
	if err := t.planAndRule(ctx, c); err != nil || c.done {
		return nil, err
	}

	// An answer covers the action that was shown, and no other.
	approved := answered && c.asked.covers(t.question(c))
	allowed := c.call.Verdict.Ruling == Allow
	switch {
	case !approved && !allowed && t.unattended:
		return t.refuse(c), nil
	case c.action.Do == nil:
		c.fail("%v", errNoDo(c.call.Name))
		return nil, nil
	case approved:
		return t.startApproved(c)
	case answered || !allowed:
		if !stillWaiting {
			c.question = t.question(c)
		}
		t.pausing.Store(true)
		return nil, nil
	case stillWaiting:
		return t.startByGrant(c)
	}
	return t.start(c, "")
}

// planAndRule sets the call's action and verdict. It fails a call that can't be planned or is blocked.
func (t *turn) planAndRule(ctx context.Context, c *activeCall) error {
	c.call.Grants = t.conversation.granted()
	var err error
	c.action, err = c.tool.Plan(ctx, &c.call)
	if err != nil {
		c.fail("%v", err)
		return ctx.Err()
	}
	c.call.Verdict = t.Gate(ctx, &c.call, c.action)
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.call.Verdict.Ruling == Block {
		c.fail("blocked: %s", c.call.Verdict.Reason)
	}
	return nil
}

// startApproved starts a call that the user said yes to. What that grants comes
// from the gate's fresh verdict, since a stored question may be forged.
func (t *turn) startApproved(c *activeCall) (runFunc, error) {
	if verdict := c.call.Verdict; verdict.AskOnce && len(verdict.Grants) > 0 {
		if err := t.record(Entry{Grants: verdict.Grants}); err != nil {
			return nil, err
		}
	}
	return t.start(c, t.answer.Note)
}

// startByGrant starts a waiting call that a new grant allows. It claims the
// call's question first, so that another session can't run the call as well.
func (t *turn) startByGrant(c *activeCall) (runFunc, error) {
	first, err := t.conversation.claim(c.asked.Request.ID)
	if err != nil || !first {
		c.fail(answeredElsewhere)
		return nil, err
	}
	return t.start(c, "")
}

// start marks the call as started, and returns its action. The user's note, if any, is added to the result.
func (t *turn) start(c *activeCall, userNote string) (runFunc, error) {
	if err := t.markStarted(c); err != nil {
		return nil, err
	}
	if userNote == "" {
		return c.action.Do, nil
	}
	return func(ctx context.Context) (Result, error) {
		result, err := c.action.Do(ctx)
		note := "\nThe user's note: " + userNote
		result.Content += note
		if result.ForModel != "" {
			result.ForModel += note
		}
		return result, err
	}, nil
}

// markStarted keeps a call from ever running again after a crash.
// A resumed worker is marked already, and a second mark would end its approvals.
func (t *turn) markStarted(c *activeCall) error {
	if t.conversation.started(c.call.ID) {
		return nil
	}
	return t.record(Entry{Started: c.call.ID})
}

// refuse answers a call that needs consent when no one can be asked.
func (t *turn) refuse(c *activeCall) runFunc {
	c.needs = cmp.Or(c.call.Verdict.Needs, "consent")
	return func(ctx context.Context) (Result, error) {
		result := Result{
			Content: "refused: this call needs the user's consent, and no one can be asked. " +
				"Don't try to get the same effect another way; say what you would have done.",
			Summary: "refused: needs " + c.needs,
			IsError: true,
		}
		if c.action.Instead == nil {
			return result, nil
		}
		instead, err := c.action.Instead(ctx)
		if err != nil {
			instead = Result{Content: err.Error()}
		}
		result.ForModel = result.Content + "\n" + instead.wording()
		result.Content += "\n" + instead.Content
		return result, nil
	}
}
