package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy/script"
)

// shellTool is the word by which a rule speaks of commands.
const shellTool = "bash"

// A rule is a tool's name, with or without a pattern for its command or paths.
type rule struct {
	text    string
	tool    string
	pattern string
	path    pathPattern
	host    string
	// granted marks a rule from the answer "always". Such a rule may hold only for
	// read-only uses, or outside the project too.
	granted, readOnly, anywhere bool
}

func (p *Policy) parseRules(list string, texts []string) ([]rule, error) {
	rules := make([]rule, 0, len(texts))
	for _, text := range texts {
		r, err := p.parseRule(text)
		// A command pasted from a web page would silently match nothing.
		if err == nil && r.tool == shellTool && strings.Contains(r.pattern, "\u00a0") {
			err = errors.New("it holds a no-break space; type its spaces again")
		}
		if err != nil {
			return nil, fmt.Errorf("%s rule %q: %w", list, text, err)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

func (p *Policy) parseRule(text string) (r rule, err error) {
	text = strings.TrimSpace(text)
	tool, rest, open := strings.Cut(text, "(")
	r = rule{text: text, tool: strings.ToLower(strings.TrimSpace(tool))}
	if r.tool == "" || strings.Trim(r.tool, "abcdefghijklmnopqrstuvwxyz0123456789_-.:*") != "" {
		return rule{}, errors.New("a rule is a tool's name, such as write_file, or a name and a pattern, such as bash(go test *)")
	}
	if r.tool == "run_command" {
		r.tool = shellTool
	}
	// A rule such as curl or Read(.env) would silently cover nothing.
	if !p.mayBeTool(r.tool) {
		return rule{}, fmt.Errorf("there is no tool %s; write a command as bash(curl *), "+
			"and a path as read_file(PATH) or write_file(PATH)", r.tool)
	}
	if !open {
		return r, nil
	}
	pattern, closed := strings.CutSuffix(rest, ")")
	// Trim only what the shell takes for space. Any other character is part of a program's name.
	r.pattern = strings.Trim(pattern, " \t\n")
	switch {
	case !closed:
		return rule{}, errors.New("the pattern's closing ) must end the rule; give each rule by itself")
	case r.pattern == "":
		return rule{}, fmt.Errorf("the pattern is empty; write %s alone to cover every call", r.tool)
	case r.tool == fetchTool:
		r.host, err = parseHostPattern(r.pattern)
	case r.tool != shellTool:
		r.path, err = p.parsePathPattern(r.pattern)
	}
	return r, err
}

// mayBeTool takes any name with an underscore, since servers add tools later.
func (p *Policy) mayBeTool(name string) bool {
	if name == shellTool || strings.ContainsAny(name, "_*") {
		return true
	}
	_, known := p.config.Traits(name)
	return known
}

func (r rule) names(tool string) bool { return wildcard(r.tool, strings.ToLower(tool)) }

// covers reports whether the rule's pattern takes in a path. Only an absolute
// pattern reaches outside the project. A deny rule matches more: letter case doesn't
// count, and a leading slash may stand for the project's folder.
func (r rule) covers(path Path, denying bool) bool {
	pattern, name := r.path, path.Rel
	if pattern.absolute {
		name = filepath.ToSlash(path.Abs)
	} else if path.Outside {
		return false
	}
	if !denying {
		return pattern.matches(name)
	}
	return pattern.matches(name) || pattern.folded().matches(strings.ToLower(name)) ||
		pattern.absolute && !path.Outside && pattern.folded().matches("/"+strings.ToLower(path.Rel))
}

// wildcard matches text against a pattern in which * is any text and \ makes
// the next byte literal.
func wildcard(pattern, text string) bool {
	p, t, star, retry := 0, 0, -1, 0
	for t < len(text) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			star, retry = p, t
			continue
		}
		next := p
		if next+1 < len(pattern) && pattern[next] == '\\' {
			next++
		}
		switch {
		case next < len(pattern) && pattern[next] == text[t]:
			p, t = next+1, t+1
		case star >= 0:
			retry++
			p, t = star, retry
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// allowFlag returns the flags that allow the rules, quoted for a shell.
func allowFlag(rules ...string) string {
	flags := make([]string, len(rules))
	for i, text := range rules {
		flags[i] = "--allow " + plaintext.ShellWord(text)
	}
	return strings.Join(flags, " ")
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
