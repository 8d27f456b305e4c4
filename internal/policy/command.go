package policy

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy/sandbox"
	"github.com/rind/rind/internal/policy/script"
)

// The Reason of a verdict that allows a command.
const (
	ViaMode   = "trusted"
	ViaRule   = "allowlisted"
	ViaParser = "read-only"
	ViaJudge  = "judge:auto"
)

// A grant covers a program inside the project, unless one of these follows it.
const (
	readOnlyGrant = " when read-only"
	anywhereGrant = " outside the project too"
)

func (p *Policy) analyze(ctx context.Context, command string, skipSlowChecks bool) (script.Script, error) {
	return script.Analyze(ctx, command, script.Project{
		Root: p.root, Home: p.home, Env: p.CommandEnviron(), POSIX: Shell() == "sh", Protected: p.Protected,
		SkipSlowChecks: skipSlowChecks,
		Locate: func(path string) script.Place {
			resolved, err := p.Resolve(path)
			if err != nil {
				clean := p.locate(filepath.Clean(path))
				protected := errors.Is(err, ErrProtected)
				return script.Place{Abs: clean.Abs, Outside: clean.Outside || !protected, Protected: protected}
			}
			return script.Place{Abs: resolved.Abs, Outside: resolved.Outside && !p.isAttached(resolved.Abs), Governs: p.governs(resolved)}
		},
	})
}

func (p *Policy) gateCommand(ctx context.Context, call *agent.Call, action agent.Action) agent.Verdict {
	mode := p.Mode()
	command := strings.Trim(action.Command, " \t\n")
	sandboxed := mode == Workspace || mode == Plan
	parsed, err := p.analyze(ctx, command, (mode == Trusted || sandboxed) && !p.config.ReadOnly)
	if err != nil {
		return block(err.Error())
	}
	worst := parsed.Worst()
	denials := slices.DeleteFunc(slices.Clone(p.deny), func(r rule) bool { return !r.names(call.Name) })
	if i := slices.IndexFunc(denials, func(r rule) bool { return r.denies(command, parsed) }); i >= 0 {
		return deniedBy(denials[i])
	}
	mayHideDenied := len(denials) > 0 && isOpaque(parsed)
	switch {
	case worst.Class == script.System:
		return block("system commands are blocked in every mode: " + worst.Reason + "; the user can run it themselves")
	case p.config.ReadOnly && worst.Class > script.ReadOnly:
		return block(readOnlyReason)
	case mode == Trusted && !p.config.ReadOnly && !mayHideDenied:
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaMode}
	case sandboxed && !p.config.ReadOnly:
		return p.gateSandboxed(ctx, request{call, command, parsed, action.Effect == Unsandboxed, mayHideDenied}, mode)
	case worst.Class == script.Destructive && mode == Auto:
		return block("auto mode blocks destructive commands: " + worst.Reason + "; find a gentler way, or ask the user to run it")
	case worst.Class == script.Destructive:
		return agent.Verdict{Reason: worst.Reason, Dangerous: true, Needs: needsTrusted}
	}
	return p.commandConsent(ctx, call, command, parsed, mode)
}

func isOpaque(parsed script.Script) bool {
	for part := range parsed.All() {
		if part.Opaque {
			return true
		}
	}
	return false
}

// commandConsent rules on a command that is neither blocked nor destructive.
func (p *Policy) commandConsent(ctx context.Context, call *agent.Call, command string, parsed script.Script, mode Mode) agent.Verdict {
	_, sandboxErr := sandbox.Status()
	canConfine := sandboxErr == nil
	_, failedConfined := p.unconfined.Load(command)
	rules := slices.DeleteFunc(p.allowRules(call), func(r rule) bool { return r.readOnly && failedConfined })
	class := parsed.Worst().Class
	uncovered := slices.DeleteFunc(slices.Clone(parsed.Parts), func(part script.Part) bool {
		return part.Class == script.Neutral && class > script.Neutral ||
			slices.ContainsFunc(rules, func(r rule) bool { return r.allows(part) })
	})
	if slices.ContainsFunc(rules, func(r rule) bool { return r.isExactly(command) }) {
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaRule}
	}
	if len(uncovered) == 0 && len(parsed.Parts) > 0 {
		// Only the parser says that the command reads, so a grant for reading runs it in the sandbox.
		judged := slices.ContainsFunc(parsed.Parts, func(part script.Part) bool {
			return slices.ContainsFunc(rules, func(r rule) bool { return r.readOnly && r.allows(part) })
		})
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaRule, Confined: judged && class <= script.ReadOnly && canConfine}
	}
	if mode != Strict && !failedConfined {
		if class <= script.ReadOnly {
			return agent.Verdict{Ruling: agent.Allow, Reason: ViaParser, Confined: canConfine}
		}
		uncovered = slices.DeleteFunc(uncovered, func(part script.Part) bool { return part.Class <= script.ReadOnly })
		if len(uncovered) == 0 {
			return agent.Verdict{Ruling: agent.Allow, Reason: ViaRule}
		}
	}
	unclassed := func(part script.Part) bool { return part.Class == script.Unknown || part.Class == script.Code }
	// In strict mode the judge could clear nothing, and would only keep the user from the question.
	if mode != Strict && slices.ContainsFunc(uncovered, unclassed) {
		switch answer := p.judge(ctx, call, command); {
		case answer == agent.Block:
			return block("the judge model found the command harmful; find another way, or ask the user to run it")
		case answer == agent.Allow && mode == Auto && class == script.Unknown && canConfine && !failedConfined:
			return agent.Verdict{Ruling: agent.Allow, Reason: ViaJudge, Confined: true}
		}
	}
	if failedConfined {
		return question(command, []script.Part{{Class: script.Other, Reason: "the sandbox stopped it, so it would run without one"}})
	}
	return question(command, uncovered)
}

// question asks about the parts that nothing allows, and offers the narrowest grants that cover them.
func question(command string, uncovered []script.Part) agent.Verdict {
	verdict := agent.Verdict{Reason: script.Script{Parts: uncovered}.Worst().Reason}
	var rules []string
	for _, part := range uncovered {
		if part.Family == "" || len(part.Beyond) > 0 || part.Opaque {
			rules = nil
			break
		}
		text := shellTool + "(" + escape(part.Family, `\*`) + " *)"
		if !slices.Contains(rules, text) {
			rules = append(rules, text)
		}
		if part.Class <= script.ReadOnly {
			text += readOnlyGrant
		} else if part.Outside {
			text += anywhereGrant
		}
		if !slices.Contains(verdict.Grants, text) {
			verdict.Grants = append(verdict.Grants, text)
		}
	}
	if rules == nil {
		rules = []string{shellTool + "(" + escape(command, `\*`) + ")"}
		verdict.Grants = rules
	}
	verdict.Needs = allowFlag(rules...)
	return verdict
}
