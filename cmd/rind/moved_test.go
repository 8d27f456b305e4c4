package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func onlyOnResponses() llmtest.Step {
	const body = `{"error":{"message":"This model is only supported in v1/responses and not in v1/chat/completions."}}`
	return llmtest.Step{Status: 404, Body: body}
}

// wantAPIs checks the requests since the last check.
func (b *box) wantAPIs(want ...llmtest.API) {
	b.t.Helper()
	var got []llmtest.API
	for _, r := range b.fake.Requests() {
		got = append(got, r.API)
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("asked %q, want %q", got, want)
	}
	b.fake.Forget()
}

func TestAMoveToResponsesIsRemembered(t *testing.T) {
	t.Parallel()
	hello := func(llmtest.Request) llmtest.Step { return llmtest.Say("Hello.") }
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{onlyOnResponses()}, Default: hello})
	config := filepath.Join(b.home, ".rind", "config.json")
	before := b.read(config)
	b.run("-p", "Hi")
	b.wantAPIs(llmtest.Chat, llmtest.Responses)
	b.run("-p", "Hi")
	b.wantAPIs(llmtest.Responses)
	if after := b.read(config); after != before {
		t.Errorf("the settings became %s", after)
	}

	b.run("--model", "openai:other", "-p", "Hi")
	usual := b.env
	b.env = append(slices.Clone(usual), "OPENAI_BASE_URL="+b.fake.URL+"/v1?team=b")
	b.run("-p", "Hi")
	b.env = usual
	b.wantAPIs(llmtest.Chat, llmtest.Chat)

	b.fake.Add(llmtest.Step{Status: 404, Body: "404 page not found"})
	b.run("-p", "Hi")
	b.wantAPIs(llmtest.Responses, llmtest.Chat)
	b.run("-p", "Hi")
	b.wantAPIs(llmtest.Chat)
}

func TestASetAPIIsKeptWhateverWasRemembered(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Steps: []llmtest.Step{onlyOnResponses(), llmtest.Say("Hello."), onlyOnResponses()}})
	b.run("-p", "Hi")
	b.wantAPIs(llmtest.Chat, llmtest.Responses)

	b.write(filepath.Join(b.home, ".rind", "config.json"),
		fmt.Sprintf(`{"providers": {"openai": {"api": "chat", "api_key": %q, "base_url": %q}}}`, fakeKey, b.fake.URL+"/v1"))
	_, stderr, status := b.try("--model", "openai:fake", "-p", "Hi")
	wantParts(t, stderr, `set the provider's api to "responses"`)
	if status != 1 {
		t.Errorf("exit %d", status)
	}
	b.wantAPIs(llmtest.Chat)
}
