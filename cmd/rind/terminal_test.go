//go:build unix

package main

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

const inputHint = "/ commands"

func TestTheWizardLeadsToAFirstReply(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Key: fakeKey, Steps: []llmtest.Step{llmtest.Say("你好, and welcome.")}})
	b.write(b.home+"/.rind/config.json", "{}")
	b.env = slices.DeleteFunc(b.env, func(pair string) bool { return strings.Contains(pair, "_API_KEY=") })
	b.env = append(b.env, "COMFYUI_BASE_URL="+b.fake.URL) // the wizard looks for one, and must find none
	term := b.terminal(100, 30)
	term.answer("Trust this folder?", keyEnter)
	term.answer("Anthropic", keyDown+keyEnter)
	term.answer("OpenAI API key", "sk-mistyped-0123456789"+keyEnter)
	term.answer("✗", fakeKey+keyEnter)
	if screen := term.see("Text model"); strings.Contains(screen, "0123456789") {
		t.Errorf("a key is on the screen:\n%s", screen)
	}
	term.press("fake" + keyEnter)
	term.answer("Image model", keyEnter)
	term.answer("What may run unasked?", keyEnter)
	term.answer(inputHint, "Hello"+keyEnter)
	term.see("and welcome.")
	term.leave("/exit" + keyEnter)
	wantParts(t, b.read(b.home+"/.rind/credentials.json"), fakeKey)
	wantParts(t, b.read(".rind/.gitignore"), "credentials.json", "sessions/")

	// Nothing is missing now, so nothing is asked.
	term = b.terminal(100, 30)
	term.see(inputHint)
	term.leave(keyCtrlC + keyCtrlC)
}

func TestAnEditIsShownApprovedAndResumed(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("read_file", `{"path":"add.go"}`), llmtest.Use("edit_file", `{"path":"add.go","old_text":"a - b","new_text":"a + b"}`),
		llmtest.Say("It adds now."), llmtest.Say("One operator."),
	}})
	b.write("add.go", "package add\n\nfunc Add(a, b int) int { return a - b }\n")
	b.run("init")
	term := b.terminal(100, 30)
	term.answer(inputHint, "Mend Add"+keyEnter)
	term.see("+ func Add(a, b int) int { return a + b }")
	wantParts(t, b.read("add.go"), "a - b")

	// The question outlives the process.
	left := term.leave(keyCtrlC + keyCtrlC)
	id := regexp.MustCompile(`rind resume (\S+)`).FindStringSubmatch(left)
	if wantParts(t, left, "Mend Add", "The session is saved in"); id == nil {
		t.Fatalf("no way back is shown:\n%s", left)
	}
	term = b.terminal(100, 30, "resume", id[1])
	term.see("Allow edit_file?")
	term.approve("It adds now.")
	wantParts(t, b.read("add.go"), "a + b")
	term.press("What changed?" + keyEnter)
	wantParts(t, term.see("One operator."), "Mend Add")
	term.leave("/exit" + keyEnter)
	b.usedUp()
}

func TestAnImageShowsInPlaceWithItsPath(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Default: illustrate})
	b.run("init")
	term := b.terminal(100, 50, "--image-model", "openai:gpt-image-2")
	term.answer(inputHint, "Draw: a crab"+keyEnter)
	term.see("Drawn.")
	wantParts(t, term.see(strings.Repeat("▀", 16)), "⏺ generate_image(a crab)", ".rind/artifacts/crab/")
	term.leave("/exit" + keyEnter)
}

func TestResizeAndCancelInTheMiddleOfAReply(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		{Text: "Once upon a time " + strings.Repeat("there was a night market, ", 12), Silent: true}, llmtest.Say("Still here."),
	}})
	b.run("init")
	term := b.terminal(160, 30)
	term.answer(inputHint, "Tell a story"+keyEnter)
	wantParts(t, term.see("Once upon"), "cache hits")
	term.see("esc to cancel")

	term.resize(60, 30)
	term.await("fit 60 columns", func(screen string) bool {
		return strings.Contains(screen, "╭"+strings.Repeat("─", 56)+"╮") && strings.Count(screen, "Once upon") == 1 && !strings.Contains(screen, "cache hits")
	}, nil)

	term.press(keyEsc)
	term.await("stop", func(screen string) bool { return !strings.Contains(screen, "esc to cancel") }, nil)
	term.press("Are you there?" + keyEnter)
	term.see("Still here.")
	wantParts(t, b.fake.Requests()[1].Messages[0].Text(), "Tell a story")
	term.leave("/exit" + keyEnter)
}

func TestEditAndRunAskOnTheTerminal(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("write_file", `{"path":"a.txt","content":"new line\n"}`), llmtest.Say("Written.")}})
	b.run("init")
	term := b.terminal(100, 30, "edit", "Write it")
	wantParts(t, term.see("[y]es"), "new line")
	b.absent("a.txt")
	wantParts(t, term.leave("y"+keyEnter), "Written.")

	term = b.terminal(100, 30, "run", "cat", "a.txt")
	wantParts(t, term.see("[y]es"), "$ cat a.txt")
	wantParts(t, term.leave("y"+keyEnter), "new line")
}

func TestSuspendingGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	b.run("init")
	// Only a shell with job control can stop a job and bring it back.
	shell := exec.CommandContext(t.Context(), "sh", "-i")
	shell.Dir, shell.Env = b.dir, append(b.env, "PS1=ready>")
	term := b.onTerminal(100, 30, shell)
	term.answer("ready>", "rind"+keyEnter)
	term.answer(inputHint, "a draft")
	term.answer("a draft", "\x1a")
	term.answer("Stopped", "echo $((6 * 7))"+keyEnter)
	term.answer("42", "fg"+keyEnter)
	term.answer("a draft", keyCtrlC+keyCtrlC)
	term.await("return to the shell", func(screen string) bool { return strings.HasSuffix(strings.TrimSpace(screen), "ready>") }, nil)
	term.leave("exit" + keyEnter)
}

func TestEscTwiceRewindsAndResumeSwitches(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	other, _ := b.say("An earlier matter")
	b.write("a.txt", "right\n")
	b.fake.Add(bashStep("echo wrong > a.txt"))
	term := b.terminal(100, 30, "--mode", "trusted")
	term.answer(inputHint, "Spoil it"+keyEnter)
	term.see("Turn 1 changed 1 file")
	term.await("the end of the run", func(screen string) bool { return !strings.Contains(screen, "esc to") }, nil)
	term.press(keyEsc)
	term.answer("Press esc again to rewind", keyEsc)
	term.answer("Go back to just before", keyEnter)
	wantParts(t, term.see("Files and conversation"), "- wrong", "+ right")
	term.press(keyEnter)
	if screen := term.see("back before turn 1"); strings.Count(screen, "Spoil it") != 1 || b.read("a.txt") != "right\n" {
		t.Errorf("a.txt holds %q, and the screen:\n%s", b.read("a.txt"), screen)
	}

	term.press("\x15/resume" + keyEnter)
	term.answer("Switch to", keyEnter)
	term.see("Noted.")
	wantParts(t, term.leave("/exit"+keyEnter), "An earlier matter", "rind resume "+other)
}
