//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	keyEnter = "\r"
	keyEsc   = "\x1b"
	keyDown  = "\x1b[B"
	keyCtrlC = "\x03"
	keyCtrlY = "\x19"
)

// A terminal is rind on a pseudo-terminal, drawn by an emulator.
type terminal struct {
	b       *box
	process *exec.Cmd
	device  *os.File
	// drained closes when rind's output has ended.
	drained chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	output   []byte
}

func (b *box) terminal(columns, rows int, args ...string) *terminal {
	b.t.Helper()
	return b.onTerminal(columns, rows, b.command(args...))
}

func (b *box) onTerminal(columns, rows int, cmd *exec.Cmd) *terminal {
	b.t.Helper()
	cmd.Env = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, cmd.Env...)
	device, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	if err != nil {
		b.t.Fatal(err)
	}
	t := &terminal{b: b, process: cmd, device: device, drained: make(chan struct{}), emulator: vt.NewEmulator(columns, rows)}
	go func() {
		_, _ = io.Copy(t, device) // it ends with an error when rind does
		close(t.drained)
	}()
	go func() {
		_, _ = io.Copy(device, t.emulator) // the answers to rind's queries
		_, _ = io.Copy(io.Discard, t.emulator)
	}()
	b.t.Cleanup(func() {
		_ = cmd.Wait()
		_ = t.emulator.InputPipe().(io.Closer).Close()
		_ = device.Close()
	})
	return t
}

func (t *terminal) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.output = append(t.output, data...)
	return t.emulator.Write(data)
}

func (t *terminal) screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.String()
}

func (t *terminal) press(keys string) {
	t.b.t.Helper()
	if _, err := t.device.WriteString(keys); err != nil {
		t.b.t.Fatal(err)
	}
}

// await returns the first screen of which something is true. It calls again, if set, between looks.
func (t *terminal) await(what string, holds func(screen string) bool, again func()) string {
	t.b.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if screen := t.screen(); holds(screen) {
			return screen
		} else if again != nil {
			again()
		}
	}
	t.b.t.Fatalf("the screen never came to %s:\n%s", what, t.screen())
	return ""
}

func (t *terminal) see(text string) string {
	t.b.t.Helper()
	return t.await("show "+text, func(screen string) bool { return strings.Contains(screen, text) }, nil)
}

// answer waits for a question, and presses keys.
func (t *terminal) answer(question, keys string) {
	t.b.t.Helper()
	t.see(question)
	t.press(keys)
}

// approve keeps pressing the key, because a dialog ignores those that come as it opens.
func (t *terminal) approve(then string) {
	t.b.t.Helper()
	t.await("show "+then, func(screen string) bool { return strings.Contains(screen, then) }, func() { t.press(keyCtrlY) })
}

func (t *terminal) resize(columns, rows int) {
	t.b.t.Helper()
	t.mu.Lock()
	t.emulator.Resize(columns, rows)
	t.mu.Unlock()
	if err := pty.Setsize(t.device, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}); err != nil {
		t.b.t.Fatal(err)
	}
}

// leave presses the keys that end rind, and returns what it left in the terminal.
func (t *terminal) leave(keys string) string {
	t.b.t.Helper()
	t.press(keys)
	err := t.process.Wait()
	<-t.drained
	// The emulator has a cursor for each screen, where a terminal has one.
	hidden := bytes.LastIndex(t.output, []byte("\x1b[?25l")) > bytes.LastIndex(t.output, []byte("\x1b[?25h"))
	if err != nil || t.emulator.IsAltScreen() || hidden {
		t.b.t.Errorf("rind ended with %v, or left the terminal's modes changed:\n%s", err, t.screen())
	}
	return t.screen()
}
