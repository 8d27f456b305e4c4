package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// pollInterval is how often the store is asked about another process's doings.
const pollInterval = 100 * time.Millisecond

// flushBytes is the most that a stream gathers before it writes.
const flushBytes = 64 << 10

// frameBuffers are lent for one batch, so that an idle stream holds none.
var frameBuffers = sync.Pool{New: func() any { return new([]byte) }}

var errClientLeft = errors.New("the client left")

// A framer appends what a protocol makes of an event. The cursor is 0 for an
// event that isn't stored.
type framer func(out []byte, cursor int, event json.RawMessage) []byte

// melonyFrame puts the cursor in a block of its own, ahead of the event:
// Melony's client drops a block that has more than a data line.
func melonyFrame(out []byte, cursor int, event json.RawMessage) []byte {
	if cursor > 0 {
		out = append(strconv.AppendInt(append(out, "id: "...), int64(cursor), 10), "\n\n"...)
	}
	return dataFrame(out, event)
}

func dataFrame(out []byte, data json.RawMessage) []byte {
	return append(append(append(out, "data: "...), data...), "\n\n"...)
}

// A stream is one client's reading of a thread. It goes at the client's pace,
// and neither holds up the run nor buffers for it.
type stream struct {
	server *Server
	w      http.ResponseWriter
	req    *http.Request
	thread string
	frame  framer
	cursor int
	out    *[]byte
	quiet  *time.Timer
}

// serve answers with a stream of events, which read takes to its end.
func (st *stream) serve(read func() error) {
	header := st.w.Header()
	header.Set("Content-Type", "text/event-stream")
	header.Set("Cache-Control", "no-cache")
	header.Set("X-Accel-Buffering", "no")
	header.Set("X-Rind-Thread-Id", st.thread)
	st.quiet = time.NewTimer(st.server.limits.Heartbeat)
	defer st.quiet.Stop()
	err := read()
	if err != nil && !errors.Is(err, errClientLeft) {
		for _, event := range failure(st.thread, st.server.explain(st.req, err).Message) {
			_ = st.add(0, encode(event)) // flush fails too
		}
	}
	if st.flush() == nil {
		_ = http.NewResponseController(st.w).SetWriteDeadline(time.Time{}) // the connection may be used again
	}
}

func (st *stream) buffer() *[]byte {
	if st.out == nil {
		st.out = frameBuffers.Get().(*[]byte)
	}
	return st.out
}

func (st *stream) add(cursor int, event json.RawMessage) error {
	out := st.buffer()
	*out = st.frame(*out, cursor, event)
	if len(*out) >= flushBytes {
		return st.flush()
	}
	return nil
}

func (st *stream) flush() error {
	control := http.NewResponseController(st.w)
	// Middleware may hide deadlines and flushing; the stream is then only slower.
	_ = control.SetWriteDeadline(time.Now().Add(2 * st.server.limits.Heartbeat))
	var err error
	if out := st.out; out != nil {
		_, err = st.w.Write(*out)
		st.quiet.Reset(st.server.limits.Heartbeat)
		*out, st.out = (*out)[:0], nil
		if cap(*out) <= 2*flushBytes {
			frameBuffers.Put(out)
		}
	}
	if err == nil {
		err = control.Flush()
	}
	if err != nil && !errors.Is(err, http.ErrNotSupported) {
		return errClientLeft
	}
	return nil
}

// wait sends what is gathered, and then heartbeats until ready is closed.
func (st *stream) wait(ready <-chan struct{}) error {
	for {
		if err := st.flush(); err != nil {
			return err
		}
		select {
		case <-ready:
			return nil
		case <-st.req.Context().Done():
			return errClientLeft
		case <-st.quiet.C:
			out := st.buffer()
			*out = append(*out, ": ping\n\n"...)
		}
	}
}

// catchUp sends stored events up to a cursor, or all of them for -1.
func (st *stream) catchUp(end int) error {
	for event, err := range st.server.store.Events(st.req.Context(), st.thread, st.cursor) {
		if err != nil {
			return err
		}
		st.cursor++
		if err := st.add(st.cursor, event); err != nil || st.cursor == end {
			return err
		}
	}
	if end >= 0 {
		return errors.New("events are missing from thread " + st.thread)
	}
	return nil
}

// followRun reads to the end of a run of this process.
func (st *stream) followRun(r *run) error {
	for {
		v := r.view(st.cursor)
		if v.behind {
			if err := st.catchUp(v.end); err != nil {
				return err
			}
		}
		for _, event := range v.events {
			st.cursor++
			if err := st.add(st.cursor, event); err != nil {
				return err
			}
		}
		if v.changed == nil {
			return v.err
		}
		if err := st.wait(v.changed); err != nil {
			return err
		}
	}
}

// followThread reads until the thread has no run, in whichever process.
func (st *stream) followThread() error {
	s := st.server
	for {
		if r := s.local(st.thread); r != nil {
			return st.followRun(r)
		}
		thread, err := s.inspect(st.req.Context(), st.thread)
		if err == nil {
			err = st.catchUp(-1)
		}
		if err != nil || thread.Status != Running || s.closing.Err() != nil {
			return err
		}
		pause, cancel := context.WithTimeout(context.Background(), pollInterval)
		err = st.wait(pause.Done())
		cancel()
		if err != nil {
			return err
		}
	}
}
