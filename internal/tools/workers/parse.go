package workers

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/frontmatter"
	"github.com/rind/rind/internal/base/plaintext"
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
	if err := disk.CheckUTF8(text); err != nil {
		return Definition{}, err
	}
	fields, prompt, err := frontmatter.Parse[map[string]yaml.Node](text)
	if err != nil {
		return Definition{}, err
	}
	worker := Definition{Prompt: prompt}
	for key, value := range fields {
		if err := worker.set(strings.ToLower(key), &value); err != nil {
			return Definition{}, fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	worker.Name, err = frontmatter.Name("worker", cmp.Or(worker.Name, stem), maxName)
	switch {
	case err != nil:
		return Definition{}, err
	case worker.Description == "":
		return Definition{}, errors.New("it needs a description line, which tells the manager when to use it")
	case worker.Prompt == "":
		return Definition{}, errors.New("it needs a prompt, below the second ---")
	}
	return worker, nil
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
	}
	if value.Kind != yaml.ScalarNode && value.Decode(&listed) != nil {
		return errors.New("tools must be names with commas between, or a list")
	}
	d.Tools = []string{}
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }
	for name := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(listed, ",")), isSeparator) {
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
	case "webfetch":
		return "web_fetch"
	case "todowrite":
		return "todo"
	}
	return tool
}
