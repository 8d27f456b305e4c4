package policy

import (
	"context"
	"errors"
	"os/exec"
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

// Shell returns the shell that commands are judged for: bash, or else sh.
func Shell() string {
	if path, err := exec.LookPath("bash"); err == nil {
		return path
	}
	return "sh"
}

// CommandEnviron is [Policy.Environ] for a command that has no one at a
// terminal, less what would make the shell differ from the one it was judged for.
func (p *Policy) CommandEnviron() []string {
	env := slices.DeleteFunc(p.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "BASH_FUNC_") ||
			slices.Contains([]string{"BASH_ENV", "ENV", "CDPATH", "GLOBIGNORE", "SHELLOPTS", "BASHOPTS", "POSIXLY_CORRECT", "GPG_TTY"}, name)
	})
	return append(env, "PWD="+p.root, "TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat",
		"EDITOR=false", "VISUAL=false", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
		"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "SSH_ASKPASS_REQUIRE=never", "DEBIAN_FRONTEND=noninteractive")
}

func (p *Policy) analyze(ctx context.Context, command string, hasty bool) (script.Script, error) {
	return script.Analyze(ctx, command, script.Project{
		Root: p.root, Home: p.home, Env: p.CommandEnviron(), POSIX: Shell() == "sh", Hasty: hasty, Protected: p.Protected,
		Locate: func(path string) script.Place {
			resolved, err := p.Resolve(path)
			if err != nil {
				clean := p.locate(filepath.Clean(path))
				return script.Place{Abs: clean.Abs, Outside: clean.Outside || !errors.Is(err, ErrProtected), Protected: errors.Is(err, ErrProtected)}
			}
			return script.Place{Abs: resolved.Abs, Outside: resolved.Outside && !p.isAttached(resolved.Abs), Governs: p.governs(resolved)}
		},
	})
}

func (p *Policy) gateCommand(ctx context.Context, call *agent.Call, command string) agent.Verdict {
	mode := p.Mode()
	command = strings.Trim(command, " \t\n")
	parsed, err := p.analyze(ctx, command, mode == Trusted && !p.config.ReadOnly)
	if err != nil {
		return block(err.Error())
	}
	worst := parsed.Worst()
	denials := slices.DeleteFunc(slices.Clone(p.deny), func(r rule) bool { return !r.names(call.Name) })
	if i := slices.IndexFunc(denials, func(r rule) bool { return r.denies(command, parsed) }); i >= 0 {
		return deniedBy(denials[i])
	}
	switch {
	case worst.Class == script.System:
		return block("system commands are blocked in every mode: " + worst.Reason + "; the user can run it themselves")
	case p.config.ReadOnly && worst.Class > script.ReadOnly:
		return block(readOnlyReason)
	case mode == Trusted && !p.config.ReadOnly && (len(denials) == 0 || !isOpaque(parsed)):
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaMode}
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
	_, noSandbox := sandbox.Status()
	_, failedConfined := p.unconfined.Load(command)
	rules := slices.DeleteFunc(p.allowRules(call), func(r rule) bool { return r.readOnly && failedConfined })
	class := parsed.Worst().Class
	open := slices.DeleteFunc(slices.Clone(parsed.Parts), func(part script.Part) bool {
		return part.Class == script.Neutral && class > script.Neutral ||
			slices.ContainsFunc(rules, func(r rule) bool { return r.allows(part) })
	})
	if slices.ContainsFunc(rules, func(r rule) bool { return r.isExactly(command) }) {
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaRule}
	}
	if len(open) == 0 && len(parsed.Parts) > 0 {
		// A grant for reading rests on the parser's judgement, so the sandbox backs it.
		judged := slices.ContainsFunc(parsed.Parts, func(part script.Part) bool {
			return slices.ContainsFunc(rules, func(r rule) bool { return r.readOnly && r.allows(part) })
		})
		return agent.Verdict{Ruling: agent.Allow, Reason: ViaRule, Confined: judged && class <= script.ReadOnly && noSandbox == nil}
	}
	if mode != Strict && !failedConfined {
		if class <= script.ReadOnly {
			return agent.Verdict{Ruling: agent.Allow, Reason: ViaParser, Confined: noSandbox == nil}
		}
		if open = slices.DeleteFunc(open, func(part script.Part) bool { return part.Class <= script.ReadOnly }); len(open) == 0 {
			return agent.Verdict{Ruling: agent.Allow, Reason: ViaRule}
		}
	}
	if slices.ContainsFunc(open, func(part script.Part) bool { return part.Class == script.Unknown || part.Class == script.Code }) {
		switch answer := p.judge(ctx, call, command); {
		case answer == agent.Block:
			return block("the judge model found the command harmful; find another way, or ask the user to run it")
		case answer == agent.Allow && mode == Auto && class == script.Unknown && noSandbox == nil && !failedConfined:
			return agent.Verdict{Ruling: agent.Allow, Reason: ViaJudge, Confined: true}
		}
	}
	if failedConfined {
		return question(command, []script.Part{{Class: script.Other, Reason: "the sandbox stopped it, so it would run without one"}})
	}
	return question(command, open)
}

// question asks about the open parts, and offers the narrowest grants that cover them.
func question(command string, open []script.Part) agent.Verdict {
	verdict := agent.Verdict{Reason: script.Script{Parts: open}.Worst().Reason}
	var rules []string
	for _, part := range open {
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

// matchesCommand lets "go test *" match "go test" too.
func (r rule) matchesCommand(text string) bool {
	return wildcard(r.pattern, text) || strings.HasSuffix(r.pattern, " *") && wildcard(r.pattern, text+" ")
}

func (r rule) isExactly(command string) bool {
	return r.pattern != "" && r.pattern == escape(command, `\*`) || r.pattern == command && !strings.Contains(command, "*") && command != ""
}

// allows reports whether the rule covers one part. A pattern covers a word that
// goes beyond the program's ordinary use only if it names that word.
func (r rule) allows(part script.Part) bool {
	switch {
	case part.Opaque, r.readOnly && part.Class > script.ReadOnly, r.granted && part.Outside && !r.anywhere:
		return false
	case r.pattern == "" || r.pattern == "*":
		return true
	case r.granted && !strings.HasSuffix(r.pattern, " *"): // the grant was for one whole command
		return false
	case slices.ContainsFunc(part.Forms, r.isExactly):
		return true
	}
	fields := strings.Fields(r.pattern)
	for _, word := range part.Beyond {
		if !slices.ContainsFunc(fields, func(field string) bool { return field != "*" && wildcard(field, word) }) ||
			strings.Contains(word, "..") && !slices.Contains(fields, word) {
			return false
		}
	}
	return slices.ContainsFunc(part.Forms, r.matchesCommand)
}

// denies is wider than allows: any spelling of any part counts, with any further arguments.
func (r rule) denies(command string, parsed script.Script) bool {
	if r.pattern == "" || r.matchesCommand(command) {
		return true
	}
	wider := rule{pattern: strings.Join(strings.Fields(r.pattern), " ") + " *"}
	if strings.HasSuffix(r.pattern, "*") {
		wider.pattern = strings.TrimSuffix(wider.pattern, " *")
	}
	// Other agents write "git push:*" for "git push *".
	foreign := rule{pattern: strings.Replace(wider.pattern, ":*", " *", 1)}
	for part := range parsed.All() {
		for _, form := range slices.Concat(part.Forms, part.Aliases) {
			if wider.matchesCommand(form) || foreign.matchesCommand(form) {
				return true
			}
		}
	}
	return false
}
