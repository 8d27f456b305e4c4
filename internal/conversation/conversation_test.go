package conversation_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/tools/workspace/treetest"
	"github.com/rind/rind/llm"
)

// A toucher makes the file that a message "touch NAME" names, and otherwise says "ok". Each reply costs a dollar.
type toucher struct{}

func (toucher) Name() string { return "test:toucher" }

func (toucher) Generate(_ context.Context, req llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	reply := llm.Reply{Message: llm.Message{Content: "ok"}, Usage: llm.Usage{Output: 1_000_000}}
	if name, ok := strings.CutPrefix(req.Messages[len(req.Messages)-1].Content, "touch "); ok {
		reply.Message = llm.Message{ToolCalls: []llm.ToolCall{{Name: "touch", Arguments: fmt.Appendf(nil, `{"name":%q}`, name)}}}
	}
	return reply, nil
}

type rig struct {
	*treetest.Tree
	t     *testing.T
	set   *conversation.Set
	inbox rind.Inbox
	// touched is called inside each call of the tool.
	touched func()
	// stored counts the drafts that took effect.
	stored int
}

func newRig(t *testing.T) *rig {
	r := &rig{Tree: treetest.New(t, nil), t: t, touched: func() {}}
	r.restart()
	return r
}

func (r *rig) restart() {
	checkpoints := checkpoint.Open(r.Policy, r.State)
	r.set = conversation.NewSet(conversation.Config{
		Sessions:    session.Store{Dir: filepath.Join(r.State, "sessions"), State: r.State, Root: r.Root, ProjectID: "p"},
		Checkpoints: checkpoints, Policy: r.Policy, Equip: r.equip, Skill: "picked",
		ProjectWarnings: func() []string { return []string{"the project's"} },
	})
	r.t.Cleanup(r.set.Close)
}

func (r *rig) equip(c *conversation.Conversation) rind.Handler {
	type named struct {
		Name string `json:"name"`
	}
	touch := agent.NewTool("touch", "", func(_ context.Context, _ *agent.Call, args named) (agent.Result, error) {
		r.touched()
		return agent.Result{Content: "done"}, os.WriteFile(r.Path(args.Name), []byte("x\n"), 0o644)
	})
	compose := func(_ context.Context, in rind.UserText) (llm.Message, error) {
		draft := conversation.Draft{Message: llm.Message{Content: in.Content}, Notes: c.Notes(), UsesSkill: true, Stored: func() { r.stored++ }}
		draft.Notes.Space = in.Content
		c.Propose(draft)
		if in.Content == "refused" {
			return llm.Message{}, errors.New("refused")
		}
		return draft.Message, nil
	}
	return func(run *rind.Run, in rind.Event) error {
		return agent.New(agent.Config{
			Model: toucher{}, Conversation: c.History(), Tools: c.Watch([]agent.Tool{touch}), Compose: compose,
			Facts: func(string) agent.Facts { return agent.Facts{Price: &llm.Price{Output: 1}} },
		}).Handle(run, in)
	}
}

// say returns the run's notices and its turn:changes events.
func (r *rig) say(thread, text string) (shown []string) {
	input := rind.UserText{Content: text}.Event()
	input.Meta.ThreadID = thread
	for e := range r.set.Run(r.t.Context(), input, rind.WithInbox(&r.inbox)) {
		switch data := e.Data.(type) {
		case rind.Notice:
			shown = append(shown, data.Message)
		case control.TurnChanges:
			shown = append(shown, fmt.Sprint(data.Turn, data.Files))
		}
	}
	return shown
}

func (r *rig) with(thread string, work func(*conversation.Conversation) error) {
	r.t.Helper()
	r.Must(r.set.With(r.t.Context(), thread, func() {}, work))
}

func want[T any](t *testing.T, got T, text string) {
	t.Helper()
	if fmt.Sprint(got) != text {
		t.Errorf("got %v, want %s", got, text)
	}
}

func TestAQueuedMessageBeginsNoTurn(t *testing.T) {
	r := newRig(t)
	r.say("a", "hello")
	r.touched = func() {
		r.touched = func() {}
		r.inbox.Send(rind.UserText{Content: "touch second"}.Event())
	}
	want(t, r.say("a", "touch first"), "[2 [{first added  1 0} {second added  1 0}]]")
	r.restart()
	r.with("a", func(c *conversation.Conversation) error {
		want(t, len(c.Turns()), "2")
		_, err := c.Undo()
		return err
	})
	want(t, slices.Collect(maps.Keys(r.Snapshot())), "[.]")
}

func TestADraftChangesNothingUntilItIsStored(t *testing.T) {
	r := newRig(t)
	r.say("a", "refused")
	status := r.set.Status("a")
	want(t, []any{status.Session, status.Space, status.Skill, r.stored}, "[  picked 0]")
	r.say("a", "kept")
	status = r.set.Status("a")
	want(t, []any{status.Space, status.Skill, r.stored}, "[kept  1]")
}

func TestWarningsBelongToTheirConversation(t *testing.T) {
	r := newRig(t)
	r.with("a", func(c *conversation.Conversation) error {
		c.Warn("for a")
		return nil
	})
	want(t, r.say("b", "hello"), "[the project's]")
	want(t, r.say("a", "hello"), "[the project's for a]")
	want(t, r.say("a", "hello"), "[]")
}

func TestARewindRestoresNotesAndKeepsTheBill(t *testing.T) {
	r := newRig(t)
	r.say("a", "first")
	r.say("a", "second")
	r.say("a", "third")
	for _, number := range []int{3, 2} {
		r.with("a", func(c *conversation.Conversation) error {
			turn, err := c.Turn(number)
			if err == nil {
				_, err = c.Rewind(turn, conversation.Both)
			}
			return err
		})
	}
	r.restart()
	status := r.set.Status("a")
	want(t, []any{status.Space, *status.Bill.Cost}, "[first 3]")
	events, err := r.set.Replay("a")
	r.Must(err)
	want(t, len(events), "2")
}

func TestAnOpenConversationSeesWhatAnotherProcessAdded(t *testing.T) {
	r := newRig(t)
	terminal := r.set
	r.say("a", "one")
	r.restart()
	browser := r.set
	_, err := browser.Resume("a", false)
	r.Must(err)
	// The terminal adds to the very session that the browser has read.
	for _, set := range []*conversation.Set{terminal, browser, terminal, terminal, browser} {
		r.set = set
		r.say("a", "more")
	}
	r.with("a", func(c *conversation.Conversation) error {
		want(t, len(c.Turns()), "6")
		return nil
	})
}

func TestNotesOfTheFirstFormatAreRead(t *testing.T) {
	r := newRig(t)
	r.Write("../state/sessions/20260101-000000-00000000/meta.json", `{"format_version":1,"thread":"a"}`)
	r.Write("../state/sessions/20260101-000000-00000000/messages.jsonl", `{"role":"user","content":"hi","seq":1}`+"\n")
	r.Write("../state/conversations/a/notes.json", `{"turn":"T","space":"night-market","cast":["mei"]}`)
	thread, err := r.set.Resume("a", false)
	r.Must(err)
	want(t, r.set.Status(thread).Space, "night-market")
}
