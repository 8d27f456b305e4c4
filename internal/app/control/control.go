// Package control is how rind's own front ends hold a conversation: the interface
// that they drive the agent through, and the events that aren't standard ones.
// Package webapp also uses the studio's stores and package app directly.
package control

import (
	"context"
	"iter"

	"github.com/rind/rind"
)

// An Agent is a project's agent. Its methods are safe for concurrent use, but
// a thread takes one run at a time.
type Agent interface {
	// Run is [rind.App.Run] for the thread named in input.Meta.ThreadID. An
	// unused thread id starts a conversation; no file is made until it has a message.
	Run(ctx context.Context, input rind.Event, options ...rind.RunOption) iter.Seq2[rind.Event, error]
	// Replay returns a thread's conversation as the events that would draw it,
	// with replies whole and unanswered approval requests last.
	Replay(thread string) ([]rind.Event, error)
	// Status answers at once, from what is already known.
	Status(thread string) Status
	// CycleMode does what "/mode next" does, at once, even while a thread is busy.
	CycleMode() error
	// Complete lists files and characters for what follows an @.
	Complete(prefix string) []Choice
	// Changed signals that Status may have changed outside a run, as when
	// indexing ends. It has one reader.
	Changed() <-chan struct{}
}

// Status is what a header and a sidebar show.
type Status struct {
	Project string `json:"project"`
	Root    string `json:"root"`
	// Model and ImageModel are "provider:model", or empty.
	Model      string `json:"model"`
	ImageModel string `json:"image_model,omitempty"`
	Mode       string `json:"mode"`
	// Thread is the conversation's id, which is the one to resume it by.
	Thread string `json:"thread,omitempty"`
	// Session and SessionDir are empty until the thread has a message.
	Session    string `json:"session,omitempty"`
	SessionDir string `json:"session_dir,omitempty"`
	Space      string `json:"space,omitempty"`
	Skill      string `json:"skill,omitempty"`
	// Usage sums the conversation. Its cost is nil if no request had a price,
	// and Unpriced counts the requests that had none.
	Usage    rind.Usage `json:"usage"`
	Unpriced int        `json:"unpriced,omitempty"`
	// ContextWindow is zero when unknown.
	ContextUsed   int             `json:"context_used"`
	ContextWindow int             `json:"context_window,omitempty"`
	IndexedFiles  int             `json:"indexed_files"`
	Instructions  []string        `json:"instructions,omitempty"`
	Git           string          `json:"git,omitempty"`
	Todo          []rind.TodoItem `json:"todo,omitempty"`
	// OwnCommands are the slash commands that the user and the project wrote.
	OwnCommands []Command `json:"-"`
	// Jobs are the conversation's background commands that are running.
	Jobs []Job `json:"jobs,omitempty"`
	// Demo is set when the model's replies are scripted, which the screen must say.
	Demo bool `json:"demo,omitempty"`
}

// Event types that commands answer with, beside notices.
const (
	// TypeChoices carries [Choices].
	TypeChoices = "choices"
	// TypeCleared says that the conversation was forgotten.
	TypeCleared = "cleared"
	// TypeClipboard carries a [Clipboard].
	TypeClipboard = "clipboard"
)

// Choices asks the user to pick an argument. The front end answers by sending
// Command again with the chosen value as its args.
type Choices struct {
	Command string   `json:"command"`
	Title   string   `json:"title"`
	Options []Choice `json:"options"`
	// Custom is set when a value that isn't listed may be typed.
	Custom bool `json:"custom,omitempty"`
	// Preview, if set, is what the choice would change. It is shown with the options.
	Preview *Review `json:"preview,omitempty"`
}

// A Choice is one row of a picker or a completion list.
type Choice struct {
	Value string `json:"value"`
	// Label, if set, is shown in place of Value.
	Label   string `json:"label,omitempty"`
	Detail  string `json:"detail,omitempty"`
	Current bool   `json:"current,omitempty"`
}

// Clipboard is text for the front end to copy.
type Clipboard struct {
	Text string `json:"text"`
}
