package tui

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/front/draft"
)

const shiftTab = "\x1b[Z"

func TestOutputShowsLiveAndThenOnlyWhatFailed(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.emit(rind.ToolCall{ID: "1", Name: "bash"}.Event(), rind.ToolOutput{ID: "1", Text: "first\n2\n3\n4\n5\nsixth\n"}.Event())
	r.shows("sixth")
	r.lacks("first")
	content := `{"stdout":"--- FAIL: TestTax\n` + strings.Repeat(`chatter\n`, 40) + `the end\n","exit_code":1}`
	r.emit(rind.ToolResult{ID: "1", Name: "bash", Content: content, Summary: "exit 1: the end", IsError: true}.Event())
	r.shows("⎿ exit 1\n", "--- FAIL: TestTax", "… 40 lines", "the end")
	r.lacks("sixth")
}

func TestARunOfReadsFoldsButNotItsErrors(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 40)
	r.transcript.traits = func(string) agent.Traits { return agent.Traits{Kind: agent.KindRead, Writes: agent.WritesNothing} }
	for _, path := range []string{"a.go", "gone.go", "b.go"} {
		r.emit(rind.ToolCall{ID: path, Name: "peek", Arguments: json.RawMessage(`{"path":"` + path + `"}`)}.Event())
		r.emit(rind.ToolResult{ID: path, Name: "peek", Content: "about " + path, IsError: path == "gone.go"}.Event())
	}
	r.shows("2 reads  a.go · b.go", "about gone.go")
	r.lacks("peek(a.go)")
	r.keys(ctrl('o'))
	r.shows("peek(a.go)", "peek(b.go)")
}

func TestShiftTabChangesTheModeIdleOrBusy(t *testing.T) {
	stand, release := held()
	r := newRig(t, stand.Answer(rind.TypeUserCommand), 80, 24)
	r.keys(shiftTab)
	if got := lastInput[rind.UserCommand](r, 1); got != nextModeCommand() {
		t.Errorf("sent %+v", got)
	}
	r.keys("go" + enter)
	r.until("waiting")
	r.keys(shiftTab)
	r.shows("auto\n")
	release <- nil
	lastInput[rind.UserText](r, 2)
}

func TestInputIsRecalledInALaterSession(t *testing.T) {
	history := draft.History{Path: filepath.Join(t.TempDir(), "input.json"), Redact: strings.TrimSpace}
	first := newRig(t, controltest.New().Answer(rind.TypeUserText), 80, 24)
	first.options.History = history
	first.turn("older")
	first.turn("newer")
	later := newRig(t, controltest.New(), 80, 24)
	later.options.History = history
	later.load(nil)
	later.keys(up)
	later.shows("❯ newer")
	later.keys(up)
	later.shows("❯ older")
}
