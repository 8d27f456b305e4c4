package compose

import (
	"time"

	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/git"
)

// situation says the date, the repository's state and the mode, unless the model was last told the same.
// It goes with a message because a system prompt that changed would lose the provider's cache.
func (c Composer) situation(repository git.State, notes *session.Notes) string {
	text := "Today is " + time.Now().Format("Monday, 2006-01-02") + ". " + describeRepository(repository) + describeMode(c.Policy.Mode())
	if text == notes.Situation {
		return ""
	}
	notes.Situation = text
	return text
}

func describeRepository(state git.State) string {
	if state.Branch == "" {
		return ""
	}
	text := "Git branch: " + state.Branch
	switch {
	case state.Dirty:
		text += ", with uncommitted changes"
	case state.Checked:
		text += ", clean"
	}
	if state.Stale {
		text += " when last checked"
	}
	return text + ". "
}

// describeMode is all that a message says of the mode.
func describeMode(mode policy.Mode) string {
	text := "Permission mode: " + string(mode) + "."
	switch mode {
	case policy.Workspace:
		text += " Edits and commands run unasked. Commands are sandboxed: they can write the project, but not .git, and have no network." +
			" Commit with git_commit. Pass unsandboxed only for what needs more, such as an install or a server for the user."
	case policy.Plan:
		text += " Change nothing: read, and run commands that don't write the project." +
			" Then answer with a short, concrete plan; rind offers the user to carry it out."
	}
	return text
}
