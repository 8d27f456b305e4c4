package server

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"time"

	"github.com/rind/rind"
)

// The errors of a [Store].
var (
	ErrBusy     = errors.New("the thread has a run in progress")
	ErrNotFound = errors.New("no such thread")
)

// Running is the status of a thread whose last run hasn't finished.
const Running rind.Status = "running"

// A Thread is what clients may know of a conversation.
type Thread struct {
	ID string `json:"id"`
	// Title is the start of the first message.
	Title   string      `json:"title"`
	Updated time.Time   `json:"updated"`
	Status  rind.Status `json:"status"`
	// Session is the session id from the latest run:finished event that had one.
	Session string `json:"session,omitempty"`
	// Pending are the approvals that may be answered.
	Pending []rind.ApprovalRequest `json:"pending,omitempty"`
}

// A Record is all that is kept of a thread beside its events.
type Record struct {
	Thread
	// State is the runs' [rind.State]. It never reaches a client.
	State json.RawMessage `json:"state,omitempty"`
}

// A Store keeps threads: for each a record, and a list of events that only
// grows. It must be safe for concurrent use, and where it is shared, by several
// processes. Thread ids pass [ValidThreadID]. Neither side changes a value
// after handing it over.
type Store interface {
	// Claim takes the sole right to write a thread, or returns [ErrBusy] at
	// once. A claim ends with its process. Until it is released the store may
	// call cancel, which doesn't block: for Cancel, or because the claim is lost.
	Claim(ctx context.Context, id string, cancel func()) (Claim, error)
	// Cancel has the cancel function of the thread's present claim called soon,
	// whichever process holds it. It has no effect on a later claim.
	Cancel(ctx context.Context, id string) error
	// Thread returns [ErrNotFound] until a record has been written.
	Thread(ctx context.Context, id string) (Thread, error)
	// Threads returns at most limit threads, the last updated first.
	Threads(ctx context.Context, limit int) ([]Thread, error)
	// Events yields a thread's events, leaving out the first after of them.
	// The loop's body may be slow, and must not hold up a writer.
	Events(ctx context.Context, id string, after int) iter.Seq2[json.RawMessage, error]
}

// A Claim writes one thread. Its methods are called one at a time.
type Claim interface {
	// Stored returns the record and the number of events as they were when the
	// claim was taken. A new thread has the zero record.
	Stored() (Record, int)
	// Write appends events, each one line of JSON, and then replaces the record
	// unless it is nil. Readers must never see the record without the events.
	// After an error only Release is called.
	Write(ctx context.Context, events []json.RawMessage, record *Record) error
	// Release ends the claim.
	Release(ctx context.Context) error
}

// ValidThreadID reports whether id is 1 to 100 ASCII letters, digits, hyphens
// and underscores.
func ValidThreadID(id string) bool {
	for _, c := range []byte(id) {
		if (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '-' && c != '_' {
			return false
		}
	}
	return id != "" && len(id) <= 100
}
