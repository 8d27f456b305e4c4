package main

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
)

func TestAnUnknownModelCompactsBeforeItOverflows(t *testing.T) {
	const reads, window = 25, 64_000 // the reads come to over twice the window
	for _, model := range textModels() {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			var step atomic.Int32
			b := newBox(t, llmtest.Script{Window: window, Default: func(r llmtest.Request) llmtest.Step {
				switch {
				case len(r.Tools) == 0:
					return llmtest.Say("Goal: read it all. Next step: read on.")
				case step.Add(1) > reads:
					return llmtest.Say("All read.")
				}
				read := llmtest.Use("read_file", `{"path":"recipes.txt"}`)
				read.Reasoning = "Once more."
				return read
			}})
			b.write("recipes.txt", strings.Repeat("a line about lamb skewers\n", 900))
			events := b.events(b.run("--model", model, "--json", "-p", "Read the recipes"))
			if count := len(dataOf[rind.Compaction](events)); count < 2 {
				t.Errorf("%d compactions", count)
			}
			if err := b.fake.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}
