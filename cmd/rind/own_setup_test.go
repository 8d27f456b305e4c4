package main

import (
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestEditorListsAnOwnCommandAndIsAskedDuringIt(t *testing.T) {
	t.Parallel()
	write := llmtest.Use("write_file", `{"path":"a.txt","content":"noted"}`)
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{write, llmtest.Say("Done")}})
	b.write(".claude/commands/note.md", "---\ndescription: Keep a note\n---\nWrite down $ARGUMENTS")
	e := b.editor().open()
	e.choose = func(string) string { return "yes" }
	inOrder(t, string(e.call("session/prompt", e.message("/note this"))), `"end_turn"`)
	inOrder(t, e.shown.String(), "Keep a note", "session/request_permission", "Turn 1 changed 1 file")
	inOrder(t, b.read("a.txt"), "noted")
	b.usedUp()
}
