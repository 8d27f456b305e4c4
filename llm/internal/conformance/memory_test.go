package conformance

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func respond(body io.Reader) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(body)}
}

type trickle struct{ data []byte }

func (r *trickle) Read(p []byte) (int, error) {
	if len(r.data) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.data[:min(5, len(r.data))])
	r.data = r.data[n:]
	return n, nil
}

// record returns the bytes with which the fake sends a step, and the reply that they make.
func (a adapter) record(t testing.TB, step llmtest.Step) (stream []byte, reply llm.Reply) {
	config := a.config(serve(t, llmtest.Script{Steps: []llmtest.Step{step}}).URL)
	rewrite(func(body []byte) []byte { stream = body; return body })(&config)
	reply, err := a.build(config).Generate(t.Context(), llm.Request{Messages: []llm.Message{user("hi")}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return stream, reply
}

// inMemory returns a configuration whose requests never leave the process.
func inMemory(config llm.Config, answer func(*http.Request) io.Reader) llm.Config {
	config.HTTPClient = &http.Client{Transport: transport(func(req *http.Request) (*http.Response, error) {
		return respond(answer(req)), req.Context().Err()
	})}
	return config
}

// slow waits before each line.
type slow struct {
	ctx   context.Context
	wait  time.Duration
	lines []string
}

func (r *slow) Read(p []byte) (int, error) {
	if len(r.lines) == 0 {
		return 0, io.EOF
	}
	select {
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	case <-time.After(r.wait):
	}
	n := copy(p, r.lines[0])
	r.lines[0] = r.lines[0][n:]
	if r.lines[0] == "" {
		r.lines = r.lines[1:]
	}
	return n, nil
}

func TestSilenceTimesOutButSlowThinkingAndASlowReaderDoNot(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		stream, _ := a.record(t, thinkAndCall())
		synctest.Test(t, func(t *testing.T) {
			run := func(wait time.Duration, onDelta func(llm.Delta)) error {
				model := a.build(inMemory(a.config(""), func(req *http.Request) io.Reader {
					return &slow{req.Context(), wait, strings.SplitAfter(string(stream), "\n")}
				}))
				_, err := model.Generate(t.Context(), llm.Request{Messages: []llm.Message{user("hi")}}, onDelta)
				return err
			}
			same(t, run(4*time.Minute, nil), nil)
			same(t, run(time.Second, func(llm.Delta) { time.Sleep(time.Hour) }), nil)
			start := time.Now()
			holds(t, wantKind(t, run(time.Hour, nil), llm.Transient).Message, "sent nothing for 5m")
			same(t, time.Since(start).Round(time.Minute), 5*time.Minute)
		})
	})
}

func TestSilenceOnARealConnection(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		for _, step := range []llmtest.Step{{Text: "one two", Silent: true}, {Delay: time.Hour}} {
			c := a.talk(t, step).use(a, func(c *llm.Config) { c.IdleTimeout = 30 * time.Millisecond })
			holds(t, c.fails(llm.Transient).Message, "sent nothing")
		}
	})
}

func TestEveryPrefixOfAStreamIsWholeOrNothing(t *testing.T) {
	each(t, func(t *testing.T, a adapter) {
		stream, whole := a.record(t, thinkAndCall())
		for n := 0; n < len(stream); n += 3 {
			model := a.build(inMemory(a.config(""), func(*http.Request) io.Reader { return bytes.NewReader(stream[:n]) }))
			reply, err := model.Generate(t.Context(), llm.Request{Messages: []llm.Message{user("hi")}}, nil)
			if err == nil {
				same(t, reply.Message, whole.Message)
			} else if llm.KindOf(err) != llm.Transient {
				t.Fatalf("cut at %d: %v", n, err)
			}
		}
	})
}
