package acp

import (
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/control"
)

const gitDiff = "diff --git a/a.go b/b.go\nrename from a.go\nrename to b.go\n--- a/a.go\n+++ b/b.go\n@@ -1 +1 @@\n-old\n+new\n" +
	"diff --git a/run b/run\nold mode 100644\nnew mode 100755\n" +
	"diff --git a/gone b/gone\ndeleted file mode 100644\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye\n"

func shown(events ...rind.Event) (updates []sdk.SessionUpdate) {
	v := view{root: "root", open: map[sdk.ToolCallId]string{}, traits: func(string) agent.Traits { return agent.Traits{} }}
	v.send = func(update sdk.SessionUpdate) { updates = append(updates, update) }
	for _, e := range events {
		v.show(e)
	}
	return updates
}

func TestACommandKeepsItsOutputBesideItsChanges(t *testing.T) {
	got, _ := shown(rind.ToolResult{ID: "1", Content: "2 fixed", Diff: gitDiff}.Event())[1].ToolCallUpdate.Content.Value()
	if len(got) != 4 || got[1].Diff.NewText != "new\n" || *got[2].Diff.OldText != "bye\n" {
		t.Fatalf("got %+v", got)
	}
	list, output := got[0].Content.Content.Text.Text, got[3].Content.Content.Text.Text
	if !strings.Contains(list, "renamed  a.go → b.go") || !strings.Contains(list, "made executable") ||
		!strings.Contains(output, "2 fixed") {
		t.Errorf("list %q, output %q", list, output)
	}
}

func TestTurnEventsReadAsText(t *testing.T) {
	changes := control.TurnChanges{Turn: 2, Files: []control.FileChange{{Path: "b.go", Added: 1}}}
	var text string
	for _, update := range shown(
		rind.Event{Type: control.TypeTurnChanges, Data: changes},
		rind.Event{Type: control.TypeChoices, Data: control.Choices{
			Command: "rewind", Preview: &control.Review{Title: "Preview", Diff: gitDiff, LeftOut: []string{"c.go clashes."}},
			Options: []control.Choice{{Value: "2 both", Label: "fix `a` <b>", Detail: "3 files"}},
		}},
		rind.Event{Type: control.TypeRewound, Data: control.Rewound{Turn: 2, Message: "fix it"}},
	) {
		text += update.AgentMessageChunk.Content.Text.Text
	}
	for _, want := range []string{
		"Turn 2 changed 1 file (+1 −0): b.go", "```diff\nPreview", "+new", "! c.go clashes.",
		"- `/rewind 2 both` `` fix `a` <b> `` 3 files", "forgotten turn 2", "```\nfix it\n```",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}
