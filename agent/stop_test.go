package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/llm"
)

// A streamer is a model that sends the pieces, and then ends as end says.
type streamer struct {
	pieces []string
	end    func() error
}

func (streamer) Name() string { return "test:" }

func (s streamer) Generate(_ context.Context, _ llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	onDelta(llm.Delta{Reasoning: "unsigned"})
	for _, piece := range s.pieces {
		onDelta(llm.Delta{Text: piece})
	}
	if s.end != nil {
		return llm.Reply{}, s.end()
	}
	return say(strings.Join(s.pieces, "")), nil
}

func TestTheModelKnowsHowItsReplyEnded(t *testing.T) {
	const stopped = "user: The user stopped you here."
	const kept = "assistant: Once upon a\n"
	half := []string{"Once upon", " a"}
	for name, c := range map[string]struct {
		pieces []string
		// failure ends the stream. Without one, the user stops it.
		failure      error
		status       rind.Status
		sent, replay string
	}{
		"stopped midway":        {half, nil, rind.Cancelled, kept + stopped, "Once upon a"},
		"stopped before text":   {[]string{"\n"}, nil, rind.Cancelled, stopped, ""},
		"stopped after a retry": {half, &llm.Error{Kind: llm.Transient, RetryAfter: time.Second}, rind.Cancelled, stopped, ""},
		"failed midway":         {half, errors.New("lost"), rind.Failed, kept + "user: Your reply broke off", "Once upon a"},
		"failed before text":    {nil, errors.New("lost"), rind.Failed, "user: go on", ""},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			next := scripted()
			r := newRig(t, next)
			r.Model = streamer{c.pieces, func() error {
				if c.failure != nil {
					return c.failure
				}
				cancel()
				return ctx.Err()
			}}
			r.interceptor = func(_ *rind.Run, e rind.Event) (rind.Event, error) {
				if e.Type == rind.TypeRetry {
					cancel()
				}
				return e, nil
			}
			if o := r.sendWith(ctx, rind.UserText{Content: "tell"}.Event()); o.Status != c.status {
				t.Fatalf("ended %s", o.Status)
			}
			replay, shown := agent.Replay(r.entries()), ""
			for _, reply := range all[rind.AssistantText](replay) {
				shown += reply.Content
			}
			if shown != c.replay || len(all[rind.UserText](replay)) != 1 {
				t.Errorf("the replay is %v", replay)
			}
			r.Model = next
			r.say("go on", rind.Completed)
			sent := text(next.last())
			if !strings.HasPrefix(sent, "user: tell\n"+c.sent) || strings.Count(sent, stopped) > 1 || strings.Contains(sent, "unsigned") {
				t.Errorf("the model got:\n%s", sent)
			}
		})
	}
}

func TestTheModelKnowsOfAStopDuringAWorkersReply(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m := scripted(use(`delegate_task {"agent":"w","task":"go"}`))
	r := newRig(t, m)
	r.Workers = []agent.Worker{{Name: "w", Model: streamer{[]string{"half"}, func() error { cancel(); return ctx.Err() }}}}
	r.sendWith(ctx, rind.UserText{Content: "go"}.Event())
	r.say("go on", rind.Completed)
	wantIn(t, text(m.last()), "tool: interrupted", "user: The user stopped you", "user: go on")
}
