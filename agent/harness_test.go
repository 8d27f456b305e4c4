package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A model answers with a function, and keeps its requests.
type model struct {
	name   string
	answer func(llm.Request) (llm.Reply, error)

	mu       sync.Mutex
	requests []llm.Request
}

func (m *model) Name() string { return "test:" + m.name }

func (m *model) Generate(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	m.mu.Lock()
	m.requests = append(m.requests, req)
	m.mu.Unlock()
	return m.answer(req)
}

func (m *model) last() llm.Request { return m.requests[len(m.requests)-1] }

// scripted answers with each reply in turn, and then with "done".
func scripted(replies ...llm.Reply) *model {
	return &model{answer: func(llm.Request) (llm.Reply, error) {
		if len(replies) == 0 {
			return say("done"), nil
		}
		reply := replies[0]
		replies = replies[1:]
		return reply, nil
	}}
}

func say(text string) llm.Reply { return llm.Reply{Message: llm.Message{Content: text}} }

// use takes calls written as "tool arguments". Like many local servers, it reuses ids.
func use(calls ...string) (reply llm.Reply) {
	for i, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		reply.Message.ToolCalls = append(reply.Message.ToolCalls, llm.ToolCall{ID: fmt.Sprint("c", i), Name: name, Arguments: json.RawMessage(arguments)})
	}
	return reply
}

// A journal stores entries as JSON, so that tests see only what a restart would.
type journal struct {
	lines  [][]byte
	claims *sync.Map
}

func (j *journal) Append(e agent.Entry) error {
	line, err := json.Marshal(e)
	j.lines = append(j.lines, line)
	return err
}

func (j *journal) Claim(id string) (bool, error) {
	_, taken := j.claims.LoadOrStore(id, true)
	return !taken, nil
}

// A rig runs an agent that restarts before every input.
type rig struct {
	*testing.T
	agent.Config
	journal     *journal
	interceptor rind.Interceptor
	inbox       rind.Inbox

	mu   sync.Mutex
	did  []string
	diff string
}

type named struct {
	Name string `json:"name"`
}

func newRig(t *testing.T, m *model) *rig {
	r := &rig{T: t, journal: &journal{claims: new(sync.Map)}, diff: "+a"}
	plan := func(effect agent.Effect) func(context.Context, *agent.Call, named) (agent.Action, error) {
		return func(_ context.Context, call *agent.Call, args named) (agent.Action, error) {
			return agent.Action{Effect: effect, Diff: r.diff, Do: func(context.Context) (agent.Result, error) {
				r.mu.Lock()
				defer r.mu.Unlock()
				r.did = append(r.did, call.Name+" "+args.Name)
				return agent.Result{Content: "did " + args.Name}, nil
			}}, nil
		}
	}
	look := agent.NewPlannedTool("look", "", plan(""))
	look.Concurrent = true
	r.Model, r.Tools = m, []agent.Tool{look, agent.NewPlannedTool("write", "", plan("write"))}
	return r
}

func (r *rig) entries() []agent.Entry {
	entries := make([]agent.Entry, len(r.journal.lines))
	for i, line := range r.journal.lines {
		if err := json.Unmarshal(line, &entries[i]); err != nil {
			r.Fatal(err)
		}
	}
	return entries
}

type outcome struct {
	events []rind.Event
	err    error
	rind.RunFinished
}

func (r *rig) sendWith(ctx context.Context, input rind.Event) (o outcome) {
	r.Conversation = agent.Restore(r.journal, r.entries())
	a := agent.New(r.Config)
	app := rind.New().Use(a.Plugin).On("compact", func(run *rind.Run, _ rind.Event) error { return a.Compact(run) })
	if r.interceptor != nil {
		app.Intercept(r.interceptor)
	}
	for e, err := range app.Run(ctx, input, rind.WithInbox(&r.inbox)) {
		if o.events = append(o.events, e); err != nil {
			o.err = err
		}
		o.RunFinished, _ = e.Data.(rind.RunFinished)
	}
	return o
}

func (r *rig) send(input rind.Event, want rind.Status) outcome {
	r.Helper()
	o := r.sendWith(r.Context(), input)
	if o.Status != want {
		r.Fatalf("the run ended %s (%v), not %s", o.Status, o.err, want)
	}
	return o
}

func (r *rig) say(text string, want rind.Status) outcome {
	r.Helper()
	return r.send(rind.UserText{Content: text}.Event(), want)
}

func (r *rig) answer(to rind.ApprovalRequest, decision rind.Decision, want rind.Status) outcome {
	r.Helper()
	return r.send(rind.ApprovalResponse{ID: to.ID, Decision: decision}.Event(), want)
}

func (r *rig) wantDid(want ...string) {
	r.Helper()
	if !slices.Equal(r.did, want) {
		r.Fatalf("did %q, want %q", r.did, want)
	}
}

func all[T any](events []rind.Event) (list []T) {
	for _, e := range events {
		if data, ok := e.Data.(T); ok {
			list = append(list, data)
		}
	}
	return list
}

func (o outcome) asks() []rind.ApprovalRequest { return all[rind.ApprovalRequest](o.events) }

func text(req llm.Request) string {
	var lines []string
	for _, m := range req.Messages {
		lines = append(lines, string(m.Role)+": "+m.Text())
	}
	return strings.Join(lines, "\n")
}

func wantIn(t *testing.T, got string, wants ...string) {
	t.Helper()
	for rest := got; len(wants) > 0; wants = wants[1:] {
		var found bool
		if _, rest, found = strings.Cut(rest, wants[0]); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", wants[0], got)
		}
	}
}
