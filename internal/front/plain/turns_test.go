package plain_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/front/plain"
)

const gitDiff = "diff --git a/a.go b/b.go\nrename from a.go\nrename to b.go\n--- a/a.go\n+++ b/b.go\n@@ -1 +1 @@\n-old\n+new\x1b[2J\n" +
	"diff --git a/run b/run\nold mode 100644\nnew mode 100755\n"

func TestATurnsChangesAreProgressAndComeLast(t *testing.T) {
	changes := control.TurnChanges{
		Turn: 1, Files: []control.FileChange{{Path: "b.go", Added: 1}}, LeftOut: []string{"film.mp4 is too large."},
	}
	agent := controltest.New().Answer(rind.TypeUserText,
		rind.ToolResult{ID: "1", Content: "ok", Diff: gitDiff}.Event(), says("Done."),
		rind.Event{Type: control.TypeTurnChanges, Data: changes})
	const files = "  ⎿ ok\n    renamed  a.go → b.go  +1 −1\n    modified run          made executable\n"
	const line = "± Turn 1 changed 1 file (+1 −0): b.go · /diff · /undo\n  film.mp4 is too large.\n"
	shows(t, chat(t, agent, "go\n", plain.ChatOptions{}), files+"Done.\n"+line)

	var answer, progress strings.Builder
	console := &plain.Console{Agent: agent, Print: plain.NewPrinter(&answer, &progress).Print}
	_, err := console.Turn(t.Context(), rind.UserText{Content: "go"}.Event())
	if err != nil || answer.String() != "Done.\n" || progress.String() != files+line {
		t.Errorf("answer %q, progress %q, error %v", answer.String(), progress.String(), err)
	}
}

func TestAReviewListsItsFilesAboveTheDiff(t *testing.T) {
	changes := control.Review{Title: "Turn 1", Diff: gitDiff, LeftOut: []string{"film.mp4 is too large."}}
	agent := controltest.New().Answer(rind.TypeUserCommand, rind.Event{Type: control.TypeReview, Data: changes})
	shows(t, chat(t, agent, "/diff\n", plain.ChatOptions{}),
		"Turn 1  2 files (+1 −1)\nrenamed  a.go → b.go", "-old\n+new␛[2J\n", "! film.mp4")
}

func TestRewindingPicksATurnByItsOwnNumber(t *testing.T) {
	agent := controltest.New()
	agent.On(rind.TypeUserCommand, func(run *rind.Run, in rind.Event) error {
		choices := control.Choices{
			Command: "rewind", Options: []control.Choice{{Value: "2", Label: "second"}, {Value: "1", Label: "first"}},
		}
		switch in.Data.(rind.UserCommand).Args {
		case "2":
			choices.Preview = &control.Review{Diff: gitDiff}
			choices.Options = []control.Choice{{Value: "2 both", Label: "Both"}, {Value: "2 files", Label: "Files only"}}
		case "2 both":
			agent.History = []rind.Event{rind.UserText{Content: "first"}.Event()}
			rewound := rind.Event{Type: control.TypeRewound, Data: control.Rewound{Turn: 2, Message: "second"}}
			return errors.Join(run.Emit(rewound), run.Emit(rind.Notice{Message: "Restored."}.Event()))
		}
		return run.Emit(rind.Event{Type: control.TypeChoices, Data: choices})
	})
	shows(t, chat(t, agent, "/rewind\n2\n1\n", plain.ChatOptions{}),
		"  2. second\n  1. first", "-old", "  1. Both", "went back",
		"> first\n\nRestored.\nYour message, to send again or change:\nsecond\n")
}

func TestSwitchingAsksWhatWaitsInTheOtherThread(t *testing.T) {
	agent := controltest.New()
	agent.On(rind.TypeUserCommand, func(run *rind.Run, _ rind.Event) error {
		agent.History = []rind.Event{rind.UserText{Content: "earlier"}.Event(), request()}
		return run.Emit(rind.Event{Type: control.TypeSwitch, Data: control.Switch{Thread: "other"}})
	})
	shows(t, chat(t, agent, "/resume other\ny\n", plain.ChatOptions{}), "> earlier", "Approve: Build")
	if got := agent.Inputs(); len(got) != 2 || got[1].Type != rind.TypeApprovalResponse || got[1].Meta.ThreadID != "other" {
		t.Errorf("%+v", got)
	}
}
