package control

import "github.com/rind/rind"

// A Job is a command that runs in the background.
type Job struct {
	ID      int    `json:"id"`
	Command string `json:"command"`
}

// TypeUserShell carries a [UserShell].
const TypeUserShell = "user:shell"

// A UserShell is a command that the user typed at a terminal, to run unasked.
// The agent takes it only as this Go value. Decoded JSON never is one, so
// nothing that arrives over a connection can run a command this way.
type UserShell struct {
	Command string `json:"command"`
}

// Event wraps the command in an event.
func (s UserShell) Event() rind.Event { return rind.Event{Type: TypeUserShell, Data: s} }
