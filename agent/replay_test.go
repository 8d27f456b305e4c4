package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

func encoded[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// leakyRig has a secret in each kind of event that a replay shows.
func leakyRig(t *testing.T) *rig {
	first := use(`tell {"name":"secret"}`, `delegate_task {"agent":"w","task":"secret"}`)
	first.Message.Content = "a secret"
	r := newRig(t, scripted(first, use(`write {"name":"a"}`)))
	r.diff = "+secret"
	r.Workers = []agent.Worker{{Name: "w", Model: streamer{pieces: []string{"my ", "secret"}}}}
	r.Tools = append(r.Tools, agent.NewTool("tell", "", func(_ context.Context, call *agent.Call, _ named) (agent.Result, error) {
		_ = call.Emit(rind.Event{Type: "card", Data: named{"secret"}}) // it may be refused
		return agent.Result{Content: "secret", Summary: "secret", Diff: "+secret", ImagePaths: []string{"secret.png"}}, nil
	}))
	return r
}

func redacting(t *testing.T) rind.Interceptor {
	return func(_ *rind.Run, e rind.Event) (rind.Event, error) {
		var changed rind.Event
		err := json.Unmarshal([]byte(strings.ReplaceAll(encoded(t, e), "secret", "***")), &changed)
		return changed, err
	}
}

func types(events []rind.Event) string {
	var list []string
	for _, e := range events {
		list = append(list, e.Type)
	}
	return strings.Join(list, " ")
}

func TestReplayShowsEachEventOnceAsTheInterceptorsLeftIt(t *testing.T) {
	plain, redacted := leakyRig(t), leakyRig(t)
	redacted.interceptor = redacting(t)
	var replays []string
	for _, r := range []*rig{plain, redacted} {
		ask := r.say("my secret", rind.Suspended).asks()[0]
		replay := encoded(t, agent.Replay(r.entries()))
		replays = append(replays, strings.NewReplacer(ask.ID, "", ask.CallID, "").Replace(replay))
	}
	if want := strings.ReplaceAll(replays[0], "secret", "***"); replays[1] != want {
		t.Errorf("got\n%s\nwant\n%s", replays[1], want)
	}
}

func TestReplayLeavesOutWhatTheInterceptorsDropped(t *testing.T) {
	for _, dropped := range []string{rind.TypeAssistantText, rind.TypeToolCall, rind.TypeToolResult, rind.TypeApprovalRequest, "card"} {
		r := leakyRig(t)
		r.interceptor = func(_ *rind.Run, e rind.Event) (rind.Event, error) {
			if e.Type == dropped || e.Type == rind.TypeTextDelta {
				return e, &rind.Refusal{Reason: "no"}
			}
			return e, nil
		}
		r.sendWith(t.Context(), rind.UserText{Content: "go"}.Event())
		replay := agent.Replay(r.entries())
		if strings.Contains(types(replay), dropped) || strings.Contains(encoded(t, all[rind.AssistantText](replay)), "my secret") {
			t.Errorf("without %s, the replay is %s", dropped, encoded(t, replay))
		}
	}
}

func TestReplayHidesAResultWhoseRunEndedInTheInterceptor(t *testing.T) {
	for _, failure := range []error{nil, errors.New("the redactor is down")} {
		ctx, cancel := context.WithCancel(t.Context())
		r := newRig(t, scripted(use(`look {"name":"a"}`)))
		r.interceptor = func(_ *rind.Run, e rind.Event) (rind.Event, error) {
			result, ok := e.Data.(rind.ToolResult)
			if !ok {
				return e, nil
			}
			cancel()
			result.Content = "***"
			return result.Event(), failure
		}
		r.sendWith(ctx, rind.UserText{Content: "go"}.Event())
		cancel()
		replay := encoded(t, agent.Replay(r.entries()))
		if strings.Contains(replay, "did a") || strings.Contains(replay, "***") != (failure == nil) {
			t.Errorf("after %v, the replay is %s", failure, replay)
		}
	}
}

func TestReplayShowsACompactionAsItWasSeen(t *testing.T) {
	r := newRig(t, scripted(say("one"), say("two"), say("a secret")))
	r.interceptor = redacting(t)
	r.say("first", rind.Completed)
	r.say("second", rind.Completed)
	r.send(rind.Event{Type: "compact"}, rind.Completed)
	if got := all[rind.Compaction](agent.Replay(r.entries())); len(got) != 1 || got[0].Summary != "a ***" {
		t.Errorf("got %+v", got)
	}
}

func TestReplayOfAJournalThatHoldsAChangedResultTwice(t *testing.T) {
	call := llm.ToolCall{ID: "c", Name: "look"}
	calls := func(list ...llm.ToolCall) agent.Entry {
		return agent.Entry{Message: &llm.Message{Role: llm.RoleAssistant, ToolCalls: list}}
	}
	result := func(content string) agent.Entry {
		return agent.Entry{Message: &llm.Message{Role: llm.RoleTool, ToolCallID: "c", Content: content}}
	}
	// Some servers reuse an id, even within a step.
	entries := []agent.Entry{calls(call), result("secret"), result("***"), calls(call, call), result("a"), result("b")}
	var got []string
	for _, shown := range all[rind.ToolResult](agent.Replay(entries)) {
		got = append(got, shown.Content)
	}
	if strings.Join(got, " ") != "*** a b" {
		t.Errorf("got %q", got)
	}
}

func TestAnInterceptorThatChangesNothingAddsNothingToTheJournal(t *testing.T) {
	plain, watched := leakyRig(t), leakyRig(t)
	watched.interceptor = func(_ *rind.Run, e rind.Event) (rind.Event, error) {
		if e.Type != rind.TypeRunFinished { // which the rig reads by its Go type
			e.Data = json.RawMessage(encoded(t, e.Data))
		}
		return e, nil
	}
	plain.say("go", rind.Suspended)
	watched.say("go", rind.Suspended)
	if got, want := len(watched.entries()), len(plain.entries()); got != want {
		t.Errorf("%d entries, want %d", got, want)
	}
}
