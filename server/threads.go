package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
)

// maxListed is how many threads a listing holds.
const maxListed = 200

func (s *Server) chat(w http.ResponseWriter, req *http.Request) error {
	m, err := s.readMessage(w, req)
	if err != nil {
		return err
	}
	r, err := s.start(req.Context(), m.thread, m.event)
	if err != nil {
		return err
	}
	st := &stream{server: s, w: w, req: req, thread: m.thread, frame: melonyFrame, cursor: r.first}
	if m.after != nil {
		st.cursor = min(max(*m.after, 0), r.first)
	}
	st.serve(func() error { return st.followRun(r) })
	return nil
}

func (s *Server) followThread(w http.ResponseWriter, req *http.Request) error {
	after, err := strconv.Atoi(cmp.Or(req.Header.Get("Last-Event-ID"), req.URL.Query().Get("after"), "0"))
	if err != nil || after < 0 {
		return malformed("after is a cursor: the number in the id line ahead of the last event read")
	}
	st := &stream{server: s, w: w, req: req, thread: req.PathValue("id"), frame: melonyFrame, cursor: after}
	if _, err := s.store.Thread(req.Context(), st.thread); err != nil {
		return err
	}
	st.serve(st.followThread)
	return nil
}

func (s *Server) inspect(ctx context.Context, id string) (Thread, error) {
	thread, err := s.store.Thread(ctx, id)
	if err != nil {
		return thread, err
	}
	return s.settle(ctx, thread)
}

// settle returns a thread as it really is: one that is marked as running, and
// that no process holds, has failed.
func (s *Server) settle(ctx context.Context, thread Thread) (Thread, error) {
	if thread.Status != Running || s.local(thread.ID) != nil {
		return thread, nil
	}
	r, err := s.tryClaim(ctx, thread.ID, func() {})
	if errors.Is(err, ErrBusy) {
		return thread, nil
	} else if err != nil {
		return thread, err
	}
	return r.thread, r.close(nil, nil, func() {})
}

func (s *Server) listThreads(w http.ResponseWriter, req *http.Request) error {
	stored, err := s.store.Threads(req.Context(), maxListed)
	if err != nil {
		return err
	}
	threads := make([]Thread, len(stored))
	for i, thread := range stored {
		threads[i], err = s.settle(req.Context(), thread)
		if err != nil {
			return err
		}
	}
	reply(w, http.StatusOK, struct {
		Threads []Thread `json:"threads"`
	}{threads})
	return nil
}

func (s *Server) readThread(w http.ResponseWriter, req *http.Request) error {
	thread, err := s.inspect(req.Context(), req.PathValue("id"))
	if err != nil {
		return err
	}
	events := []json.RawMessage{}
	for event, err := range s.store.Events(req.Context(), thread.ID, 0) {
		if err == nil && !json.Valid(event) {
			err = errors.New("thread " + thread.ID + " has a damaged event")
		}
		if err != nil {
			return err
		}
		events = append(events, event)
	}
	reply(w, http.StatusOK, struct {
		Thread
		Events []json.RawMessage `json:"events"`
		Cursor int               `json:"cursor"`
	}{thread, events, len(events)})
	return nil
}

func (s *Server) cancel(w http.ResponseWriter, req *http.Request) error {
	id := req.PathValue("id")
	if r := s.local(id); r != nil {
		r.stop()
	} else if _, err := s.store.Thread(req.Context(), id); err != nil {
		return err
	} else if err := s.store.Cancel(req.Context(), id); err != nil {
		return err
	}
	w.WriteHeader(http.StatusAccepted)
	return nil
}
