// Package openai adapts OpenAI's Responses, Chat Completions and image APIs to
// package llm, and with them OpenRouter and local servers such as Ollama,
// llama.cpp, LM Studio and vLLM.
//
// What differs by service follows [llm.Config.Provider]: "openai", "openrouter",
// or any other name for the plainest request. Nothing is read from the environment.
package openai

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

const (
	openAIURL     = "https://api.openai.com/v1"
	openRouterURL = "https://openrouter.ai/api/v1"
)

// A service is how one provider differs from the plainest request.
type service struct {
	url string
	// title names the program to the service.
	title string
	// keyPath checks a key, where the list of models is public.
	keyPath string
	// capFields are the names for the reply's token limit, the likelier first.
	capFields [2]string
	// cacheKey is set if requests take prompt_cache_key.
	cacheKey bool
	// cacheOptIn starts the ids of models that cache only when asked to.
	cacheOptIn string
	// nestedEffort is set if the effort goes in a reasoning object.
	nestedEffort bool
	// thinkTags is set if reasoning may come inside the text.
	thinkTags bool
}

func serviceOf(provider string) service {
	switch provider {
	case "openai":
		return service{url: openAIURL, capFields: [2]string{"max_completion_tokens", "max_tokens"}, cacheKey: true}
	case "openrouter":
		return service{
			url: openRouterURL, title: "rind", keyPath: "key", capFields: [2]string{"max_tokens", "max_completion_tokens"},
			cacheKey: true, cacheOptIn: "anthropic/", nestedEffort: true,
		}
	}
	return service{url: openAIURL, capFields: [2]string{"max_tokens", "max_completion_tokens"}, thinkTags: true}
}

func textLimits() wire.Limits { return wire.Limits{Images: 500, ImageBytes: 20e6, BodyBytes: 50e6} }

// baseURL adds /v1 unless some part of the path is a version already, or the
// path names an Azure deployment, whose version is in the query.
func (s service) baseURL(base string) string {
	base = wire.TrimURL(base, s.url, "/chat/completions", "/responses")
	if strings.HasPrefix(s.url, base+"/") {
		return s.url
	}
	if strings.Contains(base, "/openai/deployments/") {
		return base
	}
	if u, err := url.Parse(base); err == nil && slices.ContainsFunc(strings.Split(u.Path, "/"), func(part string) bool {
		return len(part) > 1 && part[0] == 'v' && part[1] >= '0' && part[1] <= '9'
	}) {
		return base
	}
	return base + "/v1"
}

func (s service) client(e *wire.Endpoint) *wire.Client {
	header := e.Bearer()
	if s.title != "" {
		header.Set("X-Title", s.title)
	}
	return wire.NewClient(e, s.baseURL(e.BaseURL), header)
}

// Models checks the key and returns the ids of the service's models, sorted.
func Models(ctx context.Context, config llm.Config) ([]string, error) {
	config.Model = ""
	e, s := wire.NewEndpoint(config), serviceOf(config.Provider)
	client := s.client(e)
	if s.keyPath != "" {
		// A gateway that stands in for the service may lack the path.
		if _, err := client.Get(ctx, s.keyPath); err != nil && !noRoute(err) {
			return nil, e.Failure(ctx, err)
		}
	}
	return client.ModelIDs(ctx, "models")
}
