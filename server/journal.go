package server

import (
	"context"
	"encoding/json"
	"sync"
	"time"
)

const (
	// queueBytes of events may wait for the store before the run has to.
	queueBytes = 256 << 10
	// tailBytes of stored events are kept at hand, beside the last batch, for
	// readers that keep up. Slower ones read from the store.
	tailBytes = 256 << 10
	// storeTimeout bounds a write, so that a dead store can't hold a run for ever.
	storeTimeout = 30 * time.Second
)

// A journal carries one run's events to the store, and from there to readers.
// No reader sees an event before it is stored, so every cursor survives a
// crash. Events that arrive during a write go in the next one together.
type journal struct {
	claim Claim
	// stop cancels the run when a write fails.
	stop func()

	mu sync.Mutex
	// written is signalled after each write.
	written sync.Cond
	writing bool
	queue   []json.RawMessage
	queued  int
	record  *Record
	// tail holds the last events stored; end is the cursor of the very last.
	tail     []json.RawMessage
	tailSize int
	end      int
	changed  chan struct{}
	closed   bool
	err      error
}

// add queues an event, a record, or both. It waits while the store is behind.
func (j *journal) add(event json.RawMessage, record *Record) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.queued > queueBytes && j.err == nil {
		j.written.Wait()
	}
	if j.err != nil {
		return
	}
	if event != nil {
		j.queue, j.queued = append(j.queue, event), j.queued+len(event)
	}
	if record != nil {
		j.record = record
	}
	if !j.writing {
		j.writing = true
		go j.drain()
	}
}

func (j *journal) drain() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.err == nil && (j.queue != nil || j.record != nil) {
		events, record := j.queue, j.record
		j.queue, j.queued, j.record = nil, 0, nil
		j.written.Broadcast()
		j.mu.Unlock()
		err := j.write(events, record)
		j.mu.Lock()
		j.publish(events, err)
	}
	j.writing = false
	j.written.Broadcast()
}

func (j *journal) write(events []json.RawMessage, record *Record) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	return j.claim.Write(ctx, events, record)
}

func (j *journal) publish(events []json.RawMessage, err error) {
	if j.err = err; err != nil {
		j.stop()
	} else {
		for j.tailSize > tailBytes {
			j.tail, j.tailSize = j.tail[1:], j.tailSize-len(j.tail[0])
		}
		for _, event := range events {
			j.tailSize += len(event)
		}
		j.tail, j.end = append(j.tail, events...), j.end+len(events)
	}
	if j.changed != nil {
		close(j.changed)
		j.changed = nil
	}
}

// sync waits until all that was added is stored.
func (j *journal) sync() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.writing {
		j.written.Wait()
	}
	return j.err
}

// close stores the last events and releases the claim. Readers get them only
// after freed has run, so that one who answers at once finds the thread free.
func (j *journal) close(events []json.RawMessage, record *Record, freed func()) error {
	err := j.sync()
	if err == nil {
		err = j.write(events, record)
	}
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	releaseErr := j.claim.Release(ctx)
	freed()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	if j.publish(events, err); err != nil {
		return err
	}
	return releaseErr
}

// A view is what a reader at some cursor can have now.
type view struct {
	// events follow the cursor, unless the reader is behind: then it must read
	// the store up to end.
	events []json.RawMessage
	behind bool
	end    int
	// changed is closed when there is more. It is nil if there never will be.
	changed <-chan struct{}
	err     error
}

func (j *journal) view(after int) view {
	j.mu.Lock()
	defer j.mu.Unlock()
	v := view{end: j.end, behind: j.end-after > len(j.tail), err: j.err}
	if !v.behind && after < j.end {
		v.events = j.tail[len(j.tail)-(j.end-after):]
	}
	if !j.closed {
		if j.changed == nil {
			j.changed = make(chan struct{})
		}
		v.changed = j.changed
	}
	return v
}
