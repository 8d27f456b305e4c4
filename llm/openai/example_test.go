package openai_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

// Without a BaseURL, the model is the vendor's own.
func Example() {
	fake, _ := llmtest.Start(llmtest.Script{Steps: []llmtest.Step{llmtest.Say("Hello.")}})
	defer fake.Close()
	model := openai.NewResponses(llm.Config{Provider: "openai", Model: "gpt-5.5", APIKey: "key", BaseURL: fake.URL})
	if _, err := model.Generate(context.Background(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hi"}}},
		func(d llm.Delta) { fmt.Print(d.Text) }); err != nil {
		log.Print(err)
	}
	// Output: Hello.
}
