// Package anthropic adapts Anthropic's Messages API to package llm.
// Nothing is read from the environment.
package anthropic

import (
	"context"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// apiVersion is the one that Anthropic's SDK sends, which a test holds it to.
const apiVersion = "2026-10-21"

// New returns a model that speaks the Messages API, with prompt caching on.
func New(config llm.Config) llm.Model {
	e := wire.NewEndpoint(config)
	return wire.NewModel(e, wire.Dialect[request]{
		API: "anthropic",
		// An image may be 5 MB as base64.
		Limits: wire.Limits{Images: 100, ImageBytes: 5 << 20 / 4 * 3, BodyBytes: 32e6},
		Encode: func(a *wire.Attempt) request { return encode(a, config) },
		Post:   newClient(e).Streamer("messages"),
		Decode: func(r *wire.Reply) wire.Decoder { return &stream{reply: r, blocks: map[int]*wire.Draft{}} },
	})
}

func newClient(e *wire.Endpoint) *wire.Client {
	header := e.Bearer()
	header.Set("Anthropic-Version", apiVersion)
	// Many look-alike servers read the key only from this older header.
	header.Set("X-Api-Key", e.APIKey)
	base := wire.TrimURL(e.BaseURL, "https://api.anthropic.com", "/v1/messages", "/v1")
	return wire.NewClient(e, base+"/v1", header)
}

// Models checks the key and returns the ids of the service's models, sorted.
func Models(ctx context.Context, config llm.Config) ([]string, error) {
	config.Model = ""
	return newClient(wire.NewEndpoint(config)).ModelIDs(ctx, "models?limit=1000")
}
