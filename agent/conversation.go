package agent

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// A Conversation is a history with its pending approvals, grants and bills,
// kept in step with a [Journal]. Its methods are safe for concurrent use.
type Conversation struct {
	mu      sync.Mutex
	journal Journal
	// histories has the manager's under "" and each live worker's under its task.
	histories map[string]*history
	pending   []Entry
	// calls holds every call id so far, and whether the call has started.
	calls     map[string]bool
	grants    []string
	bills     []Bill
	artifacts []string
}

// A Bill sums the requests for one model and purpose. Its cost is that of the
// requests that had a price; Unpriced counts the others.
type Bill struct {
	rind.Usage
	Requests, Unpriced int
}

// Restore rebuilds a conversation from the entries that a journal holds, which
// may be none. New entries go to the journal.
func Restore(journal Journal, entries []Entry) *Conversation {
	c := &Conversation{journal: journal, histories: map[string]*history{}, calls: map[string]bool{}}
	for _, e := range entries {
		c.apply(e)
	}
	return c
}

// Messages returns the history as a model would get it now.
func (c *Conversation) Messages() []llm.Message {
	return view(c, "", func(h *history) []llm.Message { return llm.Repair(h.messages) })
}

// Tokens estimates how much of the context window the history fills.
func (c *Conversation) Tokens() int { return view(c, "", (*history).tokens) }

// Pending returns the approval requests that wait for an answer.
func (c *Conversation) Pending() []rind.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	var events []rind.Event
	for _, e := range c.pending {
		event := e.Asked.Request.Event()
		event.Meta.Agent = e.Agent
		events = append(events, event)
	}
	return events
}

// Bills returns what the conversation has cost.
func (c *Conversation) Bills() []Bill {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.bills)
}

// Clear forgets the history and what waits for approval. Bills and grants stay.
// No run may be using the conversation, unless it is the caller's.
func (c *Conversation) Clear() error { return c.record(Entry{Reset: &Reset{Clear: true}}) }

func (c *Conversation) record(e Entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.journal.Append(e); err != nil {
		return fmt.Errorf("save the conversation: %w", err)
	}
	c.apply(e)
	return nil
}

func (c *Conversation) apply(e Entry) {
	if e.Reset != nil && e.Reset.Clear {
		clear(c.histories)
		c.pending, c.artifacts = nil, nil
	}
	h := c.history(e.Task)
	if e.Reset != nil {
		h.reset(*e.Reset)
	}
	if e.Message != nil {
		h.add(*e.Message)
		c.track(e)
	}
	if e.Asked != nil {
		c.settle(e.Asked.Call.ID)
		c.pending = append(c.pending, e)
	}
	if e.Started != "" {
		c.settle(e.Started)
		c.calls[e.Started] = true
	}
	c.grants = append(c.grants, e.Grants...)
	if e.Usage != nil {
		c.addBill(*e.Usage)
		if e.Usage.Purpose == "" {
			h.measure(*e.Usage)
		}
	}
}

// track follows a message's effect on calls, workers and artifacts.
func (c *Conversation) track(e Entry) {
	m := e.Message
	for _, call := range m.ToolCalls {
		c.calls[call.ID] = false
	}
	if m.Role == llm.RoleTool && m.ToolCallID != "" {
		c.settle(m.ToolCallID)
		delete(c.histories, m.ToolCallID)
	}
	if e.fromUser() {
		c.pending, c.artifacts = nil, nil
	}
	if e.Shown != nil {
		for _, path := range e.Shown.Artifacts {
			if !slices.Contains(c.artifacts, path) {
				c.artifacts = append(c.artifacts, path)
			}
		}
	}
}

// settle ends the wait of a call, and of the worker that it started.
func (c *Conversation) settle(callID string) {
	c.pending = slices.DeleteFunc(c.pending, func(e Entry) bool { return e.Asked.Call.ID == callID || e.Task == callID })
}

func (c *Conversation) addBill(u rind.Usage) {
	i := slices.IndexFunc(c.bills, func(b Bill) bool { return b.Model == u.Model && b.Purpose == u.Purpose })
	if i < 0 {
		i = len(c.bills)
		c.bills = append(c.bills, Bill{Usage: rind.Usage{Model: u.Model, Purpose: u.Purpose}})
	}
	c.bills[i].Add(Bill{Usage: u, Requests: 1})
	if u.Cost == nil {
		c.bills[i].Unpriced++
	}
}

// Add adds another bill's figures to b.
func (b *Bill) Add(other Bill) {
	b.Requests += other.Requests
	b.Unpriced += other.Unpriced
	b.InputTokens += other.InputTokens
	b.CachedTokens += other.CachedTokens
	b.CacheWriteTokens += other.CacheWriteTokens
	b.OutputTokens += other.OutputTokens
	if other.Cost != nil && b.Cost != nil {
		b.Cost = new(*b.Cost + *other.Cost)
	} else if other.Cost != nil {
		b.Cost = other.Cost
	}
}

// history returns a task's history, and makes it if need be. The caller holds the lock.
func (c *Conversation) history(task string) *history {
	if c.histories[task] == nil {
		c.histories[task] = new(history)
	}
	return c.histories[task]
}

// view reads one history under the lock.
func view[T any](c *Conversation, task string, read func(*history) T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return read(c.history(task))
}

// asked finds a pending approval.
func (c *Conversation) asked(match func(Asked) bool) (Entry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.pending, func(e Entry) bool { return match(*e.Asked) }); i >= 0 {
		return c.pending[i], true
	}
	return Entry{}, false
}

func (c *Conversation) askedAbout(callID string) (Entry, bool) {
	return c.asked(func(a Asked) bool { return a.Call.ID == callID })
}

func (c *Conversation) claim(id string) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.journal.Claim(id)
}

func (c *Conversation) started(callID string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls[callID]
}

// reserve reports whether a call id was free, and takes it.
func (c *Conversation) reserve(callID string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, taken := c.calls[callID]
	if !taken {
		c.calls[callID] = false
	}
	return !taken
}

func (c *Conversation) granted() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.grants)
}

func (c *Conversation) savedArtifacts() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.artifacts)
}
