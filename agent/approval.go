package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

const answeredElsewhere = "this call's approval was already answered in another session, so it was not run again here"

// takeAnswer checks an approval response and claims its id.
func (t *turn) takeAnswer(in rind.Event) error {
	answer, err := rind.Decode[rind.ApprovalResponse](in)
	if err != nil {
		return err
	}
	e, ok := t.conversation.asked(func(a Asked) bool { return a.Request.ID == answer.ID })
	switch {
	case !ok:
		return t.rejectAnswer(fmt.Sprintf("no approval %q is waiting; it may have been answered already", answer.ID))
	case answer.Decision != rind.Yes && answer.Decision != rind.Always && answer.Decision != rind.No:
		return t.rejectAnswer(fmt.Sprintf("the decision can't be %q; use yes, always or no", answer.Decision))
	}
	first, err := t.conversation.claim(answer.ID)
	if err != nil {
		return fmt.Errorf("claim the approval: %w", err)
	}
	if !first {
		result := llm.Message{Role: llm.RoleTool, ToolCallID: e.Asked.Call.ID, Content: answeredElsewhere, IsError: true}
		if err := t.conversation.record(Entry{Task: e.Task, Agent: e.Agent, Message: &result}); err != nil {
			return err
		}
		return t.rejectAnswer(answeredElsewhere)
	}
	grants := e.Asked.Grants
	if t.answer = answer; answer.Decision == rind.Always && len(grants) > 0 && e.Asked.Request.Always == describeGrants(grants) {
		return t.record(Entry{Grants: grants})
	}
	return nil
}

// rejectAnswer fails the run, unless other approvals keep it suspended.
func (t *turn) rejectAnswer(reason string) error {
	if len(t.conversation.Pending()) == 0 {
		return errors.New(reason)
	}
	t.warn(reason)
	return t.suspend()
}

// suspend asks every question that waits, and returns [rind.ErrSuspended].
func (t *turn) suspend() error {
	var first error
	for _, e := range t.conversation.Pending() {
		_, err := t.show(approvalKey(e.Data.(rind.ApprovalRequest).ID), e)
		if !isRefusal(err) {
			first = cmp.Or(first, err)
		}
	}
	return cmp.Or(first, rind.ErrSuspended)
}

// clear plans a call and gets it past the gate. It returns what to run, or nil
// if the job has its outcome or must go on waiting.
func (t *turn) clear(ctx context.Context, j *job) (doer, error) {
	answered := j.asked != nil && j.asked.Request.ID == t.answer.ID
	switch {
	case answered && t.answer.Decision == rind.No:
		j.fail("declined: the user said no to this call. %s", cmp.Or(t.answer.Note, "Don't try to get the same effect another way."))
		return nil, nil
	case j.asked != nil && !answered && t.answer.Decision != rind.Always:
		return nil, nil // only a new grant could let it through
	}
	var err error
	j.call.Grants = t.conversation.granted()
	if j.action, err = j.tool.Plan(ctx, &j.call); err != nil {
		j.fail("%v", err)
		return nil, ctx.Err()
	}
	verdict := t.Gate(ctx, &j.call, j.action)
	j.call.Verdict = verdict
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	switch {
	case verdict.Ruling == Block:
		j.fail("blocked: %s", verdict.Reason)
		return nil, nil
	case j.action.Do == nil && (verdict.Ruling == Allow || !t.unattended || answered):
		j.fail("%v", errNoDo(j.call.Name))
		return nil, nil
	case answered && j.asked.covers(t.question(j)):
	case verdict.Ruling != Allow && t.unattended:
		return t.refuse(j), nil
	case verdict.Ruling != Allow || answered: // consent was to an action that is now another
		if j.asked == nil || answered {
			j.question = t.question(j)
		}
		t.pausing.Store(true)
		return nil, nil
	case j.asked != nil:
		if first, err := t.conversation.claim(j.asked.Request.ID); err != nil || !first {
			j.fail(answeredElsewhere)
			return nil, err
		}
	}
	if err := t.begin(j); err != nil {
		return nil, err
	}
	if !answered || t.answer.Note == "" {
		return j.action.Do, nil
	}
	return func(ctx context.Context) (Result, error) {
		result, err := j.action.Do(ctx)
		result.Content += "\nThe user's note: " + t.answer.Note
		return result, err
	}, nil
}

// begin marks a call as started, so that after a crash it is never run again.
// A resumed worker is marked already, and a second mark would end its approvals.
func (t *turn) begin(j *job) error {
	if t.conversation.started(j.call.ID) {
		return nil
	}
	return t.record(Entry{Started: j.call.ID})
}

func (t *turn) question(j *job) *Asked {
	verdict := j.call.Verdict
	return &Asked{
		Request: rind.ApprovalRequest{
			ID: "ap_" + rand.Text(), CallID: j.call.ID, Tool: j.call.Name, Summary: cmp.Or(j.action.Summary, j.call.Name),
			Diff: t.Redact(j.action.Diff), Command: j.action.Command,
			Dangerous: verdict.Dangerous, Reason: verdict.Reason, Always: describeGrants(verdict.Grants),
		},
		Call: j.call.ToolCall, Basis: basis(j.action, verdict), Grants: verdict.Grants,
	}
}

func describeGrants(grants []string) string { return strings.Join(grants, ", ") }

// covers reports whether consent to a stored question holds for the call as it
// is planned now. What was shown is compared too, since a journal may have
// come from a stranger.
func (a *Asked) covers(now *Asked) bool {
	shown := a.Request
	shown.ID, shown.Reason, shown.Always = now.Request.ID, now.Request.Reason, now.Request.Always
	return a.Basis == now.Basis && shown == now.Request
}

// refuse answers a call that needs consent when no one can be asked.
func (t *turn) refuse(j *job) doer {
	j.needs = cmp.Or(j.call.Verdict.Needs, "consent")
	return func(ctx context.Context) (Result, error) {
		result := Result{
			Content: "refused: this call needs the user's consent, and no one can be asked. Don't try to get the same effect another way; say what you would have done.",
			Summary: "refused: needs " + j.needs, IsError: true,
		}
		if j.action.Instead == nil {
			return result, nil
		}
		instead, err := j.action.Instead(ctx)
		if err != nil {
			instead.Content = err.Error()
		}
		result.Content += "\n" + instead.Content
		return result, nil
	}
}

// basis fingerprints all that consent is given to.
func basis(action Action, verdict Verdict) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %q %t", action.Effect, action.Summary, action.Diff, action.Command, action.Paths, verdict.Dangerous))
	return hex.EncodeToString(sum[:])
}
