package server

import (
	"container/list"
	"context"
	"encoding/json"
	"iter"
	"sync"
)

const (
	memoryBudget = 256 << 20
	// threadOverhead is roughly what an empty thread takes.
	threadOverhead = 512
)

// NewMemoryStore returns a store that lasts as long as the process. Past
// 256 MiB it forgets the idle threads that were updated longest ago.
func NewMemoryStore() Store {
	return &memoryStore{threads: map[string]*memoryThread{}, budget: memoryBudget}
}

type memoryStore struct {
	mu           sync.Mutex
	threads      map[string]*memoryThread
	recent       list.List // of *memoryThread that have a record, the last updated first
	size, budget int
}

// A memoryThread is also its own claim, which is held while cancel is set.
type memoryThread struct {
	store  *memoryStore
	id     string
	place  *list.Element
	record Record
	events []json.RawMessage
	size   int
	cancel func()
}

func (m *memoryStore) Claim(_ context.Context, id string, cancel func()) (Claim, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := m.threads[id]
	if t == nil {
		t = &memoryThread{store: m, id: id}
		m.threads[id] = t
		t.grow(threadOverhead)
	} else if t.cancel != nil {
		return nil, ErrBusy
	}
	t.cancel = cancel
	return t, nil
}

func (m *memoryStore) Cancel(_ context.Context, id string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.threads[id]; t != nil && t.cancel != nil {
		t.cancel()
	}
	return nil
}

func (m *memoryStore) Thread(_ context.Context, id string) (Thread, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t := m.threads[id]; t != nil && t.place != nil {
		return t.record.Thread, nil
	}
	return Thread{}, ErrNotFound
}

func (m *memoryStore) Threads(_ context.Context, limit int) ([]Thread, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var threads []Thread
	for at := m.recent.Front(); at != nil && len(threads) < limit; at = at.Next() {
		threads = append(threads, at.Value.(*memoryThread).record.Thread)
	}
	return threads, nil
}

func (m *memoryStore) Events(_ context.Context, id string, after int) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		var events []json.RawMessage
		m.mu.Lock()
		if t := m.threads[id]; t != nil {
			events = t.events[min(after, len(t.events)):]
		}
		m.mu.Unlock()
		for _, event := range events {
			if !yield(event, nil) {
				return
			}
		}
	}
}

func (m *memoryStore) forget(t *memoryThread) {
	delete(m.threads, t.id)
	m.size -= t.size
	if t.place != nil {
		m.recent.Remove(t.place)
	}
}

func (t *memoryThread) grow(n int) {
	t.size += n
	t.store.size += n
}

func (t *memoryThread) Stored() (Record, int) { return t.record, len(t.events) }

func (t *memoryThread) Write(_ context.Context, events []json.RawMessage, record *Record) error {
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	t.events = append(t.events, events...)
	for _, event := range events {
		t.grow(cap(event))
	}
	if record == nil {
		return nil
	}
	t.grow(len(record.State) - len(t.record.State))
	t.record = *record
	if t.place == nil {
		t.place = t.store.recent.PushFront(t)
	}
	t.store.recent.MoveToFront(t.place)
	return nil
}

func (t *memoryThread) Release(context.Context) error {
	m := t.store
	m.mu.Lock()
	defer m.mu.Unlock()
	for at := m.recent.Back(); at != nil && m.size > m.budget; {
		old := at.Value.(*memoryThread)
		at = at.Prev()
		if old.cancel == nil {
			m.forget(old)
		}
	}
	t.cancel = nil
	if t.place == nil {
		m.forget(t)
	}
	return nil
}
