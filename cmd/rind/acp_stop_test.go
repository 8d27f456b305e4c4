package main

import (
	"testing"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

func TestEditorIsToldWhyATurnStopped(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{
		llmtest.Use("read_file", `{"path":"a.txt"}`), {Text: "and so", Truncated: true}, {Fail: llm.Refused}, llmtest.Say("Done"),
	}})
	b.write("a.txt", "cold\n")
	e := b.editor("--max-steps", "1").open()
	for _, reason := range []string{`"max_turn_requests"`, `"max_tokens"`, `"refusal"`, `"end_turn"`} {
		inOrder(t, string(e.call("session/prompt", e.message("go"))), reason)
	}
	inOrder(t, e.shown.String(), "limit of 1 steps", "cut off", "refused")
	b.usedUp()
}
