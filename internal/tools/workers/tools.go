package workers

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/policy/foreign"
)

// An entry is a tool as a file lists it, such as Read or Bash(git *).
type entry struct {
	written string
	// name is in lower case, without the limit in brackets.
	name    string
	limited bool
}

// entries reads a list, or text with commas or spaces between.
func entries(key string, value *yaml.Node) ([]entry, error) {
	listed := []string{value.Value}
	if value.Kind != yaml.ScalarNode && value.Decode(&listed) != nil {
		return nil, fmt.Errorf("%s must be names with commas between, or a list", key)
	}
	depth := 0
	isSeparator := func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth == 0 && (r == ',' || r == ';' || unicode.IsSpace(r))
	}
	var list []entry
	for written := range strings.FieldsFuncSeq(strings.Join(listed, ","), isSeparator) {
		name, limit, limited := strings.Cut(strings.ToLower(written), "(")
		if _, err := path.Match(name, ""); err != nil || name == "" {
			return nil, fmt.Errorf("%q is not a tool's name; write it like Read or Bash(git *)", written)
		}
		list = append(list, entry{written: written, name: name, limited: limited && limit != "*)"})
	}
	if depth != 0 {
		return nil, fmt.Errorf("the brackets in %s don't pair up; write a tool like Bash(git *)", key)
	}
	return list, nil
}

// delegates reports whether the tool starts other workers, which no worker can.
func (e entry) delegates() bool { return e.name == "agent" || e.name == "task" }

func (d *Definition) allow(value *yaml.Node) error {
	list, err := entries("tools", value)
	d.Tools = []string{}
	for _, tool := range list {
		switch {
		case tool.delegates():
		case tool.limited:
			d.withhold(tool.written)
		default:
			d.Tools = append(d.Tools, ownName(tool.name))
		}
	}
	return err
}

func (d *Definition) disallow(value *yaml.Node) error {
	list, err := entries("disallowedTools", value)
	for _, tool := range list {
		if tool.limited && !tool.delegates() {
			d.withhold(tool.written)
		}
		d.deny(tool.name)
	}
	return err
}

func (d *Definition) deny(tool string) {
	d.denied = append(d.denied, ownName(tool))
	d.denied = append(d.denied, foreign.Tools(tool)...)
}

// withhold notes that the worker goes without a tool, since a limit on it can't be kept.
func (d *Definition) withhold(what string) { d.withheld = append(d.withheld, what) }

// denyGuarded takes away the tools that the file's own hooks would check, since rind doesn't run those.
// It notes the other hooks, which stop no call, for a warning.
func (d *Definition) denyGuarded(value *yaml.Node) error {
	var hooks map[string][]struct {
		Matcher string `yaml:"matcher"`
	}
	if value.Decode(&hooks) != nil {
		return errors.New("hooks must hold a list for each event, such as PreToolUse")
	}
	const guards = "PreToolUse"
	for _, event := range slices.Sorted(maps.Keys(hooks)) {
		if event != guards && len(hooks[event]) > 0 {
			d.unrun = append(d.unrun, event)
		}
	}
	for _, hook := range hooks[guards] {
		for tool := range strings.SplitSeq(strings.ReplaceAll(hook.Matcher, ",", "|"), "|") {
			tool = strings.ReplaceAll(strings.TrimSpace(tool), ".*", "*")
			isForeignPattern := strings.Contains(tool, "*") && !strings.HasPrefix(tool, "mcp__")
			if tool == "" || isForeignPattern || strings.ContainsAny(tool, `\.+?()[]{}^$`) {
				tool = "*"
			}
			d.deny(strings.ToLower(tool))
			d.withhold("a hook on " + tool)
		}
	}
	return nil
}

func matchesAny(patterns []string, tool string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToLower(tool)) // parse checked it
		return matched
	})
}

// ownName lets a file written for Claude Code keep its tools.
func ownName(tool string) string {
	switch tool {
	case "read":
		return "read_file"
	case "write":
		return "write_file"
	case "edit", "multiedit":
		return "edit_file"
	case "glob", "ls":
		return "list_files"
	case "grep":
		return "search_files"
	case "run_command":
		return "bash"
	case "webfetch":
		return "web_fetch"
	case "todowrite":
		return "todo"
	}
	server, isMCP := strings.CutPrefix(tool, "mcp__")
	if isMCP && !strings.Contains(server, "__") && !strings.HasSuffix(server, "*") {
		return tool + "__*"
	}
	return tool
}
