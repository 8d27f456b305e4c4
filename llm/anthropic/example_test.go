package anthropic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/anthropic"
	"github.com/rind/rind/llm/llmtest"
)

// Without a BaseURL, the model is the vendor's own.
func Example() {
	fake, _ := llmtest.Start(llmtest.Script{Steps: []llmtest.Step{llmtest.Say("Hello.")}})
	defer fake.Close()
	model := anthropic.New(llm.Config{Provider: "anthropic", Model: "claude-opus-5", APIKey: "key", BaseURL: fake.URL})
	if _, err := model.Generate(context.Background(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hi"}}},
		func(d llm.Delta) { fmt.Print(d.Text) }); err != nil {
		log.Print(err)
	}
	// Output: Hello.
}
