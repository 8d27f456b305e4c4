package gemini_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/llmtest"
)

// Without a BaseURL, the model is the vendor's own.
func Example() {
	fake, _ := llmtest.Start(llmtest.Script{Steps: []llmtest.Step{llmtest.Say("Hello.")}})
	defer fake.Close()
	model := gemini.New(llm.Config{Provider: "gemini", Model: "gemini-3-pro", APIKey: "key", BaseURL: fake.URL})
	if _, err := model.Generate(context.Background(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hi"}}},
		func(d llm.Delta) { fmt.Print(d.Text) }); err != nil {
		log.Print(err)
	}
	// Output: Hello.
}
