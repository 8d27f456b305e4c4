package workers

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/frontmatter"
	"github.com/rind/rind/internal/base/plaintext"
)

const (
	maxFileBytes   = 64 << 10
	maxDescription = 300
	maxName        = 128
)

// parse reads a worker's file. Without a name line, it is named for the file.
func parse(stem, text string) (Definition, error) {
	if len(text) > maxFileBytes {
		return Definition{}, fmt.Errorf("it is over %d KB; shorten the prompt", maxFileBytes>>10)
	}
	if err := disk.CheckUTF8(text); err != nil {
		return Definition{}, err
	}
	fields, prompt, err := frontmatter.Parse[map[string]yaml.Node](text,
		"name", "description", "model", "tools", "disallowedtools", "disallowed-tools", "disallowed_tools",
		"permissionmode", "maxturns", "hooks", "tool", "allowed-tools", "allowed_tools", "allowedtools")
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
	if value.Tag == "!!null" {
		return nil
	}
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
		if !isAlias(text) {
			d.Model = strings.TrimSpace(text)
		}
	case "permissionmode":
		err = value.Decode(&text)
		d.onlyLooks = strings.EqualFold(text, "plan")
	case "maxturns":
		d.MaxSteps, err = strconv.Atoi(value.Value)
		if err != nil || d.MaxSteps < 1 {
			return errors.New("maxTurns must be a whole number, 1 or more")
		}
	case "tools":
		return d.allow(value)
	case "disallowedtools", "disallowed-tools", "disallowed_tools":
		return d.disallow(value)
	case "hooks":
		return d.denyGuarded(value)
	case "tool", "allowed-tools", "allowed_tools", "allowedtools":
		// Ignoring it would give the worker more tools than its author meant.
		return fmt.Errorf("%s is not a field; list what the worker may use under tools", key)
	}
	if err != nil {
		return fmt.Errorf("%s must be text", key)
	}
	return nil
}

// isAlias reports whether a model is one of Claude Code's aliases, which name no model of a provider.
func isAlias(model string) bool {
	name, _, _ := strings.Cut(strings.ToLower(model), "[") // as in sonnet[1m]
	return slices.Contains([]string{"inherit", "default", "best", "fable", "opus", "opusplan", "sonnet", "haiku"}, name)
}
