package tui

import (
	"bytes"
	"errors"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/image/bmp"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/base/picture"
)

func TestAPasteIsOneDraft(t *testing.T) {
	long := strings.Repeat("a\tline\r\n", 5000)
	for _, pasted := range []string{"one\r\n\ttwo\r\nthree\r\n", "one\rtwo", long} {
		r := newRig(t, controltest.New(), 80, 24)
		r.Update(tea.PasteMsg{Content: pasted})
		if pasted == long {
			r.shows("[paste 1: 5000 lines]")
		}
		r.keys(enter)
		if got := lastInput[rind.UserText](r, 1).Content; got != strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(pasted) {
			t.Errorf("%.40q arrived as %.40q", pasted, got)
		}
	}
}

func TestNewLineKeysAndTheirHint(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.shows("ctrl+j new line")
	r.Update(tea.KeyboardEnhancementsMsg{Flags: 1})
	r.shows("shift+enter new line")
	r.keys("a" + ctrl('j') + "b\x1b[13;2uc" + up + "!" + enter)
	if got := lastInput[rind.UserText](r, 1).Content; got != "a\nb!\nc" {
		t.Errorf("%q", got)
	}
}

func TestTheCursorIsAtTheCaretAndBackspaceTakesAWholeCharacter(t *testing.T) {
	r := newRig(t, controltest.New(), 21, 24)
	r.keys("a你好你好你好你好")
	if want, got := r.locate("好你好  "), r.View().Cursor; got.Y != want.Y || got.X != want.X+6 {
		t.Errorf("the cursor is at %v in\n%s", got.Position, r.screen())
	}
	r.Update(tea.PasteMsg{Content: "e\u0301👩‍👩‍👧🇨🇳"})
	r.keys(strings.Repeat(rubout, 4) + enter)
	if got := lastInput[rind.UserText](r, 1).Content; got != "a你好你好你好你" {
		t.Errorf("%q", got)
	}
}

func TestKeysWorkUnderLocksAndOtherLayouts(t *testing.T) {
	for name, ctrlP := range map[string]string{
		"caps lock": "\x1b[112;69u", "num lock": "\x1b[112;133u", "cyrillic": "\x1b[1079::112;5u", "dvorak": "\x1b[112::114;5u",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, controltest.New(), 80, 24)
			r.keys(ctrlP)
			r.shows("Commands")
			r.keys("undo\x1b[57414;129u") // the keypad's Enter, with Num Lock on
			if got := lastInput[rind.UserCommand](r, 1); got.Name != "undo" {
				t.Errorf("%+v", got)
			}
		})
	}
}

func TestHistoryKeepsTheDraft(t *testing.T) {
	agent := controltest.New()
	agent.History = []rind.Event{rind.UserText{Content: "yesterday"}.Event()}
	r := newRig(t, agent, 80, 24)
	r.turn("today")
	r.keys("draft" + altUp + altUp + altUp)
	r.shows("│ ❯ yesterday")
	r.keys(altDown + altDown)
	r.shows("│ ❯ draft")
}

func TestMentionsAndPastedImagesAreAttached(t *testing.T) {
	agent := controltest.New()
	agent.State.Root, agent.Names = t.TempDir(), []control.Choice{{Value: "notes one.md"}, {Value: "nova", Detail: "character"}}
	shot := filepath.Join(t.TempDir(), "my shot.png")
	notes := filepath.Join(agent.State.Root, "notes one.md")
	if err := errors.Join(os.WriteFile(shot, nil, 0o644), os.WriteFile(notes, nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	r := newRig(t, agent, 80, 24)
	r.Update(tea.PasteMsg{Content: shot})
	r.keys("with @no")
	r.shows("nova", "character")
	r.keys("\t@no" + down + enter + enter)
	got := lastInput[rind.UserText](r, 1)
	if len(got.Attachments) != 2 || got.Attachments[0].Path != shot || got.Attachments[1].Path != "notes one.md" ||
		!strings.HasSuffix(got.Content, "@nova ") {
		t.Errorf("%+v", got)
	}
}

func TestAPathIsNotACommand(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.keys("/model/weights.bin is broken" + enter)
	lastInput[rind.UserText](r, 1)
}

func TestABitmapOnTheClipboardIsConverted(t *testing.T) {
	var bitmap bytes.Buffer
	if err := bmp.Encode(&bitmap, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	var c clipboard
	path, err := c.save(bitmap.Bytes())
	data, _ := os.ReadFile(path)
	if _, ext, _ := picture.Sniff(data); err != nil || ext == ".bmp" || ext != filepath.Ext(path) {
		t.Errorf("%s holds %s: %v", path, ext, err)
	}
	c.discard()
	if runtime.GOOS != "windows" && os.Remove(path) == nil {
		t.Error("the file was left behind")
	}
}

func TestCommandsGoToTheAgent(t *testing.T) {
	agent := controltest.New()
	agent.On(rind.TypeUserCommand, func(run *rind.Run, in rind.Event) error {
		switch command := in.Data.(rind.UserCommand); {
		case command.Name == "clear":
			return run.Emit(rind.Event{Type: control.TypeCleared})
		case command.Name == "copy":
			return run.Emit(rind.Event{Type: control.TypeClipboard, Data: control.Clipboard{Text: "x"}})
		case command.Name == "model" && command.Args == "":
			return run.Emit(rind.Event{Type: control.TypeChoices, Data: control.Choices{
				Command: "model", Title: "Text model", Custom: true,
				Options: []control.Choice{{Value: "a:one"}, {Value: "a:two", Current: true}},
			}})
		default:
			return run.Emit(rind.Notice{Message: "did " + command.Name + " " + command.Args}.Event())
		}
	})
	r := newRig(t, agent, 80, 30)
	r.turn("/mod")
	r.shows("Text model", "❯ a:two")
	r.turn(up)
	r.shows("did model a:one")
	r.turn("/model")
	r.turn("b:mine")
	r.shows("did model b:mine")
	r.keys(ctrl('r'))
	r.until("did index")
	r.settle()
	r.turn("/copy")
	r.shows("Copied")
	r.turn("/clear")
	r.lacks("did ")
	r.keys("/sa" + enter)
	r.shows("❯ /save")
	if quit := r.keys(ctrl('u') + "/q" + enter); quit == nil || quit() != tea.Quit() {
		t.Error("/q didn't quit")
	}
}

func TestTextTypedDuringARunIsQueued(t *testing.T) {
	agent, release := held()
	r := newRig(t, agent, 80, 24)
	r.keys("first" + enter)
	r.until("waiting")
	r.keys("second" + enter)
	r.shows("queued: second")
	release <- nil
	release <- nil
	if got := lastInput[rind.UserText](r, 2); got.Content != "second" {
		t.Errorf("%+v", got)
	}
	r.lacks("queued")
}

func TestTextThatJustMissesARunStartsTheNext(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.keys("first" + enter)
	<-r.runner.current.done
	r.keys("second" + enter + "third" + enter)
	if got := lastInput[rind.UserText](r, 3); got.Content != "third" {
		t.Errorf("%+v", got)
	}
}

func TestTextSentWhileARunIsStillStoppingStartsTheNext(t *testing.T) {
	agent, release := held()
	r := newRig(t, agent, 80, 24)
	r.keys("first" + enter)
	r.until("waiting")
	r.keys("queued" + enter)
	r.keys(esc)
	<-r.runner.current.done
	release <- nil
	r.keys("instead" + enter)
	if got := lastInput[rind.UserText](r, 2); got.Content != "instead" {
		t.Errorf("%+v", got)
	}
	r.shows("│ ❯ queued")
}

func TestCancelAndFailureHandTheQueueBack(t *testing.T) {
	for _, want := range []string{"Cancelled", "out of credit"} {
		agent, release := held()
		r := newRig(t, agent, 80, 24)
		r.keys("first" + enter)
		r.until("waiting")
		r.keys("second" + enter + "third")
		if want == "Cancelled" {
			r.keys(esc)
		} else {
			release <- errors.New(want)
		}
		lastInput[rind.UserText](r, 1)
		r.shows(want, "❯ first", "│ ❯ second", "│   third")
	}
}

func TestCtrlCQuitsOnlyTheSecondTime(t *testing.T) {
	r := newRig(t, session(), 80, 24)
	r.keys("draft" + ctrl('c'))
	r.shows("again to quit")
	r.keys(altUp + ctrl('l'))
	r.shows("❯ draft")
	r.lacks("Done")
	r.keys(ctrl('c'))
	r.shows("again to quit")
	if quit := r.keys(ctrl('c')); quit() != tea.Quit() {
		t.Error("no quit")
	}
}

func TestSuggestionsAreOfferedInOrder(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.options.Suggestions = []string{"one", "two"}
	r.turn("")
	r.shows("│ ❯ two")
	r.turn("")
	r.turn("")
	if got := lastInput[rind.UserText](r, 2); got.Content != "two" {
		t.Errorf("%+v", got)
	}
}
