package tui

import (
	"errors"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
)

func TestEscTwiceRewindsOnlyWhenIdle(t *testing.T) {
	press := func(r *rig, keys ...string) {
		for _, key := range keys {
			r.keys(key)
			r.settle()
		}
	}
	for _, keys := range [][]string{{esc, esc}, {esc + esc}} {
		r := newRig(t, controltest.New(), 80, 24)
		press(r, keys...)
		if got := lastInput[rind.UserCommand](r, 1); got.Name != "rewind" {
			t.Errorf("%q sent %+v", keys, got)
		}
	}
	for _, keys := range [][]string{{esc}, {"draft", esc, esc}, {esc, down, esc}, {ctrl('p'), esc, esc}, {ctrl('f'), esc, esc}} {
		r := newRig(t, controltest.New(), 80, 24)
		press(r, keys...)
		if got := r.agent.Inputs(); len(got) > 0 {
			t.Errorf("%q sent %+v", keys, got)
		}
	}
	agent, _ := held()
	r := newRig(t, agent, 80, 24)
	r.keys("hi" + enter)
	r.until("waiting")
	press(r, esc, esc)
	r.Update(unflashMsg(r.flashes))
	press(r, esc)
	lastInput[rind.UserText](r, 1)
}

func TestRewindingPicksPreviewsAndRedraws(t *testing.T) {
	agent := controltest.New()
	first := []rind.Event{rind.UserText{Content: "Add a plum"}.Event(), rind.AssistantText{Content: "Plum added."}.Event()}
	agent.History = append(first, rind.UserText{Content: "Raise the price"}.Event(), rind.AssistantText{Content: "Raised."}.Event())
	agent.On(rind.TypeUserCommand, func(run *rind.Run, in rind.Event) error {
		choices := control.Choices{Command: "rewind", Title: "Go back to before", Options: []control.Choice{
			{Value: "2", Label: "Raise the price " + strings.Repeat("很高", 40), Detail: "5 files"}, {Value: "1", Label: "Add a plum"},
		}}
		switch in.Data.(rind.UserCommand).Args {
		case "2":
			clashes := []string{"plum.go clashes with your edit."}
			choices.Preview = &control.Review{Title: "What would change", Diff: gitDiff, LeftOut: clashes}
			choices.Options = []control.Choice{{Value: "2 both", Label: "Files and conversation"}, {Value: "2 files", Label: "Files only"}}
		case "2 both":
			agent.History = first
			rewound := rind.Event{Type: control.TypeRewound, Data: control.Rewound{Turn: 2, Message: "Raise the price"}}
			return errors.Join(run.Emit(rewound), run.Emit(rind.Notice{Message: "Restored 5 files."}.Event()))
		}
		return run.Emit(rind.Event{Type: control.TypeChoices, Data: choices})
	})
	r := newRig(t, agent, 80, 24)
	r.turn("/rewind")
	r.shows("很高…   5 files", "Add a plum")
	r.turn("raise")
	r.golden("rewind")
	r.keys(strings.Repeat(pageDn, 3))
	r.shows("clear ␛[2J", "❯ Files and conversation")
	r.turn("")
	r.shows("Plum added.", "Restored 5 files.", "│ ❯ Raise the price")
	r.lacks("Raised.")
	r.lacks("/rewind")
}

// threads is an agent with a history and a model for each thread.
type threads struct {
	*controltest.Agent
	histories map[string][]rind.Event
}

func (a threads) Replay(thread string) ([]rind.Event, error) { return a.histories[thread], nil }

func (a threads) Status(thread string) control.Status {
	return control.Status{Model: "model-of-" + thread}
}

func TestSwitchingFollowsTheOtherThread(t *testing.T) {
	agent := session().Answer(rind.TypeUserCommand,
		rind.Event{Type: control.TypeSwitch, Data: control.Switch{Thread: "other"}}, rind.Notice{Message: "Resumed."}.Event())
	r := newRig(t, agent, 80, 30)
	r.options.Agent = threads{agent, map[string][]rind.Event{"other": {rind.UserText{Content: "Earlier"}.Event(), editRequest().Event()}}}
	r.turn("/resume other")
	r.shows("❯ Earlier", "Resumed.", "Allow edit_file?", "model-of-other")
	r.lacks("西瓜")
	r.arm()
	r.keys(ctrl('y'))
	lastInput[rind.ApprovalResponse](r, 2)
	if thread := agent.Inputs()[1].Meta.ThreadID; thread != "other" {
		t.Errorf("the answer went to %q", thread)
	}
	r.keys(altUp + altUp)
	r.shows("│ ❯ Earlier")
}
