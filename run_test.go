package rind_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/rind/rind"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func emits(types ...string) rind.Handler {
	return func(run *rind.Run, _ rind.Event) error {
		for _, t := range types {
			if err := run.Emit(rind.Event{Type: t}); err != nil {
				return err
			}
		}
		return nil
	}
}

// story lists a run's event types, with the status in place of run:finished.
func story(ctx context.Context, app *rind.App, options ...rind.RunOption) (string, error) {
	var types []string
	var failure error
	for e, err := range app.Run(ctx, rind.Event{Type: "in"}, options...) {
		failure = errors.Join(failure, err)
		if end, ok := e.Data.(rind.RunFinished); ok {
			e.Type = string(end.Status)
		}
		types = append(types, e.Type)
	}
	return strings.Join(types, " "), failure
}

func TestDispatch(t *testing.T) {
	boom := errors.New("boom")
	refuse := func(eventType string) rind.Interceptor {
		return func(_ *rind.Run, e rind.Event) (rind.Event, error) {
			if e.Type == eventType {
				return e, &rind.Refusal{Reason: "no"}
			}
			return e, nil
		}
	}
	for name, c := range map[string]struct {
		app        *rind.App
		want, fail string
	}{
		"depth first":    {app: rind.New().On("in", emits("a", "b")).On("a", emits("a1")), want: "in a a1 b completed"},
		"in added order": {app: rind.New().On("in", emits("a")).Use(func(a *rind.App) { a.On("in", emits("b")) }), want: "in a b completed"},
		"wildcard last": {app: rind.New().On("*", func(run *rind.Run, e rind.Event) error {
			if e.Type != "in" {
				return nil
			}
			return run.Emit(rind.Event{Type: "star"})
		}).On("in", emits("a")), want: "in a star completed"},
		"error": {app: rind.New().On("in", emits("a", "b")).On("a", func(*rind.Run, rind.Event) error { return boom }),
			want: "in a error failed", fail: "boom"},
		"panic": {app: rind.New().On("in", func(*rind.Run, rind.Event) error { panic("ouch") }),
			want: "in error failed", fail: "panic while handling in: ouch"},
		"interceptor panics": {app: rind.New().Intercept(func(*rind.Run, rind.Event) (rind.Event, error) { panic("ouch") }),
			want: "error failed", fail: "ouch"},
		"suspend unwinds": {app: rind.New().On("in", emits("a", "b")).On("a", func(run *rind.Run, _ rind.Event) error {
			return run.Suspend(rind.Event{Type: "ask"})
		}), want: "in a ask suspended"},
		"depth limit": {app: rind.New().On("in", emits("in")),
			want: strings.Repeat("in ", 65) + "error failed", fail: "nested more than 64"},
		"a refusal ends only its handler": {app: rind.New().Intercept(refuse("x")).On("in", emits("a", "b")).On("a", emits("x", "y")).On("x", emits("z")),
			want: "in a b completed"},
		"refused input":            {app: rind.New().Intercept(refuse("in")).On("in", emits("a")), want: "completed"},
		"the end can't be dropped": {app: rind.New().Intercept(refuse(rind.TypeRunFinished)), want: "in completed"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := story(t.Context(), c.app)
			if got != c.want || (err == nil) != (c.fail == "") || err != nil && !strings.Contains(err.Error(), c.fail) {
				t.Errorf("got %q, %v; want %q, %q", got, err, c.want, c.fail)
			}
			if err != nil && strings.Contains(err.Error(), "goroutine") {
				t.Errorf("the error holds a stack: %v", err)
			}
		})
	}
}

func TestDeliverReturnsTheChangedEvent(t *testing.T) {
	var seen rind.Event
	app := rind.New().Intercept(func(_ *rind.Run, e rind.Event) (rind.Event, error) {
		if e.Type == "a" {
			return rind.Event{Type: "b"}, nil
		}
		return e, nil
	}).On("b", emits("from-b")).On("in", func(run *rind.Run, _ rind.Event) (err error) {
		seen, err = run.As("scout").Deliver(rind.Event{Type: "a"})
		return err
	})
	if got, _ := story(t.Context(), app); got != "in b from-b completed" || seen.Type != "b" || seen.ID == "" || seen.Meta.Agent != "scout" {
		t.Errorf("got %q and %+v", got, seen)
	}
}

func TestInputIsEchoedWithItsIDs(t *testing.T) {
	input := rind.Event{ID: "mine", Type: "in", Meta: rind.Meta{RunID: "r", ThreadID: "t"}}
	var got []rind.Event
	for e := range rind.New().On("in", emits("a")).Run(t.Context(), input) {
		got = append(got, e)
	}
	if got[0].ID != "mine" || got[0].Meta != (rind.Meta{RunID: "r", ThreadID: "t", Role: "user"}) || got[1].Meta != (rind.Meta{RunID: "r", ThreadID: "t", Role: "assistant"}) {
		t.Errorf("got %+v", got)
	}
}

func TestConcurrentEmitsAllArrive(t *testing.T) {
	app := rind.New().On("a", emits("b")).On("in", func(run *rind.Run, _ rind.Event) error {
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				for range 500 {
					if err := run.Emit(rind.Event{Type: "a"}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		return nil
	})
	ids := map[string]bool{}
	for e := range app.Run(t.Context(), rind.Event{Type: "in"}) {
		ids[e.ID] = true
	}
	if want := 8*500*2 + 2; len(ids) != want {
		t.Errorf("%d distinct events, want %d", len(ids), want)
	}
}

func endless(run *rind.Run, _ rind.Event) error {
	for {
		if err := run.Emit(rind.Event{Type: "tick"}); err != nil {
			return err
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	app := rind.New().On("in", endless).On("tick", func(*rind.Run, rind.Event) error { cancel(); return nil })
	if got, err := story(ctx, app); got != "in tick tick cancelled" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLeavingTheLoopStopsHandlers(t *testing.T) {
	var kept *rind.Run
	app := rind.New().On("in", func(run *rind.Run, e rind.Event) error { kept = run; return endless(run, e) })
	for e := range app.Run(t.Context(), rind.Event{Type: "in"}) {
		if e.Type == "tick" {
			break
		}
	}
	if err := kept.Emit(rind.Event{Type: "late"}); err == nil || kept.Context().Err() == nil {
		t.Errorf("a finished run took an event: %v", err)
	}
}

func TestReadersPanicReachesTheReader(t *testing.T) {
	app := rind.New().On("in", func(run *rind.Run, e rind.Event) error {
		done := make(chan error)
		go func() { done <- endless(run, e) }()
		return <-done
	})
	defer func() {
		if got := recover(); got != "mine" {
			t.Errorf("recovered %v", got)
		}
	}()
	for e := range app.Run(t.Context(), rind.Event{Type: "in"}) {
		if e.Type == "tick" {
			panic("mine")
		}
	}
}

func TestInbox(t *testing.T) {
	var inbox rind.Inbox
	app := rind.New().On("taken", emits("wrong")).On("left", emits("handled")).On("in", func(run *rind.Run, _ rind.Event) error {
		inbox.Send(rind.Event{Type: "left"})
		inbox.Send(rind.Event{Type: "taken"})
		if got, err := run.Receive("taken"); len(got) != 1 || got[0].Meta.Role != "user" {
			t.Errorf("received %v, %v", got, err)
		}
		return nil
	})
	if got, _ := story(t.Context(), app, rind.WithInbox(&inbox)); got != "in taken left handled completed" {
		t.Errorf("got %q", got)
	}
	inbox.Send(rind.Event{Type: "left"})
	suspends := rind.New().On("in", func(run *rind.Run, _ rind.Event) error { return run.Suspend() })
	if got, _ := story(t.Context(), suspends, rind.WithInbox(&inbox)); got != "in suspended" || len(inbox.Drain()) != 1 {
		t.Errorf("a suspended run took queued input: %q", got)
	}
}

func TestEventsKeepTheirTypeThroughJSON(t *testing.T) {
	for _, want := range []rind.Event{
		rind.UserText{Content: "a\u2028b", Attachments: []rind.Attachment{{Name: "x", Data: []byte{1}}}}.Event(),
		rind.UserCommand{Name: "model"}.Event(), rind.TextDelta{Delta: "a"}.Event(), rind.ReasoningDelta{Delta: "a"}.Event(),
		rind.AssistantText{Content: "a"}.Event(), rind.ToolCall{ID: "1", Arguments: json.RawMessage(`{"a":1}`)}.Event(),
		rind.ToolResult{IsError: true}.Event(), rind.ApprovalRequest{Dangerous: true}.Event(), rind.ApprovalResponse{Decision: rind.No}.Event(),
		rind.Retry{Attempt: 2}.Event(), rind.Todo{Items: []rind.TodoItem{{Content: "a"}}}.Event(), rind.Compaction{Messages: 3}.Event(),
		rind.Usage{Cost: new(0.5)}.Event(), rind.Notice{Warning: true}.Event(),
		{Type: rind.TypeError, Data: rind.Failure{Message: "a"}}, {Type: rind.TypeRunFinished, Data: rind.RunFinished{Status: rind.Failed}},
		{Type: "mine", Data: json.RawMessage(`{"n":1}`), Meta: rind.Meta{Agent: "w"}},
	} {
		text, err := json.Marshal(want)
		var got rind.Event
		if err == nil {
			err = json.Unmarshal(text, &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s came back as %#v, %v", text, got, err)
		}
	}
	var e rind.Event
	if err := json.Unmarshal([]byte(`{"type":"user:text","data":{"content":5}}`), &e); err == nil {
		t.Error("a number passed for text")
	}
}

func TestAnEventCostsOneAllocation(t *testing.T) {
	const events = 1000
	tick := rind.TextDelta{Delta: "x"}.Event()
	app := rind.New().On("in", func(run *rind.Run, _ rind.Event) (err error) {
		for i := 0; i < events && err == nil; i++ {
			err = run.Emit(tick)
		}
		return err
	})
	allocations := testing.AllocsPerRun(5, func() {
		for range app.Run(t.Context(), rind.Event{Type: "in"}) {
			continue
		}
	})
	if allocations > events+30 {
		t.Errorf("%v allocations for %d events", allocations, events)
	}
}

// BenchmarkEvents streams deltas from a handler two levels deep.
func BenchmarkEvents(b *testing.B) {
	app := rind.New().On("in", emits("stream")).On("stream", func(run *rind.Run, _ rind.Event) (err error) {
		for i := 0; i < b.N && err == nil; i++ {
			err = run.Emit(rind.TextDelta{Delta: b.Name()}.Event())
		}
		return err
	})
	count := 0
	for range app.Run(b.Context(), rind.Event{Type: "in"}) {
		count++
	}
	b.ReportMetric(float64(count)/b.Elapsed().Seconds()/1e6, "Mevents/s")
}
