package main

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// design is a model that draws three designs, one after another, and keeps the second.
func design(r llmtest.Request) llmtest.Step {
	results := toolResults(r.Messages)
	if len(results) < 3 {
		return llmtest.Use("generate_image", fmt.Sprintf(`{"prompt":"Turnaround of a cook, design %d"}`, len(results)+1))
	}
	if len(results) > 3 {
		return llmtest.Say(results[3])
	}
	var second struct{ Path string }
	_ = json.Unmarshal([]byte(results[1]), &second) // without a path there is no portrait to find
	return llmtest.Use("save_character", fmt.Sprintf(`{"slug":"mei","identity":"silver bob","portrait":%q}`, second.Path))
}

func TestACharacterIsDesignedAndKeptWithNoApproval(t *testing.T) {
	for name, inProject := range map[string]bool{"in a project": true, "in a plain folder": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			second := llmtest.PNG(64, 64, "second")
			b := newBox(t, llmtest.Script{Default: design, Images: []llmtest.Step{
				{Image: llmtest.PNG(64, 64, "first")}, {Image: second}, {Image: llmtest.PNG(64, 64, "third")},
			}})
			if inProject {
				b.run("init")
			}
			stdout := b.run("--model", "openai:fake", "--image-model", "openai:gpt-image-2", "-p", "Design a cook; keep the second of three")
			wantParts(t, stdout, `"sheets":["portrait.png"]`)
			if b.read(".rind/characters/mei/portrait.png") != string(second) {
				t.Error("the second design was not kept")
			}
			wantParts(t, b.read(".rind/characters/mei/.portrait.png.json"), "design 2", "gpt-image-2")
		})
	}
}
