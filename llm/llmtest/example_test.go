package llmtest_test

import (
	"context"
	"fmt"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

// A step can fail as the real service would, in that service's own words.
func Example() {
	fake, _ := llmtest.Start(llmtest.Script{Steps: []llmtest.Step{{Fail: llm.OutOfCredit}}})
	defer fake.Close()
	model := openai.NewChat(llm.Config{Provider: "openai", Model: "gpt-5.5", APIKey: "key", BaseURL: fake.URL})
	_, err := model.Generate(context.Background(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hi"}}}, nil)
	fmt.Println(llm.KindOf(err), len(fake.Requests()))
	// Output: out of credit 1
}
