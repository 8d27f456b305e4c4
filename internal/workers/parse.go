package workers

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/plaintext"
)

const (
	maxFileBytes   = 64 << 10
	maxDescription = 300
	maxName        = 40
)

// parse reads a worker's file. Without a name line, it is named for the file.
func parse(stem, text string) (Definition, error) {
	if len(text) > maxFileBytes {
		return Definition{}, fmt.Errorf("it is over %d KB; shorten the prompt", maxFileBytes>>10)
	}
	if !utf8.ValidString(text) {
		return Definition{}, errors.New("the text is not UTF-8; save the file as UTF-8")
	}
	parts := regexp.MustCompile(`(?s)\A(\s*---[ \t]*\n.*?\n)[ \t]*---[ \t]*(?:\n(.*))?\z`).FindStringSubmatch(text)
	if parts == nil {
		return Definition{}, errors.New("it must start with a description line between two lines of ---")
	}
	var fields map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(protectDescription(parts[1])), &fields); err != nil {
		return Definition{}, errors.New(plaintext.Line(strings.TrimPrefix(err.Error(), "yaml: "), 200) + "; each line between the --- must be like `name: value`")
	}
	worker := Definition{Prompt: strings.TrimSpace(parts[2])}
	for key, value := range fields {
		if err := worker.set(strings.ToLower(key), &value); err != nil {
			return Definition{}, fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	worker.Name = strings.Join(strings.Fields(strings.ToLower(cmp.Or(worker.Name, stem))), "-")
	switch {
	case worker.Name == "" || utf8.RuneCountInString(worker.Name) > maxName || strings.ContainsFunc(worker.Name, notInName):
		return Definition{}, fmt.Errorf("%q can't name a worker; use up to %d letters, digits, - and _", worker.Name, maxName)
	case worker.Description == "":
		return Definition{}, errors.New("it needs a description line, which tells the manager when to use it")
	case worker.Prompt == "":
		return Definition{}, errors.New("it needs a prompt, below the second ---")
	}
	return worker, nil
}

func notInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
}

// protectDescription puts a bare description in quotes. People write it as
// prose, where YAML would take ": " for a mapping and " #" for a comment.
func protectDescription(header string) string {
	prose := regexp.MustCompile(`(?im)^(description:[ \t]+)([^"'|>\s].*(?:\n[ \t]+\S.*)*)`)
	return prose.ReplaceAllStringFunc(header, func(field string) string {
		parts := prose.FindStringSubmatch(field)
		return parts[1] + "'" + strings.ReplaceAll(parts[2], "'", "''") + "'"
	})
}

func (d *Definition) set(key string, value *yaml.Node) error {
	var text string
	var err error
	switch key {
	case "name":
		err = value.Decode(&d.Name)
	case "description":
		err = value.Decode(&text)
		d.Description = plaintext.Line(text, maxDescription)
	case "model":
		err = value.Decode(&text)
		switch strings.ToLower(text) {
		case "inherit", "sonnet", "opus", "haiku": // Claude Code's aliases, which name no model of a provider
		default:
			d.Model = strings.TrimSpace(text)
		}
	case "tools":
		return d.setTools(value)
	case "tool", "allowed-tools", "allowed_tools", "allowedtools", "disallowedtools":
		// Ignoring it would give the worker more tools than its author meant.
		return fmt.Errorf("%s is not a field; list what the worker may use under tools", key)
	}
	if err != nil {
		return fmt.Errorf("%s must be text", key)
	}
	return nil
}

func (d *Definition) setTools(value *yaml.Node) error {
	listed := []string{value.Value}
	if value.Tag == "!!null" {
		return nil
	} else if value.Kind != yaml.ScalarNode && value.Decode(&listed) != nil {
		return errors.New("tools must be names with commas between, or a list")
	}
	d.Tools = []string{}
	for name := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(listed, ",")), func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		if _, err := path.Match(name, ""); err != nil || strings.ContainsAny(name, "()") {
			return fmt.Errorf("%q is not a tool's name; limits on a tool belong in the project's policy", name)
		}
		d.Tools = append(d.Tools, ownName(name))
	}
	return nil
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
	case "todowrite":
		return "todo"
	}
	return tool
}
