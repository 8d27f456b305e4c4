package agent_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

// longJob is a model with a real window, which reads for so many steps.
func longJob(t *testing.T, window, steps int, summary string) (*rig, *model) {
	m := &model{answer: func(req llm.Request) (llm.Reply, error) {
		tokens := len(text(req)) / 4
		if tokens > window {
			return llm.Reply{}, &llm.Error{Kind: llm.ContextFull}
		}
		if strings.Contains(text(req), "may or may not have run") {
			t.Errorf("a call was parted from its result")
		}
		reply := use(`big {}`, `big {}`)
		if len(req.Tools) == 0 {
			reply = say(summary)
		} else if steps--; steps < 0 {
			reply = say("done")
		}
		reply.Usage.Input = tokens
		return reply, nil
	}}
	r := newRig(t, m)
	r.Remember = func(context.Context) string { return "cast: mara-quill" }
	r.Tools = []agent.Tool{agent.NewTool("big", "", func(context.Context, *agent.Call, struct{}) (agent.Result, error) {
		return agent.Result{Content: strings.Repeat("日本 ", 200)}, nil
	})}
	return r, m
}

func TestCompaction(t *testing.T) {
	for name, known := range map[string]int{"before the window fills": 8000, "when the provider says so": 0, "when the known window is wrong": 100_000} {
		t.Run(name, func(t *testing.T) {
			r, m := longJob(t, 8000, 60, "NOTE")
			r.Facts = func(string) agent.Facts { return agent.Facts{Window: known} }
			o := r.say("Count the boats. Never use red.", rind.Completed)
			compactions := len(all[rind.Compaction](o.events))
			if compactions < 5 || compactions > 10 || known == 8000 && len(m.requests) != 61+compactions {
				t.Errorf("%d compactions in %d requests", compactions, len(m.requests))
			}
			wantIn(t, text(m.last()), "NOTE", "Count the boats. Never use red.", "cast: mara-quill")
			if results := all[rind.ToolResult](agent.Replay(r.entries())); len(results) != 120 {
				t.Errorf("the journal holds %d results", len(results))
			}
		})
	}
}

func TestCompactingAHistoryFarPastTheWindow(t *testing.T) {
	r, _ := longJob(t, 1e6, 150, "")
	r.say("goal", rind.Completed)
	_, small := longJob(t, 3000, 0, "NOTE")
	r.Model = small
	r.say("the newest request", rind.Completed)
	wantIn(t, text(small.last()), "NOTE", "goal", "user: the newest request")
}

func TestAFailedSummaryKeepsTheHistory(t *testing.T) {
	r, m := longJob(t, 1e6, 20, " ")
	r.Facts = func(string) agent.Facts { return agent.Facts{Window: 8000} }
	if o := r.say("goal", rind.Completed); len(all[rind.Notice](o.events)) != 1 || len(m.requests) != 22 {
		t.Errorf("%d requests and notices %v", len(m.requests), all[rind.Notice](o.events))
	}
	wantIn(t, r.send(rind.Event{Type: "compact"}, rind.Failed).err.Error(), "history is kept")
	if got := len(r.Conversation.Messages()); got != 62 {
		t.Errorf("%d messages are left", got)
	}
}

func pictures(req llm.Request) (count, size int) {
	for _, m := range req.Messages {
		for _, image := range m.Images {
			count, size = count+1, size+len(image.Data)
		}
	}
	return count, size
}

func camera(t *testing.T, steps, size int, check func(llm.Request) error) (*rig, *model) {
	m := &model{answer: func(req llm.Request) (llm.Reply, error) {
		if err := check(req); err != nil {
			return llm.Reply{}, err
		}
		if steps--; steps < 0 {
			return say("done"), nil
		}
		return use(fmt.Sprintf(`shoot {"name":"%d.png"}`, steps)), nil
	}}
	r := newRig(t, m)
	r.Tools = []agent.Tool{agent.NewTool("shoot", "", func(_ context.Context, _ *agent.Call, args named) (agent.Result, error) {
		return agent.Result{Images: []llm.Image{{MIME: "image/png", Data: make([]byte, size), Source: args.Name}}}, nil
	})}
	return r, m
}

func TestOldImagesBecomeNotes(t *testing.T) {
	for _, c := range [][2]int{{200, 10}, {12, 2 << 20}} {
		r, m := camera(t, c[0], c[1], func(req llm.Request) error {
			if count, size := pictures(req); count > 20 || size > 10<<20 {
				return fmt.Errorf("%d images of %d bytes", count, size)
			}
			return nil
		})
		r.MaxSteps = 300
		r.say("go", rind.Completed)
		last := m.last().Messages[len(m.last().Messages)-1]
		if wantIn(t, text(m.last()), fmt.Sprintf("[image not shown: %d.png]", c[0]-1)); len(last.Images) != 1 {
			t.Error("the newest image is gone")
		}
	}
}

func TestARejectedImageIsNamedAndDropped(t *testing.T) {
	reject := func(req llm.Request) error {
		if count, _ := pictures(req); count > 0 {
			return &llm.Error{Kind: llm.BadImage}
		}
		return nil
	}
	r, _ := camera(t, 1, 10, reject)
	wantIn(t, all[rind.Notice](r.say("go", rind.Completed).events)[0].Message, "0.png")

	r, m := camera(t, 1, 10, reject)
	r.Facts = func(string) agent.Facts { return agent.Facts{TextOnly: true} }
	if r.say("go", rind.Completed); len(m.requests) != 2 {
		t.Errorf("a text-only model was sent an image")
	}
}
