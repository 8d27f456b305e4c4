package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
)

// storedBox holds a copy of a project and a user folder from testdata/stored, which are as rind
// wrote them. They never change: a new format gets a new folder and test.
func storedBox(t *testing.T, folder string) *box {
	b := newBox(t, llmtest.Script{Default: func(llmtest.Request) llmtest.Step { return llmtest.Say("Done.") }})
	if err := os.RemoveAll(b.home); err != nil {
		t.Fatal(err)
	}
	for from, to := range map[string]string{"project": b.dir, "user": b.home + "/.rind"} {
		if err := os.CopyFS(to, os.DirFS("testdata/stored/"+folder+"/"+from)); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

func TestFormatOneOpensWhole(t *testing.T) {
	b := storedBox(t, "v1")
	for command, want := range map[string][]string{
		"project list":            {"Market Notes"},
		"config":                  {"gpt-image-2", "responses.base_url"},
		"character show mei":      {"Mei Lin", "Noodle cook", "silver bob", "the cook", "lead", "portrait.png"},
		"reference show quay":     {"Wet stone", "image.png"},
		"material list":           {"hours.txt", "research"},
		"space context night":     {"One stall a post", "Ink and wash", "Eel", "too dark", "Readers like crab", "臭豆腐", "Steam", "Backdrop", "So far, tofu"},
		"artifact show tofu":      {"gpt-image-2", "silver bob", "night"},
		"artifact verify":         {"tofu"},
		"artifact reproduce tofu": {"artifacts/tofu"},
		"undo":                    {"caption.txt"},
	} {
		wantParts(t, b.run(strings.Fields(command)...), want...)
	}
	b.absent("caption.txt")
	if _, stderr, status := b.try("run", "--mode", "trusted", "git push nowhere"); status != 1 || !strings.Contains(stderr, "git push") {
		t.Errorf("the team's rule didn't hold: %d, %s", status, stderr)
	}
	if b.run("batch", "posts.txt"); len(b.fake.Requests()) > 0 {
		t.Error("a row that was done ran again")
	}

	b.run("--model", "gemini:fake", "--resume", "20261226-071157-3f722b8c", "-p", "Go on")
	var history strings.Builder
	for _, m := range b.fake.Requests()[0].Messages {
		history.WriteString(m.Text() + strings.Repeat("[image]", len(m.Images)))
	}
	inOrder(t, history.String(), "Mei with tofu", "[image]", "Write a caption", "Written.", "Go on")

	s := b.serve()
	pending := getJSON[servedThread](s, "/api/threads/browser").Pending
	if len(pending) != 1 {
		t.Fatalf("pending approvals: %+v", pending)
	}
	// Consent covers the exact call, and the project has moved, so it is asked for again.
	again := askedIn(s.Send("browser", rind.ApprovalResponse{ID: pending[0].ID, Decision: rind.Yes}.Event()))
	s.Send("browser", rind.ApprovalResponse{ID: again.ID, Decision: rind.Yes}.Event()).Rest()
	wantParts(t, b.read("title.txt"), "Tofu")
}
