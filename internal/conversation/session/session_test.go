package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
)

func newStore(t testing.TB) session.Store {
	root := t.TempDir()
	return session.Store{Dir: filepath.Join(root, "sessions"), State: filepath.Join(root, "state"), Root: root, ProjectID: "p"}
}

func say(t testing.TB, s *session.Session, text string) (id, dir string) {
	t.Helper()
	if err := s.Append(session.Entry{Entry: agent.Entry{Message: &llm.Message{Role: llm.RoleUser, Content: text}}}); err != nil {
		t.Fatal(err)
	}
	return s.Newest()
}

func load(t testing.TB, store session.Store, id string) (session.Chain, string) {
	t.Helper()
	chain, err := store.Load(id)
	if err != nil {
		t.Fatal(err)
	}
	text := ""
	for _, e := range chain.Entries {
		if e.Message != nil {
			text += e.Message.Content
		}
	}
	return chain, text
}

func TestAResumedSessionHasItsParentAsItWas(t *testing.T) {
	store := newStore(t)
	parent := store.Begin("one", session.Chain{})
	first, _ := say(t, parent, "a")
	chain, _ := load(t, store, first)
	second, _ := say(t, store.Begin("two", chain), "b")
	say(t, parent, "c")
	for id, want := range map[string]string{first: "ac", second: "ab"} {
		if _, got := load(t, store, id); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnApprovalIsClaimedOnceAmongSessions(t *testing.T) {
	store := newStore(t)
	for i, want := range []bool{true, false} {
		if got, err := store.Begin(fmt.Sprint("thread", i), session.Chain{}).Claim("approval"); got != want || err != nil {
			t.Errorf("claim %d: %v, %v", i, got, err)
		}
	}
}

func FuzzAnyTranscriptBecomesAHistory(f *testing.F) {
	f.Add(`{"role":"user","content":"a","seq":1}
{"role":"assistant","tool_calls":[{"id":"c","name":"bash","arguments":{}}],"seq":2}
{"role":"tool","tool_call_id":"d","images":[{"mime":"image/png","file":"../x"}],"shown":{"images":["a"]},"seq":6}
{"role":"assi`, `{"asked":{"request":{"id":"r"},"call":{"id":"c"}},"seq":3}
{"task":"c","message":{"role":"user","content":"b"},"seq":4}
{"reset":{"summary":"s","keep":1,"images":0},"seq":5}
{"usage":{"input_tokens":1},"event":{"type":"todo","data":{"items":[]}},"started":"c","seq":7}`)
	f.Add(`{"role":"user","content":"a"}`, `{"reset":{"summary":"s","keep":-1,"images":-1},"seq":5}`)
	f.Add(`{"role":"user","content":"a"}`, `{"reset":{"summary":"s","keep":9},"seq":5}`)
	store := newStore(f)
	sitting := store.Begin("one", session.Chain{})
	id, dir := say(f, sitting, "a")
	f.Fuzz(func(t *testing.T, messages, journal string) {
		for name, text := range map[string]string{"messages.jsonl": messages, "journal.jsonl": journal} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		chain, _ := load(t, store, id)
		open := map[string]bool{}
		for _, m := range llm.Repair(agent.Restore(nil, session.AgentEntries(chain.Entries)).Messages()) {
			if m.Role == llm.RoleTool && !open[m.ToolCallID] || m.Role != llm.RoleTool && len(open) > 0 {
				t.Fatalf("calls and results don't pair up at %+v", m)
			}
			delete(open, m.ToolCallID)
			for _, call := range m.ToolCalls {
				open[call.ID] = true
			}
		}
		if len(open) > 0 {
			t.Errorf("calls with no result: %v", open)
		}
	})
}

func BenchmarkTenTimesTheSessions(b *testing.B) {
	for _, count := range []int{100, 1000} {
		store := newStore(b)
		for i := range count {
			s := store.Begin(fmt.Sprint("thread", i), session.Chain{})
			say(b, s, "a")
			if err := s.Finish(true, "", nil); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if list, err := store.Conversations(count); err != nil || len(list) != count {
					b.Fatalf("%d sessions, %v", len(list), err)
				}
			}
		})
	}
}
