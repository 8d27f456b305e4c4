package policy

import (
	"context"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy/script"
)

// ViaSandbox is the Reason of a verdict that allows a command because the sandbox holds it.
const ViaSandbox = "sandboxed"

const planReason = "plan mode changes nothing; put this in your plan, and rind will offer the user to carry it out"

// Next returns the mode after this one, in the order that a key cycles through. Trusted is never reached that way.
func (m Mode) Next() Mode {
	cycle := []Mode{Strict, Auto, Workspace, Plan}
	return cycle[(slices.Index(cycle, m)+1)%len(cycle)]
}

// WritesNothing reports whether the sandbox keeps a call from changing the project.
func (p *Policy) WritesNothing(verdict agent.Verdict) bool {
	return verdict.Confined && p.Mode() != Workspace
}

// fitsPlan reports whether a call that is not a command leaves the project as it is, and costs nothing.
func fitsPlan(call *agent.Call, effect agent.Effect) bool {
	if effect != "" && effect != Read {
		return false
	}
	watchesJob := call.Traits.Kind == agent.KindExecute
	return watchesJob || call.Traits.Writes == agent.WritesNothing && !call.Traits.Spends
}

// ordinary reports whether workspace mode may write a path unasked. Other
// agents' settings can start programs, and hold deny rules that rind follows.
func ordinary(path Path) bool {
	settings := func(name string) bool {
		return slices.Contains([]string{".claude", ".codex", ".cursor", ".gemini"}, canonicalName(name))
	}
	return !path.Outside && !slices.ContainsFunc(strings.Split(path.Rel, "/"), settings)
}

// A request is a command that is neither denied nor a system command.
type request struct {
	call    *agent.Call
	command string
	parsed  script.Script
	// unsandboxed is what the model asked for. mayHideDenied says that a deny rule can't see what would run.
	unsandboxed, mayHideDenied bool
}

// gateSandboxed rules on a command in workspace or plan mode.
func (p *Policy) gateSandboxed(ctx context.Context, r request, mode Mode) agent.Verdict {
	worst := r.parsed.Worst()
	switch {
	case mode == Plan && (r.unsandboxed || worst.Class == script.Destructive):
		return block(planReason)
	case worst.Class == script.Destructive:
		return agent.Verdict{Reason: worst.Reason, Dangerous: true, Needs: needsTrusted}
	case !r.unsandboxed && !r.mayHideDenied && p.hasSandbox(r.call):
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaSandbox, Confined: true}
	}
	// It would run with the user's rights, so it gets the checks that the sandbox made needless.
	parsed, err := p.analyze(ctx, r.command, false)
	if err != nil {
		return block(err.Error())
	}
	if mode == Plan && parsed.Worst().Class > script.ReadOnly {
		return block("this command can't be sandboxed, and may write. " + planReason)
	}
	verdict := p.commandConsent(ctx, r.call, r.command, parsed, Strict)
	verdict.Confined = false
	if verdict.Ruling == agent.Ask && r.unsandboxed {
		verdict.Reason = "it would run outside the sandbox, with your rights"
	}
	return verdict
}

// hasSandbox says once that there is none.
func (p *Policy) hasSandbox(call *agent.Call) bool {
	err := p.SandboxError()
	if err != nil && p.toldOfNoSandbox.CompareAndSwap(false, true) {
		message := "There is no working sandbox here, so commands will ask first: " + err.Error()
		_ = call.Emit(rind.Notice{Message: message, Warning: true}.Event()) // the question follows either way
	}
	return err == nil
}
