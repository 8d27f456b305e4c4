package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/ui"
)

// wantNowhere fails if any file under the box's folder holds a secret.
func (b *box) wantNowhere(t *testing.T, secret string) {
	t.Helper()
	err := filepath.WalkDir(b.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if strings.Contains(string(content), secret) {
			t.Errorf("%s holds %s", path, secret)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestACardTakesOneAnswerAndKeepsNoPassword(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("show_ui", `{"node":{"type":"input","props":{"name":"pw","label":"Password","inputType":"password"}}}`),
		{Match: "hunter2", Reasoning: "It fits.", Text: "Signed in."},
		llmtest.Use("write_file", `{"path":"note.txt","content":"in"}`),
	}})
	s := b.serve()
	response := s.Say("a", "Sign me in")
	events := response.Until(rind.TypeUI)
	response.Rest()
	card, err := rind.Decode[ui.Node](events[len(events)-1])
	if err != nil {
		t.Fatal(err)
	}
	answer := card.Props.(ui.FormProps).OnSubmitAction.Submit(map[string]string{"pw": "hunter2"})
	wantSpoken(t, s.Send("a", answer).Rest(), "Signed in.")
	wantParts(t, s.Send("a", answer).Want(409).Text(), "answered already")
	s.Send("a", rind.UserCommand{Name: "history"}.Event()).Rest()

	// Another process knows as much, and goes on without the password.
	s = b.serve()
	wantParts(t, s.Send("a", answer).Want(409).Text(), "answered already")
	s.Say("a", "Write a note").Rest()
	wantParts(t, s.Send("a", ui.Act("old").Click()).Want(409).Text(), "approval is waiting")
	wantParts(t, s.Get("/api/threads/a").Text(), "Send · Password: ••••••", `"status":"suspended"`)
	b.wantNowhere(t, "hunter2")
	b.usedUp()
}

func TestPlainModeSendsTheFieldsWithAnyButton(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("show_ui", `{"node":{"type":"col","children":[
			{"type":"input","props":{"name":"title","label":"Title","required":true}},
			{"type":"checkbox","props":{"name":"top","label":"Egg"}},{"type":"checkbox","props":{"name":"top","label":"Nori"}},
			{"type":"button","props":{"label":"Publish"}},{"type":"button","props":{"label":"Cancel"}}]}}`),
		{Match: `"Cancel": {"action":"Cancel","title":"","top":["Nori"]}`, Text: "Another day."},
	}})
	wantParts(t, b.typeLines("Ask me\n2\n\nn\ny\n"), "Another day.")
	b.usedUp()
}
