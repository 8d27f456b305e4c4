package agent_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

func TestConcurrentCallsOverlapAndKeepTheirOrder(t *testing.T) {
	m := scripted(use(`wait {"name":"first"}`, `wait {"name":"second"}`))
	r := newRig(t, m)
	secondDone := make(chan struct{})
	wait := agent.NewTool("wait", "", func(_ context.Context, _ *agent.Call, args named) (agent.Result, error) {
		if args.Name == "first" {
			<-secondDone
		} else {
			close(secondDone)
		}
		return agent.Result{Content: args.Name}, nil
	})
	wait.Concurrent = true
	r.Tools = []agent.Tool{wait}
	o := r.say("go", rind.Completed)
	if results := all[rind.ToolResult](o.events); results[0].Content != "first" || results[1].Content != "second" || o.Text != "done" {
		t.Errorf("got %+v and %q", results, o.Text)
	}
	wantIn(t, text(m.last()), "tool: first", "tool: second")
}

func TestArguments(t *testing.T) {
	type args struct {
		Path  string   `json:"path" jsonschema:"where"`
		Limit int      `json:"limit,omitempty"`
		Tags  []string `json:"tags,omitempty"`
		Mode  string   `json:"mode,omitempty" enum:"a,b"`
	}
	tool := agent.NewTool("t", "", func(_ context.Context, _ *agent.Call, a args) (agent.Result, error) { return agent.JSON(a, "") })
	const schema = `{"type":"object","properties":{"path":{"type":"string","description":"where"},"limit":{"type":"integer"},` +
		`"tags":{"type":"array","items":{"type":"string"}},"mode":{"type":"string","enum":["a","b"]}},"required":["path"]}`
	if string(tool.Schema) != schema {
		t.Errorf("schema %s", tool.Schema)
	}
	for in, want := range map[string]string{
		`{"path":"<5>","limit":"5"}`:               `{"path":"<5>","limit":5}`,
		`{"path":"7","limit":null,"mode":""}`:      `{"path":"7"}`,
		`{"path":"a","tags":"[\"x\"]","limit":""}`: `{"path":"a","tags":["x"]}`,
		`{}`:                          `missing properties: ["path"]`,
		`{"path":"a","limit":"many"}`: `integer`,
		`{"path":"a","mode":"c"}`:     `enum`,
		`{"file":"a"}`:                `no argument "file" (known: path, limit, tags, mode)`,
	} {
		result, err := tool.Call(t.Context(), in)
		if got := fmt.Sprint(result.Content, err); !strings.Contains(got, want) || (err == nil) != strings.HasPrefix(want, "{") {
			t.Errorf("%s gave %s, want %s", in, got, want)
		}
	}
}

func TestMistakesAndPanicsAreResults(t *testing.T) {
	m := scripted(use(`nothing {}`, `look {"nmae":"x"}`, `crash {}`))
	r := newRig(t, m)
	r.Tools = append(r.Tools, agent.NewTool("crash", "", func(context.Context, *agent.Call, struct{}) (agent.Result, error) { panic("oops") }))
	r.say("go", rind.Completed)
	wantIn(t, text(m.last()), `no tool "nothing"; the tools are: look, write, crash`, "invalid arguments", "internal error: oops")
}

func TestQueuedInputFollowsAllResults(t *testing.T) {
	m := scripted(use(`look {"name":"a"}`, `look {"name":"b"}`))
	r := newRig(t, m)
	r.interceptor = func(_ *rind.Run, e rind.Event) (rind.Event, error) {
		if result, ok := e.Data.(rind.ToolResult); ok && result.Content == "did a" {
			r.inbox.Send(rind.UserText{Content: "and hurry"}.Event())
		}
		return e, nil
	}
	r.say("go", rind.Completed)
	wantIn(t, text(m.requests[1]), "did a", "did b", "user: and hurry")
}

func TestLoopsAreStopped(t *testing.T) {
	for name, c := range map[string]struct {
		reply    llm.Reply
		requests int
		want     string
	}{
		"step limit":   {use(`look {"name":"a"}`), 7, "limit of 7 steps"},
		"same failure": {use(`look {}`), 5, "failed the same way 5 times"},
		"broken calls": {llm.Reply{BrokenCalls: 1}, 3, "malformed tool call 3 times"},
		"empty reply":  {say("\n"), 1, "replied with nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			m := &model{answer: func(llm.Request) (llm.Reply, error) { return c.reply, nil }}
			r := newRig(t, m)
			r.MaxSteps = 7
			wantIn(t, r.say("go", rind.Failed).err.Error(), c.want)
			if len(m.requests) != c.requests {
				t.Errorf("%d requests, want %d", len(m.requests), c.requests)
			}
		})
	}
}

func TestAFailingTestAfterEachEditIsNoLoop(t *testing.T) {
	var replies []llm.Reply
	for range 8 {
		replies = append(replies, use(`write {"name":"a"}`, `look {}`))
	}
	r := newRig(t, scripted(replies...))
	r.Gate = allowAll
	r.say("go", rind.Completed)
}

func allowAll(context.Context, *agent.Call, agent.Action) agent.Verdict {
	return agent.Verdict{Ruling: agent.Allow}
}

func TestCancelDuringTheSecondOfThreeCalls(t *testing.T) {
	m := scripted(use(`look {"name":"a"}`, `hang {}`, `look {"name":"c"}`))
	r := newRig(t, m)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.Tools = append(r.Tools, agent.NewTool("hang", "", func(ctx context.Context, _ *agent.Call, _ struct{}) (agent.Result, error) {
		cancel()
		return agent.Result{}, ctx.Err()
	}))
	if o := r.sendWith(ctx, rind.UserText{Content: "go"}.Event()); o.Status != rind.Cancelled {
		t.Fatalf("ended %s", o.Status)
	}
	r.say("again", rind.Completed)
	r.wantDid("look a")
	wantIn(t, text(m.last()), "did a", "may have had some effect", "did not run", "The user stopped you", "user: again")
}

func TestInterceptorsChangeAndRefuseCalls(t *testing.T) {
	m := scripted(use(`look {"name":"secret"}`, `write {"name":"old"}`))
	r := newRig(t, m)
	r.Redact = func(text string) string { return strings.ReplaceAll(text, "new", "***") }
	r.interceptor = func(_ *rind.Run, e rind.Event) (rind.Event, error) {
		switch data := e.Data.(type) {
		case rind.ToolCall:
			if data.Name == "look" {
				return e, &rind.Refusal{Reason: "not that"}
			}
			data.Arguments = []byte(`{"name":"new"}`)
			e.Data = data
		case rind.ToolResult:
			data.Content += "!"
			e.Data = data
		}
		return e, nil
	}
	r.answer(r.say("go", rind.Suspended).asks()[0], rind.Yes, rind.Completed)
	r.wantDid("write new")
	wantIn(t, text(m.last()), "tool: refused: not that!\ntool: did ***!")
	if stored := fmt.Sprintf("%s", r.journal.lines); strings.Contains(stored, "did new") {
		t.Error("the journal holds what was redacted")
	}
}

func TestAChangedPrefixDropsReasoningOnce(t *testing.T) {
	thinking := say("hello")
	thinking.Message.Replay = &llm.Replay{Model: "test:", Data: []byte(`"signed"`)}
	m := scripted(thinking, thinking, thinking)
	r := newRig(t, m)
	replays := func() (n int) {
		for _, message := range m.last().Messages {
			if message.Replay != nil {
				n++
			}
		}
		return n
	}
	for i, c := range []struct {
		system string
		want   int
	}{{"a", 0}, {"a", 1}, {"b", 0}, {"b", 1}} {
		r.System = c.system
		if r.say("go", rind.Completed); replays() != c.want {
			t.Errorf("request %d replays %d messages, want %d", i, replays(), c.want)
		}
	}
}

func TestBudgetStopsBeforeTheCallThatWouldPassIt(t *testing.T) {
	m := &model{answer: func(llm.Request) (llm.Reply, error) {
		reply := use(`look {"name":"a"}`)
		reply.Usage = llm.Usage{Input: 1000, CacheRead: 9000, Output: 1000}
		return reply, nil
	}}
	r := newRig(t, m)
	r.Budget = agent.NewBudget(0.10)
	r.Facts = func(string) agent.Facts { return agent.Facts{Price: &llm.Price{Input: 3, CacheRead: 0.3, Output: 15}} }
	if o := r.say("go", rind.Failed); !errors.Is(o.err, agent.ErrOverBudget) {
		t.Fatal(o.err)
	}
	bill := r.Conversation.Bills()[0]
	if got := fmt.Sprintf("%d %d %.4f", bill.Requests, bill.CachedTokens, *bill.Cost); got != "3 27000 0.0621" {
		t.Errorf("the bill is %s", got)
	}
}

func TestAnUnknownPriceIsNotZero(t *testing.T) {
	r := newRig(t, scripted(use(`look {"name":"a"}`)))
	r.Budget = agent.NewBudget(1)
	o := r.say("go", rind.Completed)
	if bill := r.Conversation.Bills()[0]; bill.Cost != nil || bill.Unpriced != 2 || len(all[rind.Notice](o.events)) != 1 {
		t.Errorf("got %+v and %v", bill, all[rind.Notice](o.events))
	}
}

func TestAnActionWithNoDoIsAnError(t *testing.T) {
	for _, effect := range []agent.Effect{"", "write"} {
		m := scripted(use(`hollow {}`))
		r := newRig(t, m)
		hollow := agent.NewPlannedTool("hollow", "", func(context.Context, *agent.Call, struct{}) (agent.Action, error) {
			return agent.Action{Effect: effect}, nil
		})
		r.Tools = []agent.Tool{hollow}
		r.say("go", rind.Completed)
		wantIn(t, text(m.last()), "tool: hollow planned an action with no Do")
		if _, err := hollow.Call(t.Context(), `{}`); err == nil {
			t.Error("a direct call gave no error")
		}
	}
}

func TestAMessageOfOnlyAttachmentsIsTheUsers(t *testing.T) {
	r := newRig(t, scripted(use(`save {}`)))
	r.Tools = []agent.Tool{agent.NewTool("save", "", func(context.Context, *agent.Call, struct{}) (agent.Result, error) {
		return agent.Result{Artifacts: []string{"old.png"}}, nil
	})}
	r.Compose = func(_ context.Context, in rind.UserText) (llm.Message, error) {
		return llm.Message{Content: in.Content, Context: "the file's text"}, nil
	}
	r.say("save", rind.Completed)
	o := r.send(rind.UserText{Attachments: []rind.Attachment{{Path: "notes.txt"}}}.Event(), rind.Completed)
	if len(o.Artifacts) > 0 {
		t.Errorf("the turn handed over the last turn's %v", o.Artifacts)
	}
	if said := all[rind.UserText](agent.Replay(r.entries())); len(said) != 2 || said[1].Content != "(attached: notes.txt)" {
		t.Errorf("the replay has %+v", said)
	}
}
