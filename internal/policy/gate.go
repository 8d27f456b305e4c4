package policy

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/agent"
)

const needsTrusted = "--mode trusted"

// Gate is the [agent.Gate] of the policy. The grants that it offers are allow rules.
func (p *Policy) Gate(ctx context.Context, call *agent.Call, action agent.Action) agent.Verdict {
	if action.Effect == Fetch {
		return p.gateHost(call, action.Host)
	}
	if action.Effect == Command || action.Effect == Unsandboxed {
		return p.gateCommand(ctx, call, action)
	}
	paths, err := p.resolveAll(action)
	if err != nil {
		return block(err.Error())
	}
	if r, found := p.denied(call, paths); found {
		return deniedBy(r)
	}
	switch {
	case p.config.ReadOnly && action.Effect != "" && action.Effect != Read:
		return block(readOnlyReason)
	case p.Mode() == Plan && !fitsPlan(call, action.Effect):
		return block(planReason)
	case p.Mode() == Workspace && action.Effect == Write && !slices.ContainsFunc(paths, func(path Path) bool { return !ordinary(path) }):
		return agent.Verdict{Ruling: agent.Allow}
	case action.Effect == "" || p.Mode() == Trusted:
		return agent.Verdict{Ruling: agent.Allow}
	}
	return p.consent(call, action.Effect, paths)
}

const readOnlyReason = "this conversation is read-only; describe the change instead"

func block(reason string) agent.Verdict { return agent.Verdict{Ruling: agent.Block, Reason: reason} }

func deniedBy(r rule) agent.Verdict {
	return block(fmt.Sprintf("the project's policy denies %s, in every mode; don't try another way to do it", r.text))
}

func (p *Policy) resolveAll(action agent.Action) ([]Path, error) {
	resolve := p.Resolve
	if action.Effect == Write {
		resolve = p.ResolveWrite
	}
	paths := make([]Path, len(action.Paths))
	for i, path := range action.Paths {
		var err error
		paths[i], err = resolve(path)
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func (p *Policy) denied(call *agent.Call, paths []Path) (rule, bool) {
	for _, r := range p.deny {
		if r.pattern == "" && r.names(call.Name) {
			return r, true
		}
		covered := r.pattern != "" && slices.ContainsFunc(paths, func(path Path) bool { return r.covers(path, true) })
		if covered && (r.names(call.Name) || p.bothWritePaths(call, r.tool)) {
			return r, true
		}
	}
	return rule{}, false
}

// bothWritePaths reports whether the call's tool and the other are both file tools.
// Either can make any change, so a path that is denied to one is denied to both.
func (p *Policy) bothWritePaths(call *agent.Call, other string) bool {
	if call.Traits.Writes != agent.WritesPaths {
		return false
	}
	traits, _ := p.config.Traits(other)
	return traits.Writes == agent.WritesPaths
}

// allowRules returns the rules and grants that name the call's tool.
func (p *Policy) allowRules(call *agent.Call) []rule {
	rules := slices.Clone(p.allow)
	for _, grant := range slices.Concat(call.Grants, p.Saved()) {
		text, readOnly := strings.CutSuffix(grant, readOnlyGrant)
		text, anywhere := strings.CutSuffix(text, anywhereGrant)
		if r, err := p.parseRule(text); err == nil {
			r.granted, r.readOnly, r.anywhere = true, readOnly, anywhere
			rules = append(rules, r)
		}
	}
	return slices.DeleteFunc(rules, func(r rule) bool { return !r.names(call.Name) })
}

// consent rules on a call that is not a command, and that the mode alone doesn't allow.
func (p *Policy) consent(call *agent.Call, effect agent.Effect, paths []Path) agent.Verdict {
	if effect == Read && !slices.ContainsFunc(paths, func(path Path) bool { return path.Outside }) {
		return agent.Verdict{Ruling: agent.Allow}
	}
	rules := p.allowRules(call)
	wholeTool := slices.ContainsFunc(rules, func(r rule) bool { return r.pattern == "" })
	needsTool := effect != Read && !wholeTool && len(paths) == 0
	var verdict agent.Verdict
	for _, path := range paths {
		if slices.ContainsFunc(rules, func(r rule) bool { return r.pattern != "" && r.covers(path, false) }) {
			continue
		}
		if !path.Outside {
			needsTool = needsTool || effect != Read && !wholeTool
			continue
		}
		mayReadOutside := effect == Read && (wholeTool || p.isAttached(path.Abs))
		if !mayReadOutside {
			verdict.Reason = path.Abs + " is outside the project"
			verdict.Grants = append(verdict.Grants, call.Name+"("+escapeGlob(filepath.ToSlash(path.Abs))+")")
		}
	}
	if needsTool {
		verdict.Grants = append(verdict.Grants, call.Name)
	}
	if len(verdict.Grants) == 0 {
		return agent.Verdict{Ruling: agent.Allow}
	}
	verdict.Needs = allowFlag(verdict.Grants...)
	return verdict
}
