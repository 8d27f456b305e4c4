package agent

import (
	"cmp"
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
	t.answer = answer
	shownAsAsked := e.Asked.Request.Always == describeGrants(grants)
	if answer.Decision == rind.Always && len(grants) > 0 && shownAsAsked {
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

func (t *turn) question(c *activeCall) *Asked {
	verdict := c.call.Verdict
	return &Asked{
		Request: rind.ApprovalRequest{
			ID: "ap_" + rand.Text(), CallID: c.call.ID, Tool: c.call.Name, Summary: cmp.Or(c.action.Summary, c.call.Name),
			Diff: t.Redact(c.action.Diff), Command: c.action.Command,
			Dangerous: verdict.Dangerous, Reason: verdict.Reason, Always: describeGrants(verdict.Grants),
		},
		Call: c.call.ToolCall, Basis: basis(c.action, verdict), Grants: verdict.Grants,
	}
}

func describeGrants(grants []string) string { return strings.Join(grants, ", ") }

// covers reports whether consent to a stored question holds for the call as it
// is planned now. The request's text is compared as well as its fingerprint,
// since a journal that someone else wrote could pair a harmless text with any call.
func (a *Asked) covers(now *Asked) bool {
	shown := a.Request
	shown.ID, shown.Reason, shown.Always = now.Request.ID, now.Request.Reason, now.Request.Always
	return a.Basis == now.Basis && shown == now.Request
}

// basis fingerprints all that consent is given to.
func basis(action Action, verdict Verdict) string {
	facts := fmt.Appendf(nil, "%q %q %q %q %q %t",
		action.Effect, action.Summary, action.Diff, action.Command, action.Paths, verdict.Dangerous)
	sum := sha256.Sum256(facts)
	return hex.EncodeToString(sum[:])
}
