package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// useCloud points a cloud's provider at the fake.
func (b *box) useCloud(cloud, api, key, path string) {
	b.write(filepath.Join(b.home, ".rind", "config.json"),
		fmt.Sprintf(`{"providers": {%q: {"api": %q, "api_key": %q, "base_url": %q}}}`, cloud, api, key, b.fake.URL+path))
}

func TestEachCloudHoldsAConversation(t *testing.T) {
	const (
		entra, google = "eyJ-fake-0123456789", "ya29.fake-0123456789"
		portal        = "/openai/deployments/pasted/chat/completions?api-version=2025-01-01-preview"
		older         = "/openai/deployments/mine/chat/completions?api-version=2025-01-01-preview"
		project       = "/projects/p/locations/global"
		gemini        = "/publishers/google/models/gemini-3.8-flash:streamGenerateContent?alt=sse"
		bearer        = "Authorization"
	)
	for _, c := range []struct{ model, api, key, base, path, header string }{
		{"azure:mine", "", fakeKey, "", "/openai/v1/responses", bearer},
		{"azure:mine", "", fakeKey, portal, "/openai/v1/responses", bearer},
		{"azure:mine", "chat", fakeKey, "", "/openai/v1/chat/completions", bearer},
		{"azure:mine", "chat", fakeKey, portal, older, "Api-Key"},
		{"azure:mine", "chat", entra, portal, older, bearer},
		{"azure:claude-opus-5", "", fakeKey, "", "/anthropic/v1/messages", "X-Api-Key"},
		{"azure:claude-opus-5", "", entra, "", "/anthropic/v1/messages", bearer},
		{"bedrock:anthropic.claude-opus-5-5", "", fakeKey, "", "/anthropic/v1/messages", bearer},
		{"bedrock:openai.gpt-6.1-sol", "", fakeKey, "", "/openai/v1/responses", bearer},
		{"bedrock:openai.gpt-oss-20b", "", fakeKey, "", "/v1/chat/completions", bearer},
		{"vertex:gemini-3.8-flash", "", fakeKey, "", "/v1beta1" + gemini, "X-Goog-Api-Key"},
		{"vertex:gemini-3.8-flash", "", google, "", "/v1beta1" + project + gemini, bearer},
		{"vertex:claude-opus-5", "", google, "", "/v1" + project + "/publishers/anthropic/models/claude-opus-5:streamRawPredict", bearer},
	} {
		t.Run(c.model, func(t *testing.T) {
			t.Parallel()
			cloud, _, _ := strings.Cut(c.model, ":")
			look := llmtest.Use("list_files", "{}")
			look.Reasoning = "First a look."
			b := newBox(t, llmtest.Script{Cloud: cloud, Key: c.key, Steps: []llmtest.Step{look, llmtest.Say("It is empty.")}})
			b.env = append(b.env, "GOOGLE_CLOUD_PROJECT=p")
			b.useCloud(cloud, c.api, c.key, c.base)
			wantParts(t, b.run("--model", c.model, "-p", "What is here?"), "It is empty.")
			if err := b.fake.Err(); err != nil {
				t.Error(err)
			}
			for _, r := range b.fake.Requests() {
				if r.Path != c.path || r.Header.Get(c.header) == "" {
					t.Errorf("%+v: sent %s with %v", c, r.Path, r.Header)
				}
			}
		})
	}
}

func TestAKeyForVertexIsTried(t *testing.T) {
	t.Parallel()
	b := newBox(t, llmtest.Script{Cloud: "vertex", Key: fakeKey})
	b.useCloud("vertex", "", fakeKey, "")
	b.run("model", "refresh", "vertex")
	b.useCloud("vertex", "", "another-key", "")
	_, stderr, _ := b.try("model", "refresh", "vertex")
	wantParts(t, stderr, "API key not valid")
}
