package session

import (
	"maps"
	"slices"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/ui"
)

// An Entry is one fact about a conversation: the agent's, or rind's own, or both.
type Entry struct {
	agent.Entry
	Marks
}

// Marks are what rind stores beside the agent's entries. Those of a message are
// on the message's own line, so a crash keeps both or neither.
type Marks struct {
	// Turn is on each message of the user's. A message that has the turn of the
	// one before it was queued into that turn's run.
	Turn string `json:"turn,omitempty"`
	// At is when a message came, or when the conversation was rewound.
	At time.Time `json:"at,omitzero"`
	// Attachments are the names of a message's attachments.
	Attachments []string `json:"attachments,omitempty"`
	// Answer is on a message that answers a card, and is what front ends are given of it.
	Answer ui.Answer `json:"answer,omitempty"`
	// Notes replace the earlier ones.
	Notes *Notes `json:"notes,omitempty"`
	// Rewind takes the conversation back to just before the turn with this id.
	Rewind string `json:"rewind,omitempty"`
}

// Notes are what a conversation remembers beside its history.
type Notes struct {
	// Space is the id of the space in use, or "none". Empty leaves it to the project.
	Space string `json:"space,omitempty"`
	// Cast has the slugs of the characters and references named so far.
	Cast []string `json:"cast,omitempty"`
	// Attached has the version of each studio record that the history holds.
	Attached map[string]string `json:"attached,omitempty"`
	// MapQuery is the first message, until the model has had a whole file map for it.
	MapQuery string `json:"owed_map,omitempty"`
	// Situation is what the model was last told of the date, the repository and the mode.
	Situation string `json:"situation,omitempty"`
}

// Clone returns notes that share nothing with these.
func (n Notes) Clone() Notes {
	n.Cast = slices.Clone(n.Cast)
	n.Attached = maps.Clone(n.Attached)
	return n
}

// Equal reports whether two sets of notes say the same.
func (n Notes) Equal(other Notes) bool {
	return n.Space == other.Space && n.MapQuery == other.MapQuery && n.Situation == other.Situation &&
		slices.Equal(n.Cast, other.Cast) && maps.Equal(n.Attached, other.Attached)
}

// AgentEntries returns the agent's part of each entry.
func AgentEntries(entries []Entry) []agent.Entry {
	parts := make([]agent.Entry, len(entries))
	for i, e := range entries {
		parts[i] = e.Entry
	}
	return parts
}
