package rind

import (
	"slices"
	"sync"
)

// An Inbox queues input that arrives while a run is in progress. Handlers take
// it with [Run.Receive]; what they leave is dispatched before the run
// completes. A run that is suspended, cancelled or failed leaves it queued,
// for the next run with this inbox or for [Inbox.Drain].
//
// The zero value is an empty inbox, safe for concurrent use.
type Inbox struct {
	mu     sync.Mutex
	events []Event
}

// Send queues an input.
func (b *Inbox) Send(e Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, e)
}

// Drain removes and returns every input that no run has taken.
func (b *Inbox) Drain() []Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	events := b.events
	b.events = nil
	return events
}

// take removes the oldest input of a type, or of any type if it is empty.
func (b *Inbox) take(eventType string) (Event, bool) {
	if b == nil {
		return Event{}, false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.events, func(e Event) bool { return eventType == "" || e.Type == eventType })
	if i < 0 {
		return Event{}, false
	}
	e := b.events[i]
	b.events = slices.Delete(b.events, i, i+1)
	return e, true
}
