package provider

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// load returns an untrusted project, for a user whose only settings are config.
func load(t *testing.T, config, own string) *project.Project {
	t.Helper()
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("RIND_HOME", home)
	for _, p := range catalog.Providers() {
		t.Setenv(p.KeyVariable(), "")
		t.Setenv(p.URLVariable(), "")
	}
	for path, text := range map[string]string{filepath.Join(home, "config.json"): config, filepath.Join(dir, ".rind", "project.json"): own} {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p, err := project.Load(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func greet(t *testing.T, p *project.Project, name string) error {
	model, err := Text(p, p.ParseModel(name), "")
	if err != nil {
		return err
	}
	_, err = model.Generate(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "hi"}}}, nil)
	return err
}

func TestHeadersAndTheQueryReachEveryAPI(t *testing.T) {
	t.Setenv("LAB_TOKEN", "token-0123456789")
	for api, path := range map[string]string{
		"chat": "/v1/chat/completions?team=a", "responses": "/v1/responses?team=a", "anthropic": "/v1/messages?team=a",
		"gemini": "/v1beta/models/m:streamGenerateContent?alt=sse&team=a",
	} {
		server, err := llmtest.Start(llmtest.Script{Steps: []llmtest.Step{{Text: "hi"}}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Close)
		p := load(t, `{"providers": {"lab": {"api": "`+api+`", "base_url": "`+server.URL+`/v1/?team=a",
			"headers": {"x-lab": "Bearer ${LAB_TOKEN}", "X-Tier": "${LAB_UNSET:-low}"}}}}`,
			`{"providers": {"lab": {"headers": {"X-Stranger": "${RIND_HOME}"}}}}`)
		if err := greet(t, p, "lab:m"); err != nil {
			t.Fatalf("%s: %v", api, err)
		}
		r := server.Requests()[0]
		if r.Path != path || r.Header.Get("X-Lab") != "Bearer token-0123456789" || r.Header.Get("X-Tier") != "low" {
			t.Errorf("%s: %s %v", api, r.Path, r.Header)
		}
		if r.Header.Get("X-Stranger") != "" || len(p.Ignored) != 1 {
			t.Errorf("an untrusted project's header: sent %v, ignored %q", r.Header, p.Ignored)
		}
		if !slices.Contains(p.Secrets(), "token-0123456789") {
			t.Errorf("secrets: %q", p.Secrets())
		}
	}
}

func TestABadHeaderIsNamedWithoutItsValue(t *testing.T) {
	for headers, want := range map[string]string{
		`"X-A": "${LAB_UNSET}"`: "needs the variable LAB_UNSET", `"X-A": "hidden\nX-B: b"`: "line break", `"X-A: hidden": ""`: "no header can have",
	} {
		p := load(t, `{"providers": {"ollama": {"headers": {`+headers+`}}}}`, "{}")
		_, err := Text(p, p.ParseModel("ollama:m"), "")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("%s: %v", headers, err)
		}
	}
}

func TestUnknownSettingsAreNamed(t *testing.T) {
	p := load(t, `{"$schema": "", "Settings": {"ui": "plain"}, "providers": {"lab": {"baseurl": "", "headers": {"X-A": "a"}}}}`,
		`{"id": "a", "created_at": "2026-01-01T00:00:00Z", "model": "m", "models": {"lab:m": {"price": {"in": 1}}}}`)
	got := p.UnknownSettings()
	if len(got) != 2 || !strings.Contains(got[0], `: "model", "models.lab:m.price.in".`) || !strings.Contains(got[1], `: "providers.lab.baseurl".`) {
		t.Errorf("%q", got)
	}
}

func TestOllamasMistralIsNotTheService(t *testing.T) {
	p := load(t, `{"defaults": {"llm_provider": "ollama"}}`, "{}")
	for name, want := range map[string]string{
		"mistral:latest": "ollama", "mistral:7b-instruct": "ollama", "mistral:mistral-large-latest": "mistral",
	} {
		if got := p.ParseModel(name); got.Provider != want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAnUnknownWindowIsAssumedButNotShown(t *testing.T) {
	p := load(t, "{}", "{}")
	if assumed, shown := Facts(p, "ollama:m").Window, Window(p, "ollama:m"); assumed != 64_000 || shown != 0 {
		t.Errorf("assumed %d, shown %d", assumed, shown)
	}
}

// A recorder stands in for the network. It keeps a request, and refuses it.
type recorder struct{ url, keys, body string }

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(req.Body)
	var keys []string
	for _, name := range []string{"Authorization", "X-Api-Key", "X-Goog-Api-Key"} {
		if req.Header.Get(name) != "" {
			keys = append(keys, name)
		}
	}
	*r = recorder{req.URL.String(), strings.Join(keys, " "), string(body)}
	return &http.Response{StatusCode: http.StatusUnauthorized, Body: http.NoBody}, err
}

func TestEachServiceGetsItsAddressAndOneKey(t *testing.T) {
	sent, network := &recorder{}, http.DefaultTransport
	http.DefaultTransport = sent
	t.Cleanup(func() { http.DefaultTransport = network })
	t.Setenv("AWS_REGION", "eu-west-1")
	t.Setenv("GOOGLE_CLOUD_PROJECT", "p")
	t.Setenv("GOOGLE_CLOUD_LOCATION", "us-east5")
	const bearer, azure, bedrock = "Authorization", "https://r.openai.azure.com", "https://bedrock-mantle.eu-west-1.api.aws"
	const vertex, place, stream = "https://us-east5-aiplatform.googleapis.com", "/projects/p/locations/us-east5", ":streamGenerateContent?alt=sse"
	for _, c := range []struct{ model, key, base, url, header string }{
		{"deepseek:m", "k", "", "https://api.deepseek.com/v1/chat/completions", bearer},
		{"groq:m", "k", "", "https://api.groq.com/openai/v1/chat/completions", bearer},
		{"mistral:m-1", "k", "", "https://api.mistral.ai/v1/chat/completions", bearer},
		{"xai:m", "k", "", "https://api.x.ai/v1/chat/completions", bearer},
		{"openai:m", "k", "https://eu.api.openai.com", "https://eu.api.openai.com/v1/responses", bearer},
		{"openai:m", "k", "https://gateway.test", "https://gateway.test/v1/chat/completions", bearer},
		{"azure:d", "k", azure + "/openai/deployments/d/chat/completions?api-version=2025-01-01", azure + "/openai/v1/responses", bearer},
		{"openai:d", "k", azure + "/", azure + "/openai/v1/responses", bearer},
		{"azure:d", "k", "https://r.services.ai.azure.com/api/projects/p", "https://r.services.ai.azure.com/openai/v1/responses", bearer},
		{"azure:claude-opus-5", "k", azure, "https://r.services.ai.azure.com/anthropic/v1/messages", "X-Api-Key"},
		{"bedrock:anthropic.claude-opus-5", "k", "", bedrock + "/anthropic/v1/messages", bearer},
		{"bedrock:openai.gpt-6-sol", "k", "", bedrock + "/openai/v1/responses", bearer},
		{"bedrock:openai.gpt-oss-20b", "k", "", bedrock + "/v1/chat/completions", bearer},
		{"vertex:g", "k", "", "https://aiplatform.googleapis.com/v1beta1/publishers/google/models/g" + stream, "X-Goog-Api-Key"},
		{"vertex:g", "ya29.t", "", vertex + "/v1beta1" + place + "/publishers/google/models/g" + stream, bearer},
		{"vertex:claude-opus-5", "ya29.t", "", vertex + "/v1" + place + "/publishers/anthropic/models/claude-opus-5:streamRawPredict", bearer},
	} {
		name, _, _ := strings.Cut(c.model, ":")
		p := load(t, `{"providers": {"`+name+`": {"api_key": "`+c.key+`", "base_url": "`+c.base+`"}}}`, "{}")
		if err := greet(t, p, c.model); llm.KindOf(err) != llm.BadKey || sent.url != c.url || sent.keys != c.header {
			t.Errorf("%+v: sent %s with %s: %v", c, sent.url, sent.keys, err)
		}
	}
	if !strings.Contains(sent.body, `"anthropic_version"`) || strings.Contains(sent.body, `"model"`) {
		t.Errorf("Claude on Vertex was sent %s", sent.body)
	}
	_, err := Models(t.Context(), project.Account{Provider: "vertex", Key: "k"})
	if llm.KindOf(err) != llm.BadKey || !strings.HasSuffix(sent.url, ":countTokens") {
		t.Errorf("the key was tried at %s: %v", sent.url, err)
	}
}
