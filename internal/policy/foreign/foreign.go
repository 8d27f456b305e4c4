// Package foreign takes the restrictions from Claude Code's settings. It never takes what would allow more.
package foreign

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
)

type settings struct {
	Permissions struct {
		Allow json.RawMessage `json:"allow"`
		Ask   json.RawMessage `json:"ask"`
		Deny  json.RawMessage `json:"deny"`
	} `json:"permissions"`
	Hooks json.RawMessage `json:"hooks"`
}

// Restrict adds the deny rules that it finds in config.Places to config, and says what became of each.
func Restrict(config *policy.Config) []places.Note {
	var notes []places.Note
	for _, file := range slices.Concat(config.Places.Claude("settings.json"), config.Places.Claude("settings.local.json")) {
		r := reader{config: config, file: file}
		r.read()
		notes = append(notes, r.notes...)
	}
	return notes
}

type reader struct {
	config *policy.Config
	file   places.Place
	notes  []places.Note
}

func (r *reader) note(outcome places.Outcome, format string, args ...any) {
	r.notes = append(r.notes, places.Note{Outcome: outcome, File: r.config.Places.Name(r.file.Path), Detail: fmt.Sprintf(format, args...)})
}

func (r *reader) read() {
	stored, err := disk.ReadJSON[settings](r.file.Path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return
	}
	if err != nil {
		cause := strings.TrimLeft(strings.TrimPrefix(err.Error(), r.file.Path), ": ")
		r.note(places.Failed, "its deny rules don't hold, as it can't be read (%s); mend the file", strings.ReplaceAll(cause, "; ", ", "))
		return
	}
	for _, entry := range entries(stored.Permissions.Deny) {
		r.take(entry)
	}
	if len(entries(stored.Permissions.Allow)) > 0 {
		r.note(places.Skipped, "another agent's allow rules are not applied; put those you want in .rind/policy.json")
	}
	if len(entries(stored.Permissions.Ask)) > 0 {
		r.note(places.Skipped, "ask rules are not applied, as rind's mode decides what asks; use strict mode, or deny them")
	}
	if hooks := string(stored.Hooks); hooks != "" && hooks != "{}" && hooks != "null" {
		r.note(places.Skipped, "another agent's hooks are not run; put those you want under settings.hooks in project.json")
	}
}

// entries takes a lone value for a list of one.
func entries(raw json.RawMessage) []json.RawMessage {
	var list []json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &list) != nil {
		return []json.RawMessage{raw}
	}
	return list
}

func (r *reader) take(entry json.RawMessage) {
	var text string
	if json.Unmarshal(entry, &text) != nil {
		r.note(places.Failed, `a deny rule is not text, so it doesn't hold; write it like "Bash(git push *)"`)
		return
	}
	own, err := r.translate(text)
	if err == nil {
		// Checked alone, so that a bad rule can't keep rind from starting.
		_, err = policy.New(policy.Config{Root: r.config.Root, Deny: own.deny, Protect: own.protect})
	}
	switch {
	case errors.Is(err, errNoSuchTool):
		r.note(places.Skipped, "deny %s is not needed, as %v", text, err)
	case err != nil:
		r.note(places.Failed, "deny %s doesn't hold: %v", text, err)
	default:
		r.config.Deny = append(r.config.Deny, own.deny...)
		r.config.Protect = append(r.config.Protect, own.protect...)
		r.note(places.Taken, "deny %s, as %s", text, own)
	}
}
