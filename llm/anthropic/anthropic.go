// Package anthropic adapts Anthropic's Messages API to package llm.
// Nothing is read from the environment.
//
// A base URL that ends in /publishers/anthropic is taken for Vertex AI.
package anthropic

import (
	"context"
	"net/url"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// apiVersion is the one that Anthropic's SDK sends, which a test holds it to.
const apiVersion = "2026-10-21"

// New returns a model that speaks the Messages API, with prompt caching on.
func New(config llm.Config) llm.Model {
	e := wire.NewEndpoint(config)
	route, vertex := "messages", onVertex(e)
	if vertex {
		route = "models/" + url.PathEscape(e.Model) + ":streamRawPredict"
	}
	return wire.NewModel(e, wire.Dialect[request]{
		API: "anthropic",
		// An image may be 5 MB as base64.
		Limits: wire.Limits{Images: 100, ImageBytes: 5 << 20 / 4 * 3, BodyBytes: 32e6},
		Encode: func(a *wire.Attempt) request {
			body := encode(a, config)
			if vertex { // the model goes in the path, and the version in the body
				body.Model, body.Version = "", apiVersion
			}
			return body
		},
		Post:   newClient(e).Streamer(route),
		Decode: func(r *wire.Reply) wire.Decoder { return &stream{reply: r, blocks: map[int]*wire.Draft{}} },
	})
}

func newClient(e *wire.Endpoint) *wire.Client {
	header := e.Bearer()
	// Many look-alike servers read the key only from this older header.
	header.Set("X-Api-Key", e.APIKey)
	base := wire.TrimURL(e.BaseURL, "https://api.anthropic.com", "/v1/messages", "/v1")
	if !onVertex(e) {
		base += "/v1"
		header.Set("Anthropic-Version", apiVersion)
	}
	return wire.NewClient(e, base, header)
}

func onVertex(e *wire.Endpoint) bool {
	return strings.HasSuffix(wire.TrimURL(e.BaseURL, ""), "/publishers/anthropic")
}

// Models checks the key and returns the ids of the service's models, sorted.
func Models(ctx context.Context, config llm.Config) ([]string, error) {
	config.Model = ""
	return newClient(wire.NewEndpoint(config)).ModelIDs(ctx, "models?limit=1000")
}
