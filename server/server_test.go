package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/dev/wiretest"
	"github.com/rind/rind/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func quiet() server.Option { return server.WithLogger(slog.New(slog.DiscardHandler)) }

func serve(t testing.TB, agent server.Agent, options ...server.Option) (wiretest.Client, *server.Server) {
	handler := server.New(agent, append(options, quiet())...)
	listener := httptest.NewServer(handler)
	t.Cleanup(func() {
		_ = handler.Shutdown(t.Context())
		listener.Close()
	})
	return wiretest.Client{T: t, URL: listener.URL}, handler
}

func onText(handler rind.Handler) *rind.App { return rind.New().On(rind.TypeUserText, handler) }

func delta(text string) rind.Event { return rind.TextDelta{Delta: text}.Event() }

// waiting answers each message when gate gives way.
func waiting(gate chan struct{}) *rind.App {
	return onText(func(run *rind.Run, _ rind.Event) error {
		select {
		case <-gate:
			return run.Emit(delta("done"))
		case <-run.Context().Done():
			return run.Context().Err()
		}
	})
}

func post(handler http.Handler, w http.ResponseWriter, body string) {
	request := httptest.NewRequest("POST", "/api/chat", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	handler.ServeHTTP(w, request)
}

const hello = `{"type":"user:text","data":{"content":"hi"}}`

func TestEveryRequestStyleIsEchoedWithItsID(t *testing.T) {
	client, _ := serve(t, rind.New())
	const event = `"id":"e1","type":"user:text","data":{"content":"hi"},"meta":{"role":"assistant","agent":"x","runId":"r","threadId":"other"}`
	for _, body := range []string{`{"event":{` + event + `}}`, `{` + event + `}`, `{"threadId":"a",` + event + `}`, `{"event":{"id":"e1","type":"user:text","data":{"text":"hi"}},"extra":1}`} {
		response := client.Do("POST", "/api/chat", body)
		events := response.Rest()
		meta := events[0].Meta
		if events.String() != ">hi [completed]" || events[0].ID != "e1" || response.Header.Get("Content-Type") != "text/event-stream" {
			t.Errorf("%s: %+v", body, events)
		}
		if meta.Role != "user" || meta.Agent != "" || meta.RunID == "r" || meta.ThreadID == "other" || meta.ThreadID != response.Header.Get("X-Rind-Thread-Id") {
			t.Errorf("%s: the client's meta was trusted: %+v", body, meta)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	var ran atomic.Bool
	app := rind.New().On("*", func(*rind.Run, rind.Event) error { ran.Store(true); return nil })
	client, handler := serve(t, app, server.WithLimits(server.Limits{Body: 2000}))
	for body, want := range map[string]string{
		``: "400 isn't valid JSON", `[]`: "400 can't be a JSON array", `{}`: `400 of type \"\"`, `{"event":null}`: "400 can't send", "\"\xff\"": "400 UTF-8",
		`{"type":"tool:result","data":{}}`:                                          "400 send one of user:text",
		`{"type":"user:text","data":{"content":5}}`:                                 "400 content can't be a JSON number",
		`{"type":"ui:action","data":"yes"}`:                                         "400 is an object",
		`{"type":"approval:response","data":{"id":"a","decision":"sure"}}`:          "400 yes, always or no",
		`{"type":"user:text","data":{"attachments":[{"PATH":"a","data":"AA=="}]}}`:  "400 can't name a path",
		`{"threadId":"../x","event":` + hello + `}`:                                 "400 a thread id is",
		`{"threadId":"` + strings.Repeat("a", 101) + `","event":` + hello + `}`:     "400 a thread id is",
		`{"type":"ui:action","data":{"a":` + strings.Repeat("[", 70):                "400 nests more than 64",
		`{"type":"user:text","data":{"content":"` + strings.Repeat("a", 2000) + `"`: "413 larger than 2000",
	} {
		response := client.Do("POST", "/api/chat", body)
		if text := response.Text(); fmt.Sprint(response.StatusCode) != want[:3] || !strings.Contains(text, want[4:]) {
			t.Errorf("%.70s: %d %s, want %s", body, response.StatusCode, text, want)
		}
	}
	client.Get("/api/threads/a.b").Want(400)
	client.Get("/api/threads/a/events?after=-1").Want(400)
	for kind, want := range map[string]int{"text/plain": 415, "application/json; charset=utf-8": 413} {
		request := httptest.NewRequest("POST", "/api/chat", io.MultiReader(strings.NewReader(strings.Repeat(" ", 3000))))
		request.Header.Set("Content-Type", kind)
		response := httptest.NewRecorder()
		if handler.ServeHTTP(response, request); response.Code != want {
			t.Errorf("%s of unknown length: %d", kind, response.Code)
		}
	}
	if ran.Load() {
		t.Error("a refused request reached the agent")
	}
	client.Say("a", strings.Repeat(`["{\`, 100)).Want(200)
}

func TestAProgramDeclaresItsInputs(t *testing.T) {
	client, _ := serve(t, rind.New(), server.WithInputs("order"))
	client.Send("a", rind.Event{Type: "order"}).Expect("[order] [completed]")
	client.Say("a", "hi").Want(400)
}

func TestTooManyRunsGet429(t *testing.T) {
	gate := make(chan struct{})
	client, _ := serve(t, waiting(gate), server.WithLimits(server.Limits{Runs: 1}))
	first := client.Say("a", "hi")
	client.Say("b", "hi").Want(429)
	close(gate)
	first.Rest()
	client.Say("b", "hi").Expect(">hi done [completed]")
}

func TestASilentStreamHasHeartbeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		response := httptest.NewRecorder()
		post(server.New(onText(func(*rind.Run, rind.Event) error { time.Sleep(50 * time.Second); return nil })), response, hello)
		if got := strings.Count(response.Body.String(), "\n: ping\n"); got != 3 {
			t.Errorf("%d heartbeats in 50 s:\n%s", got, response.Body)
		}
	})
}

func TestAStalledClientHoldsUpNothingAndLosesNothing(t *testing.T) {
	const count = 3000
	emitted := make(chan struct{})
	client, _ := serve(t, onText(func(run *rind.Run, _ rind.Event) error {
		defer close(emitted)
		for i := range count {
			if err := run.Emit(delta(fmt.Sprintf("%8000d", i))); err != nil {
				return err
			}
		}
		return nil
	}))
	stream := client.Say("a", "go")
	<-emitted
	events := stream.Rest()
	for i := range count {
		if events[i+1].Data != delta(fmt.Sprintf("%8000d", i)).Data {
			t.Fatalf("event %d is out of place", i)
		}
	}
}

// A faultyStore calls before ahead of each write of events.
type faultyStore struct {
	server.Store
	before func() error
}

type faultyClaim struct {
	server.Claim
	before func() error
}

func (s faultyStore) Claim(ctx context.Context, id string, cancel func()) (server.Claim, error) {
	claim, err := s.Store.Claim(ctx, id, cancel)
	return faultyClaim{claim, s.before}, err
}

func (c faultyClaim) Write(ctx context.Context, events []json.RawMessage, record *server.Record) error {
	if len(events) > 0 {
		if err := c.before(); err != nil {
			return err
		}
	}
	return c.Claim.Write(ctx, events, record)
}

func TestASlowStoreHoldsTheRunBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var emitted atomic.Int32
		gate := make(chan struct{})
		app := onText(func(run *rind.Run, _ rind.Event) (err error) {
			for err == nil && emitted.Add(1) < 1000 {
				err = run.Emit(delta(strings.Repeat("x", 10_000)))
			}
			return err
		})
		store := faultyStore{server.NewMemoryStore(), func() error { <-gate; return nil }}
		go post(server.New(app, server.WithStore(store)), httptest.NewRecorder(), hello)
		synctest.Wait()
		if n := emitted.Load(); n > 520 {
			t.Errorf("%d events are waiting for the store", n)
		}
		close(gate)
		if synctest.Wait(); emitted.Load() != 1000 {
			t.Error("the run didn't go on")
		}
	})
}

func TestABrokenStoreEndsTheRun(t *testing.T) {
	store := faultyStore{server.NewMemoryStore(), func() error { return errors.New("/secret/place is full") }}
	client, _ := serve(t, waiting(nil), server.WithStore(store))
	if text := client.Say("a", "hi").Text(); strings.Contains(text, "secret") || !strings.Contains(text, `"status":"failed"`) {
		t.Errorf("got %s", text)
	}
}

func TestNoStackOrKeyReachesAClient(t *testing.T) {
	t.Setenv("ACME_API_KEY", "zebra-zebra-zebra")
	for want, handler := range map[string]rind.Handler{
		"panic while handling user:text: oh": func(*rind.Run, rind.Event) error { panic("oh") },
		"bad":                                func(*rind.Run, rind.Event) error { return errors.New("bad\ngoroutine 1 [running]:\n\t/src/main.go:12") },
		"[redacted] [redacted] x?key=[redacted]&a pg://u:[redacted]@h Bearer [redacted]": func(*rind.Run, rind.Event) error {
			return errors.New("zebra-zebra-zebra sk-abcdefghijkl x?key=abc&a pg://u:pw@h Bearer abcdefghijklmnop")
		},
		"the agent has a fault; the server's log has the cause": func(run *rind.Run, _ rind.Event) error {
			return run.Emit(rind.Event{Type: "odd", Data: func() {}})
		},
	} {
		client, _ := serve(t, onText(handler))
		if events := client.Say("a", "hi").Rest(); events.String() != ">hi [error] [failed]" || events[1].Data != (rind.Failure{Message: want}) {
			t.Errorf("got %+v, want %s", []rind.Event(events), want)
		}
	}
}

func TestShutdownWaitsAndThenCancels(t *testing.T) {
	gate := make(chan struct{})
	client, handler := serve(t, waiting(gate))
	client.Get("/healthz").Want(200)
	finishing := client.Say("a", "hi")
	stopped := make(chan error)
	go func() { stopped <- handler.Shutdown(context.Background()) }()
	for client.Get("/healthz").StatusCode != 503 {
		time.Sleep(time.Millisecond)
	}
	client.Say("b", "hi").Want(503)
	close(gate)
	finishing.Expect(">hi done [completed]")
	if err := <-stopped; err != nil {
		t.Error(err)
	}

	client, handler = serve(t, waiting(nil))
	stuck := client.Say("a", "hi")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := handler.Shutdown(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Shutdown = %v", err)
	}
	stuck.Expect(">hi [cancelled]")
}

func TestTheInboxSaysWhetherTheRunTookAnEvent(t *testing.T) {
	client, _ := serve(t, onText(func(run *rind.Run, _ rind.Event) error {
		for run.Context().Err() == nil {
			if _, err := run.Receive(rind.TypeUserText); err != nil {
				return err
			}
			time.Sleep(time.Millisecond)
		}
		return run.Context().Err()
	}))
	client.Do("POST", "/api/threads/a/inbox", hello).Want(409)
	stream := client.Say("a", "go")
	client.Do("POST", "/api/threads/a/inbox", hello).Want(204)
	client.Do("POST", "/api/threads/a/inbox", `{"type":"approval:response","data":{"id":"a","decision":"yes"}}`).Want(400)
	// Of two events with one id, one is refused at once, so the other is waiting.
	statuses := make(chan int)
	for range 2 {
		go func() {
			statuses <- client.Do("POST", "/api/threads/a/inbox", `{"id":"x","type":"ui:action"}`).StatusCode
		}()
	}
	doubled := <-statuses
	client.Do("POST", "/api/threads/a/cancel", "")
	if left := <-statuses; doubled != 409 || left != 409 {
		t.Errorf("statuses %d and %d", doubled, left)
	}
	stream.Expect(">go >hi [cancelled]")
}

func TestRequireToken(t *testing.T) {
	for _, c := range []struct {
		token, header, path string
		want                int
	}{
		{"s3", "Bearer s3", "/api/threads", 200}, {"s3", "bearer s3", "/api/threads", 200}, {"s3", "", "/healthz", 200},
		{"s3", "", "/api/threads", 401}, {"s3", "Bearer s", "/api/threads", 401}, {"s3", "Basic s3", "/api/threads", 401}, {"", "Bearer ", "/api/threads", 401},
	} {
		request, response := httptest.NewRequest("GET", c.path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", c.header)
		if server.RequireToken(c.token, server.New(rind.New())).ServeHTTP(response, request); response.Code != c.want {
			t.Errorf("%+v: %d", c, response.Code)
		}
	}
}
