package app

import (
	"cmp"
	"errors"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/session"
)

// maxOpenThreads is how many conversations stay in memory. Others are read
// again when next used.
const maxOpenThreads = 64

// Resume opens a session by its id, or the newest for "last", and returns the
// thread that continues it in a new folder.
func (a *App) Resume(id string) (string, error) {
	meta, err := a.sessions.Find(id)
	if err != nil {
		return "", err
	}
	name := cmp.Or(meta.Thread, meta.ID)
	t, err := a.openThread(name, meta.ID)
	if err != nil {
		return "", err
	}
	t.pinned = true
	a.mu.Lock()
	defer a.mu.Unlock()
	a.threads[name] = t
	return name, nil
}

// Replay returns a thread's conversation as the events that would draw it.
func (a *App) Replay(thread string) ([]rind.Event, error) {
	entries, err := a.entries(thread)
	events := agent.Replay(entries)
	for i := range events {
		events[i].Meta.ThreadID = thread
	}
	return events, err
}

// entries reads all that a thread has stored.
func (a *App) entries(thread string) ([]agent.Entry, error) {
	id := a.sessions.Head(thread)
	a.mu.Lock()
	if t := a.threads[thread]; t != nil && t.pinned {
		id, _ = t.session.Newest()
	}
	a.mu.Unlock()
	if id == "" {
		return nil, nil
	}
	chain, err := a.sessions.Load(id)
	return chain.Entries, err
}

// thread returns an open thread, and opens it if need be. It needs a.mu. With
// follow, a thread that another process has continued is opened again.
func (a *App) thread(name string, follow bool) (*thread, error) {
	t := a.threads[name]
	if t != nil && (t.busy || t.pinned || !follow) {
		return t, nil
	}
	if err := session.CheckThread(name); err != nil {
		return nil, err
	}
	head := a.sessions.Head(name)
	if t != nil {
		if own, _ := t.session.Newest(); own == head {
			return t, nil
		}
		t.close()
	}
	a.evict()
	t, err := a.openThread(name, head)
	if err == nil {
		a.threads[name] = t
	}
	return t, err
}

func (a *App) evict() {
	var oldest *thread
	for _, t := range a.threads {
		if !t.busy && !t.pinned && (oldest == nil || t.used.Before(oldest.used)) {
			oldest = t
		}
	}
	if oldest != nil && len(a.threads) >= maxOpenThreads {
		oldest.close()
		delete(a.threads, oldest.name)
	}
}

// acquire takes a thread for one input.
func (a *App) acquire(name string) (*thread, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	t, err := a.thread(name, true)
	if err != nil {
		return nil, err
	}
	if t.busy {
		return nil, errors.New("this conversation is busy with another run; wait for it, or cancel it")
	}
	t.busy = true
	a.warnings, t.warnings = append(a.warnings, t.warnings...), nil
	return t, nil
}

func (a *App) release(t *thread) {
	a.mu.Lock()
	defer a.mu.Unlock()
	t.busy, t.used = false, time.Now()
}
