// Package gemini adapts Google's generateContent API to package llm, for text
// and for images. Nothing is read from the environment.
//
// A base URL that ends in /publishers/google is taken for Vertex AI.
package gemini

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

const maxBody = 20e6

// New returns a text model.
func New(config llm.Config) llm.Model {
	e := wire.NewEndpoint(config)
	return wire.NewModel(e, wire.Dialect[request]{
		API:    "gemini",
		Limits: wire.Limits{Images: 3000, ImageBytes: maxBody / 4 * 3, BodyBytes: maxBody},
		Encode: func(a *wire.Attempt) request { return encode(a, config.Effort) },
		Post:   newClient(e).Streamer(modelPath(e, "streamGenerateContent?alt=sse")),
		Decode: func(r *wire.Reply) wire.Decoder { return &stream{reply: r} },
	})
}

func modelPath(e *wire.Endpoint, method string) string {
	return "models/" + url.PathEscape(strings.TrimPrefix(e.Model, "models/")) + ":" + method
}

func newClient(e *wire.Endpoint) *wire.Client {
	base := wire.TrimURL(e.BaseURL, "https://generativelanguage.googleapis.com", "/v1beta", "/v1")
	if !onVertex(e) {
		base += "/v1beta"
	}
	return wire.NewClient(e, base, http.Header{"X-Goog-Api-Key": {e.APIKey}})
}

func onVertex(e *wire.Endpoint) bool {
	return strings.HasSuffix(wire.TrimURL(e.BaseURL, ""), "/publishers/google")
}

// tryOnVertex counts the tokens of one word, which is free.
func tryOnVertex(ctx context.Context, e *wire.Endpoint) error {
	body := []byte(`{"contents":[{"role":"user","parts":[{"text":"hello"}]}]}`)
	if _, err := newClient(e).PostJSON(ctx, modelPath(e, "countTokens"), body); err != nil {
		return e.Failure(ctx, err)
	}
	return nil
}

type modelList struct {
	Models []struct {
		Name    string
		Methods []string `json:"supportedGenerationMethods"`
	}
}

// Models checks the key and returns the ids of the models that generate content, sorted.
// On Vertex AI it tries the key on the config's model, and lists none.
func Models(ctx context.Context, config llm.Config) ([]string, error) {
	if e := wire.NewEndpoint(config); onVertex(e) {
		return nil, tryOnVertex(ctx, e)
	}
	config.Model = ""
	e := wire.NewEndpoint(config)
	list, err := wire.GetJSON[modelList](ctx, newClient(e), "models?pageSize=1000")
	if err != nil {
		return nil, e.Failure(ctx, err)
	}
	var ids []string
	for _, model := range list.Models {
		if model.Methods == nil || slices.Contains(model.Methods, "generateContent") {
			ids = append(ids, strings.TrimPrefix(model.Name, "models/"))
		}
	}
	slices.Sort(ids)
	return ids, nil
}
