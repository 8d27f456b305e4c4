package main

import (
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestEditorListsAnOwnCommandAndIsAskedDuringIt(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{llmtest.Use("write_file", `{"path":"a.txt","content":"noted"}`), llmtest.Say("Done")}})
	b.write(".claude/commands/note.md", "---\ndescription: Keep a note\n---\nWrite down $ARGUMENTS")
	e := b.editor().open()
	e.choose = func(string) string { return "yes" }
	inOrder(t, string(e.call("session/prompt", e.message("/note this"))), `"end_turn"`)
	inOrder(t, e.shown.String(), "Keep a note", "session/request_permission", "Done")
	inOrder(t, b.read("a.txt"), "noted")
	b.usedUp()
}
