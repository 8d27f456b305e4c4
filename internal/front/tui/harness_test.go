package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control/controltest"
)

// A rig works the model as the program would, but with no terminal and no timers.
type rig struct {
	testing.TB
	*model
	agent *controltest.Agent
	clock time.Time
}

func newRig(tb testing.TB, agent *controltest.Agent, width, height int, environ ...string) *rig {
	environ = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor", "RIND_THEME=dark"}, environ...)
	term := detect(uv.Environ(environ).Getenv, environ)
	r := &rig{TB: tb, agent: agent, model: newModel(tb.Context(), Options{Agent: agent}, term, agent.History)}
	r.now = func() time.Time { return r.clock }
	r.Init()
	r.resize(width, height)
	tb.Cleanup(func() { r.runner.wait() })
	return r
}

func (r *rig) resize(width, height int) { r.Update(tea.WindowSizeMsg{Width: width, Height: height}) }

// keys takes the bytes that a terminal would send, and returns the last key's command.
func (r *rig) keys(sent string) (cmd tea.Cmd) {
	var decoder uv.EventDecoder
	for len(sent) > 0 {
		n, event := decoder.Decode([]byte(sent))
		key, ok := event.(uv.KeyPressEvent)
		sent = sent[n:]
		if !ok {
			r.Fatalf("%#v is not a key", event)
		}
		_, cmd = r.Update(tea.KeyPressMsg(key))
	}
	return cmd
}

const (
	enter   = "\r"
	esc     = "\x1b"
	up      = "\x1b[A"
	down    = "\x1b[B"
	right   = "\x1b[C"
	pageUp  = "\x1b[5~"
	pageDn  = "\x1b[6~"
	altUp   = "\x1b[1;3A"
	altDown = "\x1b[1;3B"
	rubout  = "\x7f"
)

func ctrl(letter byte) string { return string(rune(letter - 'a' + 1)) }

// settle takes events until no run is in progress.
func (r *rig) settle() {
	for r.runner.current != nil {
		r.Update(r.runner.current.next())
	}
}

// until takes events until the screen shows text.
func (r *rig) until(text string) {
	r.Helper()
	for r.runner.current != nil && !strings.Contains(r.screen(), text) {
		r.Update(r.runner.current.next())
	}
	r.shows(text)
}

func (r *rig) turn(text string) {
	r.keys(text + enter)
	r.settle()
}

// arm lets the approval's delay pass.
func (r *rig) arm() { r.Update(armMsg{r.approval, r.approval.guard}) }

// emit draws events as if a run had sent them.
func (r *rig) emit(events ...rind.Event) {
	for _, e := range events {
		r.apply(e)
	}
	r.Update(nil)
}

func (r *rig) screen() string {
	lines := strings.Split(ansi.Strip(r.View().Content), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (r *rig) shows(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if !strings.Contains(r.screen(), text) {
			r.Fatalf("no %q in\n%s", text, r.screen())
		}
	}
}

func (r *rig) lacks(text string) {
	r.Helper()
	if strings.Contains(r.screen(), text) {
		r.Fatalf("%q in\n%s", text, r.screen())
	}
}

// locate returns the first cell of text on the screen.
func (r *rig) locate(text string) tea.Mouse {
	r.Helper()
	r.shows(text)
	before, _, _ := strings.Cut(r.screen(), text)
	return tea.Mouse{X: r.term.Width(before[strings.LastIndexByte(before, '\n')+1:]), Y: strings.Count(before, "\n"), Button: tea.MouseLeft}
}

// lastInput returns the data of the newest input, and fails unless there are count.
func lastInput[T any](r *rig, count int) T {
	r.Helper()
	r.settle()
	inputs := r.agent.Inputs()
	if len(inputs) != count {
		r.Fatalf("the agent took %d inputs, want %d: %+v", len(inputs), count, inputs)
	}
	data, ok := inputs[count-1].Data.(T)
	if !ok {
		r.Fatalf("the last input is %+v", inputs[count-1])
	}
	return data
}

// golden compares the screen with a file in testdata, which UPDATE_GOLDEN=1 rewrites.
func (r *rig) golden(name string) {
	r.Helper()
	path := filepath.Join("testdata", name+".txt")
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(r.screen()), 0o644); err != nil {
			r.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(want), "\r\n", "\n") != r.screen() {
		r.Errorf("%s differs (%v); the screen is\n%s", path, err, r.screen())
	}
}

func says(text string) rind.Event { return rind.TextDelta{Delta: text}.Event() }

func by(worker string, e rind.Event) rind.Event {
	e.Meta.Agent = worker
	return e
}

// held returns an agent whose answer to a message says "waiting" and then
// lasts until the channel gives what the handler should return.
func held() (*controltest.Agent, chan error) {
	agent, release := controltest.New(), make(chan error, 4)
	agent.On(rind.TypeUserText, func(run *rind.Run, _ rind.Event) error {
		if err := run.Emit(says("waiting")); err != nil {
			return err
		}
		select {
		case err := <-release:
			return err
		case <-run.Context().Done():
			return run.Context().Err()
		}
	})
	return agent, release
}
