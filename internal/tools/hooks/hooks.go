// Package hooks runs a project's own commands on events, as an interceptor.
package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/plaintext"
)

const (
	defaultSeconds = 30
	maxSeconds     = 600
	maxOutput      = 4000
)

// Config lists the hooks of each event type, in the order they run.
type Config map[string][]Hook

// A Hook is a command that gets an event as JSON on its standard input.
type Hook struct {
	// Command is a line for the system's shell.
	Command string `json:"command"`
	// Tools limits a tool:call or tool:result hook to these names, which may hold *.
	Tools          []string `json:"tools,omitempty"`
	TimeoutSeconds float64  `json:"timeout_seconds,omitempty"`
}

// Parse reads the value of settings.hooks, which may be empty. It is strict,
// because a guard that silently never runs is worse than an error.
func Parse(raw json.RawMessage) (Config, error) {
	if len(raw) == 0 {
		return nil, nil
	}
	var written Config
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&written); err != nil {
		cause := strings.TrimPrefix(err.Error(), "json: ")
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			cause = "unexpected " + wrong.Value
		}
		const example = `{"tool:call": [{"command": "./check.sh", "tools": ["bash"], "timeout_seconds": 5}]}`
		return nil, fmt.Errorf("settings.hooks: %s; write it like %s", cause, example)
	}
	config := Config{}
	for _, key := range slices.Sorted(maps.Keys(written)) {
		event := strings.ToLower(strings.TrimSpace(key))
		if event != rind.TypeToolCall && event != rind.TypeToolResult && event != rind.TypeRunFinished {
			return nil, fmt.Errorf("settings.hooks: there are no hooks on %q; use tool:call, tool:result or run:finished", key)
		}
		for i, hook := range written[key] {
			if err := hook.check(event); err != nil {
				return nil, fmt.Errorf("settings.hooks: hook %d of %s: %w", i+1, key, err)
			}
			config[event] = append(config[event], hook)
		}
	}
	return config, nil
}

func (h Hook) check(event string) error {
	switch {
	case strings.TrimSpace(h.Command) == "":
		return errors.New(`it needs a "command"`)
	case h.TimeoutSeconds < 0 || h.TimeoutSeconds > maxSeconds:
		return fmt.Errorf(`"timeout_seconds" must be between 0 and %d`, maxSeconds)
	case event == rind.TypeRunFinished && len(h.Tools) > 0:
		return errors.New(`"tools" has no meaning here; remove it`)
	}
	for _, pattern := range h.Tools {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" || strings.ContainsAny(pattern, ",|( ") {
			return fmt.Errorf(`%q is not a tool's name; list each apart, like ["bash", "mcp__*"]`, pattern)
		}
	}
	return nil
}

// Interceptor runs the hooks in a folder, with an environment. A tool:call
// hook that doesn't exit with 0 in time refuses the call; for the other
// events, that is a warning.
func (c Config) Interceptor(dir string, env []string) rind.Interceptor {
	return func(run *rind.Run, e rind.Event) (rind.Event, error) {
		for _, hook := range c[e.Type] {
			if !hook.covers(e) {
				continue
			}
			ctx := run.Context()
			if e.Type == rind.TypeRunFinished {
				ctx = context.WithoutCancel(ctx) // a cancelled run finishes too
			}
			err := hook.run(ctx, dir, env, e)
			switch {
			case err == nil:
			case e.Type == rind.TypeToolCall:
				return e, &rind.Refusal{Reason: "a hook refused the call: " + err.Error()}
			case ctx.Err() == nil:
				// The event must go on whatever becomes of the warning.
				_ = run.Emit(rind.Notice{Message: fmt.Sprintf("%s hook: %v", e.Type, err), Warning: true}.Event())
			}
		}
		return e, nil
	}
}

// Covers reports whether any hook runs on an event.
func (c Config) Covers(e rind.Event) bool {
	return slices.ContainsFunc(c[e.Type], func(h Hook) bool { return h.covers(e) })
}

func (h Hook) covers(e rind.Event) bool {
	if len(h.Tools) == 0 {
		return true
	}
	tool, err := rind.Decode[struct{ Name string }](e)
	return err != nil || slices.ContainsFunc(h.Tools, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		if pattern == "run_command" {
			pattern = "bash" // as in allow rules
		}
		matched, _ := path.Match(pattern, strings.ToLower(tool.Name)) // Parse checked it
		return matched
	})
}

func (h Hook) run(ctx context.Context, dir string, env []string, e rind.Event) error {
	// Unescaped, so that a hook which greps for && or > finds it.
	input, err := humanjson.Line(e)
	if err != nil {
		return err
	}
	limit := time.Duration(cmp.Or(h.TimeoutSeconds, defaultSeconds) * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output := child.NewTail(maxOutput)
	cmd := child.Shell(ctx, h.Command)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, env, bytes.NewReader(input), output, output
	err = cmd.Run()
	name, said := plaintext.Line(h.Command, 60), strings.TrimSpace(plaintext.Clean(output.String()))
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it succeeded, and left something running
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("`%s` took over %s; mend it or raise its timeout_seconds", name, limit)
	case said != "":
		return fmt.Errorf("%s (`%s`, %w)", said, name, err)
	default:
		return fmt.Errorf("`%s`: %w", name, err)
	}
}
