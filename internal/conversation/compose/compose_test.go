package compose_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/apptest"
	"github.com/rind/rind/llm/llmtest"
)

func TestARefusedMessageLeavesNoTrace(t *testing.T) {
	a := apptest.Open(t)
	dir := filepath.Join(a.Project.Root, "sub")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"AGENTS.md": "Use tabs here.", "a.txt": "text"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	a.Send(rind.UserCommand{Name: "skill", Args: "comic-strip"}.Event())
	sound := []rind.Attachment{{Path: "sub/a.txt"}, {Name: "cat.png", Data: llmtest.PNG(8, 8, "cat")}}
	a.Send(rind.UserText{Content: "Look", Attachments: append(sound, rind.Attachment{Path: "missing.txt"})}.Event())
	if _, err := os.Stat(filepath.Join(a.Project.StateDir(), "conversations")); err == nil || len(a.Fake.Requests()) > 0 {
		t.Fatal("the refused message left working data, or was sent")
	}

	a.Send(rind.UserText{Content: "Look", Attachments: sound}.Event())
	sent := a.Fake.Requests()[0].Messages[0].Text()
	if !strings.Contains(sent, "Use tabs here.") || !strings.Contains(sent, "picked the skill comic-strip") {
		t.Errorf("the second try lacks the folder's instructions or the skill:\n%s", sent)
	}
	replay, err := a.Replay("a")
	if names := replay[0].Data.(rind.UserText).Attachments; err != nil || len(names) != 2 || names[1].Name != "cat.png" {
		t.Errorf("a replay names %v (%v)", names, err)
	}
}

func TestAQueuedMessageKeepsTheSkill(t *testing.T) {
	a := apptest.Open(t)
	a.Send(rind.UserCommand{Name: "skill", Args: "social-caption"}.Event())
	a.Inbox.Send(rind.UserText{Content: "and keep it short"}.Event())
	a.Fake.Add(llmtest.Use("save_artifact", `{"slug":"caption","text":"Soup."}`))
	a.Send(rind.UserText{Content: "Write a caption"}.Event())
	records, _ := filepath.Glob(filepath.Join(a.Project.ContentDir(), "artifacts", "caption", "*", "provenance.json"))
	if len(records) != 1 {
		t.Fatalf("saved %v", records)
	}
	if record, _ := os.ReadFile(records[0]); !strings.Contains(string(record), "social-caption") {
		t.Errorf("the record names no skill: %s", record)
	}
}
