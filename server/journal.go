package server

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/rind/rind"
)

const (
	// queueLength events may wait for the store before the run has to.
	queueLength = 256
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
	stop  func()
	state rind.State
	// fault is set when an event doesn't encode, and drops those after it. It
	// is the writer's until sync returns.
	fault error

	mu sync.Mutex
	// written is signalled after each write.
	written sync.Cond
	writing bool
	queue   []rind.Event
	pending *Thread
	// tail holds the last events stored; end is the cursor of the very last.
	tail     []json.RawMessage
	tailSize int
	end      int
	changed  chan struct{}
	closed   bool
	err      error
}

// add queues an event. It waits while the store is behind.
func (j *journal) add(e *rind.Event) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for len(j.queue) >= queueLength && j.err == nil {
		j.written.Wait()
	}
	if j.err == nil {
		j.queue = append(j.queue, *e)
		j.wake()
	}
}

// save queues the thread's record, which takes the state as it is when written.
func (j *journal) save(thread Thread) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.pending = &thread
	j.wake()
}

// wake starts a writer if there is none. Encoding is the writer's work too, so
// the deep stack that it needs goes when the writer does, and an idle run stays small.
func (j *journal) wake() {
	if !j.writing {
		j.writing = true
		go j.drain()
	}
}

func (j *journal) drain() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.err == nil && (j.queue != nil || j.pending != nil) {
		events, thread := j.queue, j.pending
		j.queue, j.pending = nil, nil
		j.written.Broadcast()
		j.mu.Unlock()
		lines, err := j.write(events, thread)
		j.mu.Lock()
		j.publish(lines, err)
	}
	j.writing = false
	j.written.Broadcast()
}

func (j *journal) write(events []rind.Event, thread *Thread) ([]json.RawMessage, error) {
	lines := make([]json.RawMessage, 0, len(events))
	for i := 0; i < len(events) && j.fault == nil; i++ {
		line, err := encodeEvent(&events[i])
		j.fault = err
		if err != nil {
			j.stop()
		} else {
			lines = append(lines, line)
		}
	}
	var record *Record
	if thread != nil {
		state, _ := j.state.MarshalJSON() // its values are JSON already
		record = &Record{Thread: *thread, State: state}
		record.Updated = time.Now().UTC()
	}
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	return lines, j.claim.Write(ctx, lines, record)
}

// encodeEvent runs the program's own marshalers, which may panic.
func encodeEvent(e *rind.Event) (line json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("encode %s event: %w", e.Type, err)
		}
	}()
	return json.Marshal(e)
}

func (j *journal) publish(events []json.RawMessage, err error) {
	j.err = err
	if err != nil {
		j.stop()
	} else {
		for j.tailSize > tailBytes {
			j.tail, j.tailSize = j.tail[1:], j.tailSize-len(j.tail[0])
		}
		for _, event := range events {
			j.tailSize += len(event)
		}
		j.tail = append(j.tail, events...)
		j.end = j.end + len(events)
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
func (j *journal) close(events []rind.Event, thread *Thread, freed func()) error {
	var lines []json.RawMessage
	err := j.sync()
	if err == nil && thread != nil {
		lines, err = j.write(events, thread)
	}
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	releaseErr := j.claim.Release(ctx)
	freed()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	j.publish(lines, err)
	if err != nil {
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
