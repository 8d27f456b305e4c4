// Package storetest is the one suite that every store must pass. It drives real
// servers over HTTP, two to a store, as replicas would be.
package storetest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/dev/wiretest"
	"github.com/rind/rind/server"
)

// A Backend makes stores of one kind.
type Backend struct {
	// New makes an empty place for threads, and returns its name.
	New func(t *testing.T) string
	// Open returns a replica's store for a place.
	Open func(t *testing.T, place string) server.Store
	// Durable is set if another process can open the place.
	Durable bool
}

// Run runs the suite.
func Run(t *testing.T, backend Backend) {
	for name, test := range map[string]func(*testing.T, *fixture){
		"memory": remembers, "pickup": picksUp, "exclusive": runsOneAtATime, "cancel": cancels,
		"approval": approvesOnce, "listing": lists, "text": keepsAnyText, "claims": claims,
	} {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t, backend, backend.New(t))) })
	}
	if backend.Durable {
		t.Run("killed", func(t *testing.T) { survivesKill(t, backend) })
	}
}

type fixture struct {
	a, b   wiretest.Client
	stores [2]server.Store
	// gate lets a run that said "wait" go on.
	gate  chan struct{}
	acted atomic.Int32
}

func newFixture(t *testing.T, backend Backend, place string) *fixture {
	f := &fixture{gate: make(chan struct{})}
	app := rind.New().On(rind.TypeUserText, f.answer).On(rind.TypeApprovalResponse, f.act)
	for i, client := range []*wiretest.Client{&f.a, &f.b} {
		f.stores[i] = backend.Open(t, place)
		handler := server.New(app, server.WithStore(f.stores[i]), server.WithLogger(slog.New(slog.DiscardHandler)))
		listener := httptest.NewServer(handler)
		t.Cleanup(func() {
			_ = handler.Shutdown(t.Context()) // that context has ended, so runs are cancelled
			listener.Close()
		})
		*client = wiretest.Client{T: t, URL: listener.URL}
	}
	return f
}

const flood = 6000

func say(run *rind.Run, text string) error { return run.Emit(rind.TextDelta{Delta: text}.Event()) }

func (f *fixture) answer(run *rind.Run, in rind.Event) error {
	turn, _ := rind.Get[int](run.State(), "turn")
	if err := errors.Join(rind.Set(run.State(), "turn", turn+1), say(run, "turn"+strconv.Itoa(turn+1))); err != nil {
		return err
	}
	switch in.Data.(rind.UserText).Content {
	case "ask":
		return run.Suspend(rind.ApprovalRequest{ID: "a1", Tool: "pay", Summary: "Pay"}.Event())
	case "flood":
		for i := range flood {
			if err := say(run, strconv.Itoa(i)); err != nil {
				return err
			}
		}
		fallthrough
	case "wait":
		select {
		case <-f.gate:
			return say(run, "late")
		case <-run.Context().Done():
			return run.Context().Err()
		}
	}
	return nil
}

func (f *fixture) act(run *rind.Run, _ rind.Event) error {
	f.acted.Add(1)
	turn, _ := rind.Get[int](run.State(), "turn")
	return say(run, "paid"+strconv.Itoa(turn))
}

func yes() rind.Event { return rind.ApprovalResponse{ID: "a1", Decision: rind.Yes}.Event() }

func remembers(_ *testing.T, f *fixture) {
	f.a.Say("t", "hi").Expect(">hi turn1 [completed]")
	f.b.Say("t", "again").Expect(">again turn2 [completed]")
	f.a.Say("T", "other").Expect(">other turn1 [completed]")
	f.a.Get("/api/threads/t/events").Expect(">hi turn1 [completed] >again turn2 [completed]")
	f.a.Get("/api/threads/t/events?after=4").Expect("turn2 [completed]")
	f.a.Get("/api/threads/t/events?after=99").Expect("")
	f.a.Do("POST", "/api/chat",
		`{"threadId":"t","after":5,"event":{"type":"user:text","data":{"content":"3"}}}`).Expect("[completed] >3 turn3 [completed]")
}

// picksUp drops the connection again and again, changing replica each time.
func picksUp(t *testing.T, f *fixture) {
	var got wiretest.Events
	stream := f.a.Say("t", "flood")
	for hop := 0; len(got) < flood+2; hop++ {
		for range min(1+hop*hop*97, flood+2-len(got)) {
			e, _ := stream.Next()
			got = append(got, e)
		}
		stream.Body.Close()
		stream = []wiretest.Client{f.b, f.a}[hop%2].Get("/api/threads/t/events?after=" + strconv.Itoa(stream.Cursor))
	}
	close(f.gate)
	stream.Expect("late [completed]")
	for i, e := range got[2:] {
		if e.Data != (rind.TextDelta{Delta: strconv.Itoa(i)}) {
			t.Fatalf("event %d is %+v", i, e)
		}
	}
}

func runsOneAtATime(_ *testing.T, f *fixture) {
	first := f.a.Say("t", "wait")
	first.Until(rind.TypeTextDelta)
	f.a.Say("t", "no").Want(http.StatusConflict)
	f.b.Say("t", "no").Want(http.StatusConflict)
	f.b.Say("u", "hi").Expect(">hi turn1 [completed]")
	watcher := f.b.Get("/api/threads/t/events")
	watcher.Until(rind.TypeTextDelta)
	close(f.gate)
	watcher.Expect("late [completed]")
	first.Expect("late [completed]")
	f.b.Say("t", "now").Expect(">now turn2 [completed]")
}

func cancels(_ *testing.T, f *fixture) {
	for _, canceller := range []wiretest.Client{f.a, f.b} {
		stream := f.a.Say("t", "wait")
		stream.Until(rind.TypeTextDelta)
		canceller.Do("POST", "/api/threads/t/cancel", "").Want(http.StatusAccepted)
		stream.Expect("[cancelled]")
	}
	f.b.Do("POST", "/api/threads/none/cancel", "").Want(http.StatusNotFound)
	// A cancel that finds no run must not hit the next one. The refused request takes a while.
	f.b.Do("POST", "/api/threads/t/cancel", "").Want(http.StatusAccepted)
	stream := f.a.Say("t", "wait")
	f.b.Say("t", "no").Want(http.StatusConflict)
	close(f.gate)
	stream.Expect(">wait turn3 late [completed]")
}

func approvesOnce(t *testing.T, f *fixture) {
	f.a.Send("t", yes()).Want(http.StatusConflict)
	f.a.Say("t", "ask").Expect(">ask turn1 [approval:request] [suspended]")
	var group sync.WaitGroup
	var accepted atomic.Int32
	for i := range 8 {
		group.Go(func() {
			response := []wiretest.Client{f.a, f.b}[i%2].Send("t", yes())
			if text := response.Text(); strings.Contains(text, "paid1") {
				accepted.Add(1)
			} else if response.StatusCode != http.StatusConflict {
				t.Errorf("status %d: %s", response.StatusCode, text)
			}
		})
	}
	group.Wait()
	f.b.Send("t", yes()).Want(http.StatusConflict)
	// A new message declines what is pending.
	f.a.Say("t", "ask").Rest()
	f.b.Say("t", "never mind").Rest()
	f.a.Send("t", yes()).Want(http.StatusConflict)
	if accepted.Load() != 1 || f.acted.Load() != 1 {
		t.Errorf("%d answers were accepted and %d acted, want 1", accepted.Load(), f.acted.Load())
	}
}

func lists(t *testing.T, f *fixture) {
	if got := f.a.Get("/api/threads").Text(); got != `{"threads":[]}`+"\n" {
		t.Errorf("an empty store lists %s", got)
	}
	f.a.Say("old", "  first\nwords ").Rest()
	f.a.Say("mid", "ask").Rest()
	f.a.Say("new", "wait").Until(rind.TypeTextDelta)
	f.a.Say("old", "more").Rest()
	f.a.Send("none", yes()).Want(http.StatusConflict)
	f.b.Get("/api/threads/none").Want(http.StatusNotFound)
	f.b.Get("/api/threads/none/events").Want(http.StatusNotFound)
	var list struct{ Threads []server.Thread }
	if err := json.Unmarshal([]byte(f.b.Get("/api/threads").Text()), &list); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, thread := range list.Threads {
		got = append(got, fmt.Sprint(thread.ID, " ", thread.Status, " ", len(thread.Pending), " ", thread.Title))
	}
	if want := "old completed 0 first words; new running 0 wait; mid suspended 1 ask"; strings.Join(got, "; ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
	if few, err := f.stores[1].Threads(t.Context(), 2); err != nil || len(few) != 2 {
		t.Errorf("Threads(2) = %v, %v", few, err)
	}
	if text := f.b.Get("/api/threads/mid").Text(); strings.Contains(text, `"state"`) || !strings.Contains(text, `"cursor":4`) {
		t.Errorf("thread: %s", text)
	}
}

func keepsAnyText(t *testing.T, f *fixture) {
	text := "nul\x00 \u2028 '\"\\ 日本 🙂\r\n\ndata: x\n\n" + strings.Repeat("long ", 200_000)
	f.a.Say("con", text).Rest()
	if e, _ := f.b.Get("/api/threads/con/events").Next(); e.Data.(rind.UserText).Content != text {
		t.Error("the text changed in the store")
	}
}

func claims(t *testing.T, f *fixture) {
	ctx := context.Background()
	claim, err := f.stores[0].Claim(ctx, "t", func() {})
	if err != nil {
		t.Fatal(err)
	}
	for _, store := range f.stores {
		if _, err := store.Claim(ctx, "t", func() {}); !errors.Is(err, server.ErrBusy) {
			t.Errorf("second claim: %v", err)
		}
	}
	if err := claim.Release(ctx); err != nil {
		t.Fatal(err)
	}
	if _, err := f.stores[1].Thread(ctx, "t"); !errors.Is(err, server.ErrNotFound) {
		t.Errorf("a thread with no record: %v", err)
	}
	f.b.Say("t", "hi").Expect(">hi turn1 [completed]")
}

const placeVariable = "RIND_STORETEST_PLACE"

// survivesKill runs this same test in a child process, as the replica to kill.
func survivesKill(t *testing.T, backend Backend) {
	if place := os.Getenv(placeVariable); place != "" {
		fmt.Println(newFixture(t, backend, place).a.URL)
		_, _ = os.Stdin.Read(make([]byte, 1)) // until killed, or the parent is gone
		return
	}
	place := backend.New(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	child.Env = append(os.Environ(), placeVariable+"="+place)
	_, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start()); err != nil {
		t.Fatal(err)
	}
	url, _ := bufio.NewReader(out).ReadString('\n')
	doomed := wiretest.Client{T: t, URL: strings.TrimSpace(url)}
	doomed.Say("asked", "ask").Expect(">ask turn1 [approval:request] [suspended]")
	doomed.Say("cut", "wait").Until(rind.TypeTextDelta)

	f := newFixture(t, backend, place)
	f.a.Say("cut", "no").Want(http.StatusConflict)
	watcher := f.b.Get("/api/threads/cut/events")
	watcher.Until(rind.TypeTextDelta)
	if err := child.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = child.Wait() // it reports the kill
	watcher.Expect("[error] [failed]")
	f.a.Say("cut", "on").Until(rind.TypeRunFinished)
	f.a.Send("asked", yes()).Expect("[approval:response] paid1 [completed]")
	f.b.Send("asked", yes()).Want(http.StatusConflict)
}
