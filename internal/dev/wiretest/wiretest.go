// Package wiretest is a client for tests of the server. It reads streams by the
// rules of Melony's client, and fails on anything that client would lose.
package wiretest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/rind/rind"
)

// A Client talks to the server at URL.
type Client struct {
	T   testing.TB
	URL string
	// Header goes with every request, and may set Host.
	Header map[string]string
}

// A Response is closed when its test ends.
type Response struct {
	*http.Response
	// Cursor is that of the last event read.
	Cursor int
	// Pings counts the heartbeats read.
	Pings int

	t     testing.TB
	lines *bufio.Reader
}

// Do sends a request with a JSON body.
func (c Client) Do(method, path, body string) *Response {
	c.T.Helper()
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, strings.NewReader(body))
	if err != nil {
		c.T.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for name, value := range c.Header {
		request.Header.Set(name, value)
	}
	request.Host = c.Header["Host"]
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.T.Fatal(err)
	}
	c.T.Cleanup(func() { response.Body.Close() })
	return &Response{Response: response, t: c.T, lines: bufio.NewReader(response.Body)}
}

// Get sends a GET.
func (c Client) Get(path string) *Response { return c.Do("GET", path, "") }

// Send posts an event to a thread.
func (c Client) Send(thread string, e rind.Event) *Response {
	c.T.Helper()
	text, err := json.Marshal(e)
	if err != nil {
		c.T.Fatal(err)
	}
	return c.Do("POST", "/api/chat", fmt.Sprintf(`{"threadId":%q,"event":%s}`, thread, text))
}

// Say posts a message to a thread.
func (c Client) Say(thread, text string) *Response {
	return c.Send(thread, rind.UserText{Content: text}.Event())
}

// Want fails the test unless the response has a status.
func (r *Response) Want(status int) *Response {
	r.t.Helper()
	if r.StatusCode != status {
		r.t.Fatalf("status %d, want %d: %s", r.StatusCode, status, r.Text())
	}
	return r
}

// Text reads the rest of the body.
func (r *Response) Text() string {
	r.t.Helper()
	text, err := io.ReadAll(r.lines)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(text)
}

// Block reads the next block of the stream, which must be of one line.
func (r *Response) Block() (string, bool) {
	r.t.Helper()
	line, err := r.lines.ReadString('\n')
	if err == io.EOF && line == "" {
		return "", false
	}
	if blank, _ := r.lines.ReadString('\n'); err != nil || blank != "\n" || strings.Contains(line, "\r") {
		r.t.Fatalf("Melony's client would lose the block %q: %v", line+blank, err)
	}
	if line == ": ping\n" {
		r.Pings++
	}
	return strings.TrimSuffix(line, "\n"), true
}

// Next reads an event, or reports the end of the stream.
func (r *Response) Next() (e rind.Event, ok bool) {
	r.t.Helper()
	r.Want(http.StatusOK)
	for {
		block, ok := r.Block()
		if !ok {
			return e, false
		}
		if id, ok := strings.CutPrefix(block, "id: "); ok {
			r.Cursor, _ = strconv.Atoi(id)
		} else if data, ok := strings.CutPrefix(block, "data: "); ok {
			if err := json.Unmarshal([]byte(data), &e); err != nil {
				r.t.Fatalf("%s: %v", data, err)
			}
			return e, true
		} else if block != ": ping" {
			r.t.Fatalf("Melony's client would lose the block %q", block)
		}
	}
}

// Until reads up to and including an event of a type.
func (r *Response) Until(eventType string) Events {
	r.t.Helper()
	var events Events
	for {
		e, ok := r.Next()
		if !ok {
			r.t.Fatalf("no %s event in: %s", eventType, events)
		}
		events = append(events, e)
		if e.Type == eventType {
			return events
		}
	}
}

// Rest reads to the end of the stream.
func (r *Response) Rest() Events {
	r.t.Helper()
	var events Events
	for e, ok := r.Next(); ok; e, ok = r.Next() {
		events = append(events, e)
	}
	return events
}

// Events print as their text, with other events in brackets.
type Events []rind.Event

func (events Events) String() string {
	words := make([]string, len(events))
	for i, e := range events {
		switch data := e.Data.(type) {
		case rind.UserText:
			words[i] = ">" + data.Content
		case rind.TextDelta:
			words[i] = data.Delta
		case rind.RunFinished:
			words[i] = "[" + string(data.Status) + "]"
		default:
			words[i] = "[" + e.Type + "]"
		}
	}
	return strings.Join(words, " ")
}

// Expect fails the test unless the rest of the stream prints as want.
func (r *Response) Expect(want string) {
	r.t.Helper()
	if got := r.Rest().String(); got != want {
		r.t.Fatalf("got  %s\nwant %s", got, want)
	}
}
