package agent

import (
	"context"
	"slices"
)

// A Gate rules on every planned call, a worker's too. It may be called from
// several goroutines, and again for the same call after an approval.
type Gate func(ctx context.Context, call *Call, action Action) Verdict

// A Ruling says whether a call may run.
type Ruling int

// The rulings. The zero value asks, so an empty Verdict lets nothing through.
const (
	Ask Ruling = iota
	Allow
	Block
)

// A Verdict is a gate's answer.
type Verdict struct {
	Ruling Ruling
	// Reason says why. The model is told the reason for a block.
	Reason string
	// Dangerous marks the question as one to read with care.
	Dangerous bool
	// Grants are added to [Call.Grants] if the user answers "always". With
	// none, that answer isn't offered.
	Grants []string
	// AskOnce adds the Grants after a plain "yes" too. Reason should say so.
	AskOnce bool
	// Needs says what would allow the call when no one can be asked.
	Needs string
	// Confined tells the tool that the call is allowed only inside its sandbox.
	Confined bool
}

// askForEffects is the gate of an agent that was given none.
func askForEffects(_ context.Context, call *Call, action Action) Verdict {
	if action.Effect == "" || slices.Contains(call.Grants, call.Name) {
		return Verdict{Ruling: Allow}
	}
	return Verdict{Ruling: Ask, Grants: []string{call.Name}}
}
