package server

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rind/rind"
)

// maxNesting is how deep a request's JSON may nest.
const maxNesting = 64

// A refusal is an error that a client may read. Any other is only logged.
type refusal struct {
	status  int
	Message string `json:"error"`
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func malformed(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func shuttingDown() error {
	return refuse(http.StatusServiceUnavailable, "the server is shutting down; try again shortly")
}

func (r *refusal) Error() string { return r.Message }

func (r *refusal) write(w http.ResponseWriter) {
	if r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	reply(w, r.status, r)
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(append(encode(body), '\n')) // fails only when the client has left
}

// encode is for this package's own types, which always encode.
func encode[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

// route adds a handler that returns an error only before it has written.
func (s *Server) route(pattern string, handle func(http.ResponseWriter, *http.Request) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var err error
		if id := r.PathValue("id"); id != "" {
			err = checkThreadID(id)
		}
		if err == nil {
			err = handle(w, r)
		}
		if err != nil {
			s.explain(r, err).write(w)
		}
	})
}

func (s *Server) explain(r *http.Request, err error) *refusal {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused
	}
	switch {
	case errors.Is(err, ErrBusy):
		return refuse(http.StatusConflict, "%v; wait for it, or cancel it", ErrBusy)
	case errors.Is(err, ErrNotFound):
		return refuse(http.StatusNotFound, "%v", ErrNotFound)
	case r.Context().Err() == nil:
		s.log.Error("thread store", "route", r.Pattern, "error", scrub(err.Error()))
	}
	return refuse(http.StatusInternalServerError, "the thread store isn't working; the server's log has the cause")
}

func checkThreadID(id string) error {
	if !ValidThreadID(id) {
		return malformed("a thread id is 1 to 100 letters, digits, hyphens and underscores")
	}
	return nil
}

// readBody insists on the JSON media type, which a page on another origin
// can't send unless the program allows it with CORS.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the request is larger than %d bytes", s.limits.Body)
	if r.ContentLength > s.limits.Body {
		return nil, tooLarge
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return nil, refuse(http.StatusUnsupportedMediaType, "send the header Content-Type: application/json")
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, s.limits.Body))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	switch {
	case err != nil:
		return nil, malformed("the request's body was cut short")
	case !utf8.Valid(body):
		return nil, malformed("the request isn't UTF-8")
	case nestsDeeper(body, maxNesting):
		return nil, malformed("the request's JSON nests more than %d deep", maxNesting)
	}
	return body, nil
}

func nestsDeeper(text []byte, limit int) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= limit; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
			// Brackets inside a string are not nesting.
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > limit
}

// badJSON words a decoding error without Go's names.
func badJSON(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return malformed("%s can't be a JSON %s", cmp.Or(wrong.Field, "the event or its data"), wrong.Value)
	}
	return malformed("the request isn't valid JSON: %v", err)
}

// A message is a request of Melony's wire.
type message struct {
	event  rind.Event
	thread string
	// after is the client's cursor, if it wants what it has missed too.
	after *int
}

// readMessage decodes on a goroutine of its own. Decoding doubles a stack, and
// the request's would stay that size for as long as its stream is open.
func (s *Server) readMessage(w http.ResponseWriter, r *http.Request) (m message, err error) {
	body, err := s.readBody(w, r)
	if err != nil {
		return m, err
	}
	var decoding sync.WaitGroup
	decoding.Go(func() { m, err = s.decodeMessage(body, r.Header.Get("X-Melony-Thread-Id")) })
	decoding.Wait()
	return m, err
}

func (s *Server) decodeMessage(body []byte, thread string) (m message, err error) {
	var wire struct {
		Type     string          `json:"type"`
		Event    json.RawMessage `json:"event"`
		ThreadID string          `json:"threadId"`
		After    *int            `json:"after"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return message{}, badJSON(err)
	}
	if wire.Type == "" && wire.Event != nil {
		body = wire.Event
	}
	m = message{thread: cmp.Or(wire.ThreadID, thread, newThreadID()), after: wire.After}
	m.event, err = s.readEvent(body)
	if err != nil {
		return m, err
	}
	return m, checkThreadID(m.thread)
}

func newThreadID() string { return strings.ToLower(rand.Text()) }

// readEvent drops the event's meta, which only the server may set.
func (s *Server) readEvent(text []byte) (rind.Event, error) {
	var e rind.Event
	if err := json.Unmarshal(text, &e); err != nil {
		return e, badJSON(err)
	}
	if data, ok := e.Data.(rind.UserText); ok && data.Content == "" {
		// Melony also calls it text.
		var wire struct{ Data struct{ Text string } }
		if json.Unmarshal(text, &wire) == nil {
			data.Content = wire.Data.Text
			e.Data = data
		}
	}
	e.ID = cmp.Or(e.ID, rand.Text())
	e.Meta = rind.Meta{}
	return e, s.admit(e)
}

// admit checks an event that a client wants run.
func (s *Server) admit(e rind.Event) error {
	if !slices.Contains(s.inputs, e.Type) {
		return malformed("clients can't send events of type %.100q; send one of %s", e.Type, strings.Join(s.inputs, ", "))
	}
	if len(e.ID) > 200 {
		return malformed("an event's id is at most 200 bytes")
	}
	switch data := e.Data.(type) {
	case rind.UserText:
		if slices.ContainsFunc(data.Attachments, func(a rind.Attachment) bool { return a.Path != "" || len(a.Data) == 0 }) {
			return malformed("an attachment can't name a path; send its content as base64 in data")
		}
	case rind.ApprovalResponse:
		if data.Decision != rind.Yes && data.Decision != rind.Always && data.Decision != rind.No {
			return malformed("a decision is yes, always or no")
		}
	case json.RawMessage:
		if e.Type == rind.TypeUIAction && data[0] != '{' {
			return malformed("the data of a ui:action is an object")
		}
	}
	return nil
}
