//go:build linux

package main

import (
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// typeLines holds a conversation in plain mode.
func (b *box) typeLines(lines string, args ...string) string {
	b.t.Helper()
	cmd := b.command(args...)
	cmd.Stdin = strings.NewReader(lines)
	out, err := cmd.CombinedOutput()
	if err != nil {
		b.t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestAPlanIsOfferedAndCarriedOutWithTheCacheKept(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(writeStep("early.txt", "x"), llmtest.Say("The plan: write a.txt."), writeStep("a.txt", "x"), llmtest.Say("Written."))
	out := b.typeLines("Plan it\n1\n", "--mode", "plan")
	inOrder(t, out, "plan mode changes nothing", "The plan: write a.txt.", "Carry the plan out?", "Written.", "Turn 2 changed 1 file")
	b.absent("early.txt")
	b.wantHeard("Plan it | Carry out the plan.")
	requests := b.fake.Requests()
	if err := requests[2].Extends(requests[1]); err != nil {
		t.Errorf("the change of mode broke the prompt cache: %v", err)
	}
	wantParts(t, requests[0].Messages[0].Text(), "plan")
	wantParts(t, requests[2].Messages[len(requests[2].Messages)-1].Text(), "workspace")
}

func TestAPlanCarriedOutStepByStepAsksOnce(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(llmtest.Say("The plan: write a.txt."), writeStep("a.txt", "x"), llmtest.Say("Written."))
	out := b.typeLines("Plan it\n2\ny\n", "--mode", "plan")
	inOrder(t, out, "Carry the plan out?", "a.txt", "Written.")
	if strings.Contains(out, "suspended") || b.read("a.txt") != "x" {
		t.Errorf("a.txt holds %q after:\n%s", b.read("a.txt"), out)
	}
}

func TestAlwaysCanBeSavedForTheProject(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.fake.Add(writeStep("a.txt", "x"))
	b.typeLines("Write\np\n")
	b.fake.Add(writeStep("b.txt", "x"))
	b.run("-p", "Write again")
	if found := b.shell("grep -rl write_file . | grep -v '^./.rind/sessions/' || true"); found != "" {
		t.Errorf("the grant is in the project: %s", found)
	}
	wantParts(t, b.typeLines("/allowed\n/allowed forget\n"), "write_file")
	b.fake.Add(writeStep("c.txt", "x"))
	if _, _, status := b.try("-p", "Once more"); status != 3 {
		t.Errorf("after forgetting, exit %d", status)
	}
}

func TestSettingsOutsideAProjectLoosensNoOtherFolder(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{})
	wantParts(t, b.typeLines("/settings trusted\n"), "until rind ends")
	if strings.Contains(b.read(b.home+"/.rind/config.json"), "trusted") {
		t.Error("the mode was saved for every folder")
	}
}

func TestAWorkspaceTurnOwnsItsSandboxedCommands(t *testing.T) {
	t.Parallel()
	b := echoBox(t)
	b.write("a.txt", "one\n")
	if _, _, status := b.try("run", "--mode", "workspace", "true"); status == 3 {
		t.Skip("this machine has no working sandbox")
	}
	b.fake.Add(bashStep("sed -i s/one/two/ a.txt"))
	b.run("--mode", "workspace", "-p", "Change it")
	wantParts(t, b.run("diff"), "+two")
	b.write("migrations/1.sql", "kept\n")
	b.write(".rind/policy.json", `{"deny": ["write_file(migrations/**)"]}`)
	b.try("run", "--mode", "workspace", "echo changed > migrations/1.sql; touch migrations/2.sql ran")
	b.awaitFile("ran")
	b.absent("migrations/2.sql")
	if b.read("migrations/1.sql") != "kept\n" {
		t.Error("a command changed what a rule denies to the file tools")
	}
	b.fake.Add(llmtest.Use("bash", `{"command":"touch b.txt","unsandboxed":true}`))
	if _, stderr, status := b.try("--mode", "workspace", "-p", "Leave the sandbox"); status != 3 {
		t.Errorf("exit %d: %s", status, stderr)
	}
	b.absent("b.txt")
}
