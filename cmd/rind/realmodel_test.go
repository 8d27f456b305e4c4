//go:build realmodel

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/llm/llmtest"
)

// TestARealServer holds a conversation with a tool call on each API that
// llama.cpp's server and the LiteLLM proxy speak. docs/providers.md says how to run it.
func TestARealServer(t *testing.T) {
	address, model := os.Getenv("RIND_TEST_SERVER"), os.Getenv("RIND_TEST_MODEL")
	if address == "" || model == "" {
		t.Fatal("set RIND_TEST_SERVER to the server's address, and RIND_TEST_MODEL to its model")
	}
	apis := []string{"chat", "responses", "anthropic"}
	for i, api := range apis {
		t.Run(api, func(t *testing.T) {
			b := newBox(t, llmtest.Script{})
			var providers []string
			for _, api := range apis {
				providers = append(providers, fmt.Sprintf(`"real-%s": {"api": %[1]q, "base_url": %q, "api_key": %q}`, api, address, os.Getenv("RIND_TEST_KEY")))
			}
			b.write(b.home+"/.rind/config.json", `{"providers": {`+strings.Join(providers, ",")+`}}`)
			b.write("note.txt", "The word of the day is marmalade.\n")
			ask := func(api string, args ...string) (events []rind.Event, answer string) {
				events = b.events(b.run(append(args, "--json", "--max-steps", "4", "--model", "real-"+api+":"+model)...))
				for _, retry := range dataOf[rind.Retry](events) {
					t.Errorf("retried: %s", retry.Cause)
				}
				for _, usage := range dataOf[rind.Usage](events) {
					t.Logf("%s: %+v", api, usage)
				}
				return events, dataOf[rind.RunFinished](events)[0].Text
			}

			events, answer := ask(api, "-p", "Call read_file with path note.txt")
			results := dataOf[rind.ToolResult](events)
			if len(results) == 0 {
				t.Fatalf("the model called no tool, and said: %s", answer)
			}
			wantParts(t, results[0].Content, "marmalade")

			// The next API is sent the history that this one made.
			_, answer = ask(apis[(i+1)%len(apis)], "--resume", "last", "-p", "What is the word of the day?")
			wantParts(t, answer, "marmalade")
		})
	}
}
