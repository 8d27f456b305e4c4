package foreign

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

var (
	errNoSuchTool = errors.New("rind has no such tool")
	errNoMatch    = errors.New("rind has no rule like it; write one under deny in .rind/policy.json")
)

// rind cuts an MCP tool's name that is too long for providers, and ends it in a hash.
const (
	maxToolName    = 64
	keptOfLongName = 55
)

// A restriction is one of Claude Code's rules in rind's terms.
type restriction struct{ deny, protect []string }

func (r restriction) String() string {
	if len(r.protect) > 0 {
		return "protect " + strings.Join(r.protect, ", ")
	}
	return strings.Join(r.deny, ", ")
}

func denial(rules ...string) restriction { return restriction{deny: rules} }

func (r *reader) translate(text string) (restriction, error) {
	tool, rest, open := strings.Cut(strings.TrimSpace(text), "(")
	tool = strings.ToLower(strings.TrimSpace(tool))
	pattern, closed := strings.CutSuffix(rest, ")")
	pattern = strings.TrimSpace(strings.NewReplacer(`\(`, "(", `\)`, ")", "\u00a0", " ").Replace(pattern))
	switch {
	case open && !closed:
		return restriction{}, errors.New("its ( is not closed; end the rule with )")
	case slices.Contains([]string{"websearch", "powershell", "askuserquestion", "enterplanmode", "exitplanmode", "lsp"}, tool):
		return restriction{}, errNoSuchTool
	case pattern == "" || pattern == "*":
		return wholeTool(tool)
	}
	switch tool {
	case "bash":
		if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
			return denial(commandPrefix(strings.TrimSpace(prefix))), nil
		}
		return denial("bash(" + pattern + ")"), nil
	case "read", "grep", "glob", "ls", "notebookread":
		globs, err := r.globs(pattern)
		return restriction{protect: globs}, err
	case "edit", "write", "multiedit", "notebookedit":
		globs, err := r.globs(pattern)
		var rules []string
		for _, glob := range globs {
			rules = append(rules, "write_file("+glob+")", "edit_file("+glob+")")
		}
		return denial(rules...), err
	case "webfetch":
		host, ok := strings.CutPrefix(strings.ToLower(pattern), "domain:")
		if !ok {
			return restriction{}, errors.New("it names no domain; write it like WebFetch(domain:example.com)")
		}
		if host = strings.TrimSpace(host); host == "*" {
			return wholeTool(tool)
		}
		return denial("web_fetch(" + host + ")"), nil
	}
	return restriction{}, errNoMatch
}

// commandPrefix ends the prefix at a word, unless it plainly stops inside one, as "rm -rf /" does.
func commandPrefix(prefix string) string {
	if strings.LastIndexAny(prefix, "/=:*") == len(prefix)-1 {
		return "bash(" + prefix + "*)"
	}
	return "bash(" + prefix + " *)"
}

// Tools returns the names, which may hold *, of rind's tools that do the work of one of Claude Code's.
func Tools(tool string) []string {
	whole, _ := wholeTool(tool) // none does the work of an unknown tool
	var names []string
	for _, rule := range whole.deny {
		name, _, _ := strings.Cut(rule, "(")
		names = append(names, name)
	}
	return names
}

func wholeTool(tool string) (restriction, error) {
	switch tool {
	case "bash", "*":
		return denial(tool), nil
	case "read":
		return denial("read_file", "search_files", "list_files", "git_diff"), nil
	case "grep":
		return denial("search_files"), nil
	case "glob", "ls":
		return denial("list_files"), nil
	case "edit", "multiedit":
		return denial("edit_file", "write_file"), nil
	case "write":
		return denial("write_file"), nil
	case "notebookedit":
		return denial("edit_file(*.ipynb)", "write_file(*.ipynb)"), nil
	case "webfetch":
		return denial("web_fetch"), nil
	case "task", "agent":
		return denial("delegate_task"), nil
	case "skill":
		return denial("compile_skill"), nil
	case "todowrite":
		return denial("todo*"), nil
	}
	server, isMCP := strings.CutPrefix(tool, "mcp__")
	switch {
	case !isMCP:
		return restriction{}, errNoMatch
	case len(tool) > maxToolName:
		return denial(tool[:keptOfLongName] + "*"), nil
	case strings.Contains(server, "__") || strings.HasSuffix(server, "*"):
		return denial(tool), nil
	}
	return denial(tool + "__*"), nil
}

// globs returns rind's patterns for a path. Where it could start from several folders, it holds for each.
func (r *reader) globs(pattern string) ([]string, error) {
	where := r.config.Places
	starts := slices.Compact([]string{r.file.Base, where.Root()})
	switch {
	case strings.HasPrefix(pattern, "!"):
		return nil, errors.New("rind can't make an exception to a denial; list what should be denied")
	case strings.Contains(pattern, `\`):
		return nil, errors.New("it holds a backslash; write the path with /")
	case strings.HasPrefix(pattern, "//"):
		return []string{absolute(pattern[1:])}, nil
	case pattern == "~" || strings.HasPrefix(pattern, "~/"):
		return []string{pattern}, nil
	case strings.HasPrefix(pattern, "/") && r.file.Own:
		starts = []string{filepath.Dir(r.file.Path), where.Root()}
	case strings.HasPrefix(pattern, "/"):
		starts = []string{r.file.Base}
	default:
		pattern = strings.TrimPrefix(pattern, "./")
		// As in .gitignore, a single name matches at any depth.
		name := strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/")
		if !strings.Contains(name, "/") && strings.Trim(name, ".") != "" {
			pattern = "**/" + pattern
		}
	}
	pattern = strings.TrimPrefix(pattern, "/")
	var globs []string
	for _, start := range starts {
		if start == where.Root() && !strings.HasPrefix(pattern, "..") {
			globs = append(globs, "./"+pattern)
		} else {
			globs = append(globs, literal(start)+"/"+pattern)
		}
	}
	return globs, nil
}

// absolute undoes the way that Claude Code writes C:\ on Windows, as /c/.
func absolute(path string) string {
	if drive, rest, _ := strings.Cut(path[1:], "/"); filepath.Separator == '\\' && len(drive) == 1 && drive != "*" {
		return drive + ":/" + rest
	}
	return path
}

// literal returns a glob that matches only the folder.
func literal(dir string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "[{]", "}", "[}]").Replace(filepath.ToSlash(dir))
}
