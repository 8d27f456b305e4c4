package agent

import (
	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// A Journal stores a conversation. It gets one call at a time.
type Journal interface {
	// Append stores an entry. When it returns, the entry must survive the process.
	Append(Entry) error
	// Claim reports whether this is the first claim of an approval's id, among
	// all copies of the conversation.
	Claim(id string) (bool, error)
}

// An Entry is one fact about a conversation, which is the sum of its entries
// in order. Entries encode as JSON.
type Entry struct {
	// Task is the id of the call that started the worker whose entry this is.
	Task string `json:"task,omitempty"`
	// Agent names that worker.
	Agent   string       `json:"agent,omitempty"`
	Message *llm.Message `json:"message,omitempty"`
	// Shown goes with a tool's result.
	Shown *Shown `json:"shown,omitempty"`
	Reset *Reset `json:"reset,omitempty"`
	Asked *Asked `json:"asked,omitempty"`
	// Started is the id of a call that is about to run, and so must not run again.
	Started string `json:"started,omitempty"`
	// Grants are what the user answered "always" to.
	Grants []string    `json:"grants,omitempty"`
	Usage  *rind.Usage `json:"usage,omitempty"`
	// Event was emitted by a tool.
	Event *rind.Event `json:"event,omitempty"`
	// EventKey is what an Amendment of Event calls it.
	EventKey string `json:"event_key,omitempty"`
	// Amendment is stored only when an interceptor changed or dropped an event.
	Amendment *Amendment `json:"amendment,omitempty"`
}

// fromUser reports whether the entry is a message that the user sent to the manager.
func (e Entry) fromUser() bool {
	return e.Message != nil && e.Message.Role == llm.RoleUser && e.Message.Content != "" && e.Task == ""
}

// An Amendment tells [Replay] what the reader got in place of an earlier entry's event.
type Amendment struct {
	// Of says which event that is, in a form that only this package reads.
	Of string `json:"of"`
	// Event is nil if the reader got nothing.
	Event *rind.Event `json:"event,omitempty"`
}

// Shown is the part of a result that is for people, not the model.
type Shown struct {
	Summary   string   `json:"summary,omitempty"`
	Diff      string   `json:"diff,omitempty"`
	Images    []string `json:"images,omitempty"`
	Artifacts []string `json:"artifacts,omitempty"`
	Needs     string   `json:"needs,omitempty"`
	// Content is the event's content, where the model got another wording.
	Content *string `json:"content,omitempty"`
}

// A Reset is the one way that what was already sent to a model changes. It
// drops the reasoning so far, which providers bind to the old prefix.
type Reset struct {
	// Prefix fingerprints a new model, system prompt and tool list; System is that prompt.
	Prefix string `json:"prefix,omitempty"`
	System string `json:"system,omitempty"`
	// Summary replaces all but the last Keep messages.
	Summary string `json:"summary,omitempty"`
	Keep    int    `json:"keep,omitempty"`
	// Images is how many of the newest images stay; the rest become notes.
	Images *int `json:"images,omitempty"`
	// Clear forgets the conversation.
	Clear bool `json:"clear,omitempty"`
}

// Asked is a call that waits for consent.
type Asked struct {
	Request rind.ApprovalRequest `json:"request"`
	// Call has the arguments as the interceptors left them.
	Call llm.ToolCall `json:"call"`
	// Basis fingerprints the action that was shown.
	Basis string `json:"basis"`
	// Grants are what the answer "always" gives.
	Grants []string `json:"grants,omitempty"`
}

const stateKey = "agent.entries"

// memoryJournal keeps entries for a run's state. Runs of one state take turns,
// so an approval that is still pending is unclaimed.
type memoryJournal struct{ entries []Entry }

func (j *memoryJournal) Append(e Entry) error {
	j.entries = append(j.entries, e)
	return nil
}

func (j *memoryJournal) Claim(string) (bool, error) { return true, nil }

func fromState(state *rind.State) (c *Conversation, save func() error, err error) {
	entries, err := rind.Get[[]Entry](state, stateKey)
	journal := &memoryJournal{entries}
	return Restore(journal, entries), func() error { return rind.Set(state, stateKey, journal.entries) }, err
}
