package webapp

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/server"
)

// A sessionStore makes every session a thread. The session is the truth, and a
// thread's events are a drawing of it: whoever opens the thread first adds what
// the session has gained from other front ends.
type sessionStore struct {
	server.Store
	sessions session.Store
	replay   func(thread string) ([]rind.Event, error)
	// head returns the session that a thread is at, even one that has only just branched off.
	head func(thread string) string
	// prepare is called before anything is written.
	prepare func() error

	// mu keeps a reader's brief claim from looking like a run in progress.
	mu sync.Mutex
}

// A mark says how much of a session a thread's events show. It is kept as the
// record's state, which rind's agent has no use for.
type mark struct {
	Events int    `json:"events"`
	Sum    string `json:"sum"`
}

func markOf(events []rind.Event) mark {
	sum := sha256.New()
	for _, e := range events {
		_ = json.NewEncoder(sum).Encode(e) // they were read from JSON
	}
	return mark{len(events), hex.EncodeToString(sum.Sum(nil))}
}

// history returns what has happened in a session, and apart from it the
// requests for approval that still wait.
func (s *sessionStore) history(id string) (past, waiting []rind.Event, err error) {
	events, err := s.replay(id)
	end := len(events)
	for end > 0 && events[end-1].Type == rind.TypeApprovalRequest {
		end--
	}
	return events[:end], events[end:], err
}

func (s *sessionStore) Claim(ctx context.Context, id string, cancel func()) (server.Claim, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.claim(ctx, id, cancel)
}

func (s *sessionStore) claim(ctx context.Context, id string, cancel func()) (server.Claim, error) {
	if err := s.prepare(); err != nil {
		return nil, err
	}
	inner, err := s.Store.Claim(ctx, id, cancel)
	if err != nil {
		return nil, err
	}
	c := &sessionClaim{Claim: inner, store: s, id: id}
	c.record, c.count = inner.Stored()
	if err := c.catchUp(ctx); err != nil {
		return nil, errors.Join(err, inner.Release(ctx))
	}
	return c, nil
}

func (s *sessionStore) Thread(ctx context.Context, id string) (server.Thread, error) {
	thread, err := s.caughtUp(ctx, id)
	thread.Title = cmp.Or(s.sessions.Name(id), thread.Title)
	return thread, err
}

func (s *sessionStore) caughtUp(ctx context.Context, id string) (server.Thread, error) {
	thread, err := s.Store.Thread(ctx, id)
	if thread.Status == server.Running || s.head(id) == "" {
		return thread, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	claim, err := s.claim(ctx, id, func() {})
	if err == nil {
		err = claim.Release(ctx)
	}
	if err != nil && !errors.Is(err, server.ErrBusy) {
		return thread, err
	}
	return s.Store.Thread(ctx, id)
}

// Threads reads no transcript, so a thread that another front end has
// continued is listed as completed until it is opened. One that has had
// only commands is no conversation yet, and is left out.
func (s *sessionStore) Threads(ctx context.Context, limit int) ([]server.Thread, error) {
	threads, err := s.Store.Threads(ctx, limit)
	if err != nil {
		return nil, err
	}
	sessions, err := s.sessions.Conversations(limit)
	for _, meta := range sessions {
		id := meta.Thread
		if meta.Intent == "" || !server.ValidThreadID(id) {
			continue
		}
		listed := server.Thread{ID: id, Title: title(meta.Intent), Updated: meta.StartedAt, Status: rind.Completed, Session: meta.ID}
		at := slices.IndexFunc(threads, func(t server.Thread) bool { return t.ID == id })
		if at < 0 {
			threads = append(threads, listed)
			continue
		}
		threads[at].Title = cmp.Or(threads[at].Title, listed.Title)
		if threads[at].Status != server.Running && threads[at].Updated.Before(listed.Updated) {
			listed.Title = threads[at].Title
			threads[at] = listed
		}
	}
	for i, thread := range threads {
		threads[i].Title = cmp.Or(s.sessions.Name(thread.ID), thread.Title)
	}
	threads = slices.DeleteFunc(threads, func(t server.Thread) bool { return t.Title == "" })
	sorting.Stable(threads, func(a, b server.Thread) int { return b.Updated.Compare(a.Updated) })
	return threads[:min(limit, len(threads))], err
}

func title(text string) string { return fmt.Sprintf("%.200s", words.Line(text)) }

func firstMessage(events []rind.Event) string {
	for _, e := range events {
		if text, ok := e.Data.(rind.UserText); ok {
			return text.Content
		}
	}
	return ""
}

type sessionClaim struct {
	server.Claim
	store  *sessionStore
	id     string
	record server.Record
	count  int
	// rewound says that the events show more than the session now holds.
	rewound bool
}

func (c *sessionClaim) Stored() (server.Record, int) { return c.record, c.count }

// Write marks, at the end of a run, that the events show the whole session.
func (c *sessionClaim) Write(ctx context.Context, events []json.RawMessage, record *server.Record) error {
	c.rewound = c.rewound || hasRewind(events)
	switch {
	case record == nil:
	case c.rewound:
		record = &server.Record{Thread: record.Thread} // with no mark, the next reader draws it again
	case record.Status != server.Running:
		past, _, _ := c.store.history(c.id) // if it can't be read, it is drawn afresh when it can
		record = &server.Record{Thread: record.Thread}
		record.State, _ = json.Marshal(markOf(past)) // a number and a string
	}
	return c.Claim.Write(ctx, events, record)
}

// catchUp adds the events that the thread lacks. Where the session isn't simply
// longer, as after a rewind, they draw it again from the start. After a crash they
// draw only the run that was cut short from the session, and repeat the rest.
func (c *sessionClaim) catchUp(ctx context.Context) error {
	past, waiting, err := c.store.history(c.id)
	if err != nil || c.store.head(c.id) == "" {
		return err
	}
	next := c.record
	next.Pending = nil
	for _, e := range waiting {
		request, _ := rind.Decode[rind.ApprovalRequest](e) // the agent made it
		next.Pending = append(next.Pending, request)
	}
	var shown mark
	_ = json.Unmarshal(c.record.State, &shown) // without a mark, nothing is shown
	interrupted := c.record.Status == server.Running
	continues := shown.Events <= len(past) && markOf(past[:shown.Events]) == shown
	var events []rind.Event
	// earlier goes between the first of the events and the rest.
	var earlier []json.RawMessage
	switch {
	case c.count == 0:
		events = past
	case !continues:
		events = slices.Concat([]rind.Event{{Type: control.TypeCleared}}, past, c.rewindReport(ctx))
	case interrupted:
		if earlier, err = c.beforeLastRun(ctx); err != nil {
			return err
		}
		events = append([]rind.Event{{Type: control.TypeCleared}}, past[shown.Events:]...)
	case shown.Events == len(past) && slices.Equal(next.Pending, c.record.Pending):
		return nil
	default:
		events = past[shown.Events:]
	}
	events = slices.Concat(events, waiting)

	meta, err := c.store.sessions.Find(c.store.head(c.id))
	if err != nil {
		return err
	}
	next.ID, next.Session = c.id, meta.ID
	next.Title = cmp.Or(title(firstMessage(past)), next.Title, title(meta.Intent))
	next.Updated = slices.MaxFunc([]time.Time{next.Updated, meta.StartedAt}, time.Time.Compare)
	next.State, _ = json.Marshal(markOf(past)) // a number and a string
	if !interrupted {                          // the server ends that run itself
		next.Status = rind.Completed
		if len(waiting) > 0 {
			next.Status = rind.Suspended
		}
		events = append(events, rind.Event{Type: rind.TypeRunFinished, Data: rind.RunFinished{Status: next.Status, Session: meta.ID}})
	}
	lines := make([]json.RawMessage, len(events))
	for i, e := range events {
		e.ID, e.Meta.ThreadID, e.Meta.Role = cmp.Or(e.ID, rand.Text()), c.id, cmp.Or(e.Meta.Role, "assistant")
		if lines[i], err = json.Marshal(e); err != nil {
			return err
		}
	}
	if len(earlier) > 0 {
		lines = slices.Insert(lines, 1, earlier...)
	}
	c.record, c.count = next, c.count+len(lines)
	return c.Claim.Write(ctx, lines, &next)
}
