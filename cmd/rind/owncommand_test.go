//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/llm/llmtest"
)

func TestTheUsersOwnCommandRunsUnaskedAndOutsideAnyTurn(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Say("First reply."), llmtest.Say("Second reply.")}})
	b.run("init")
	b.write(".rind/policy.json", `{"deny":["bash(touch *)"]}`)
	term := b.terminal(100, 40)
	term.answer(inputHint, "Hello"+keyEnter)
	term.answer("First reply.", "!echo $((6*7))nd | tee mine.txt"+keyEnter)
	term.answer("42nd", "!touch denied.txt"+keyEnter)
	term.answer("blocked", "And now?"+keyEnter)
	term.answer("Second reply.", "/diff"+keyEnter)
	term.see("This conversation has changed no file")
	left := term.leave("/exit" + keyEnter)
	if _, err := os.Stat(b.path("denied.txt")); err == nil || strings.Contains(left, "changed 1 file") {
		t.Errorf("a denied command ran, or the user's change is a turn's:\n%s", left)
	}
	wantParts(t, b.read("mine.txt"), "42nd")
	b.usedUp()
}

func TestOnlyATerminalRunsACommandUnasked(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Say("A message."), llmtest.Say("A message.")}})
	b.run("init")
	wantParts(t, b.run("-p", "!touch ran.txt"), "A message.")
	s := b.serve()
	defer s.kill()
	wantParts(t, spoken(s.Say("one", "!touch ran.txt").Rest()), "A message.")
	wantParts(t, s.Send("one", control.UserShell{Command: "touch ran.txt"}.Event()).Text(), "clients can't send")
	if _, err := os.Stat(b.path("ran.txt")); err == nil {
		t.Error("the command ran")
	}
}

func TestOutputStreamsInRedactedLines(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("bash", `{"command":"echo early `+fakeKey+`; sleep 1; echo late"}`), llmtest.Say("Done."),
	}})
	b.run("init")
	var pieces []string
	for _, e := range b.events(b.run("-p", "Run it", "--json", "--mode", "trusted")) {
		if piece, ok := e.Data.(rind.ToolOutput); ok {
			pieces = append(pieces, piece.Text)
		}
	}
	all := strings.Join(pieces, "")
	if !strings.HasPrefix(all, "early ") || !strings.HasSuffix(all, "\nlate\n") || strings.Contains(all, fakeKey) {
		t.Errorf("streamed %q", pieces)
	}
}
