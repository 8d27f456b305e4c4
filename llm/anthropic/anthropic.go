// Package anthropic adapts Anthropic's Messages API to package llm.
// Nothing is read from the environment.
package anthropic

import (
	"context"
	"net/http"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// New returns a model that speaks the Messages API, with prompt caching on.
func New(config llm.Config) llm.Model {
	e := wire.NewEndpoint(config)
	client := newClient(e)
	return wire.NewModel(e, wire.Dialect[request]{
		API: "anthropic",
		// An image may be 5 MB as base64.
		Limits: wire.Limits{Images: 100, ImageBytes: 5 << 20 / 4 * 3, BodyBytes: 32e6},
		Encode: func(a *wire.Attempt) request { return encode(a, config) },
		Post: func(ctx context.Context, body []byte) (res *http.Response, err error) {
			err = client.Post(ctx, "v1/messages", nil, &res, option.WithRequestBody("application/json", body))
			return res, err
		},
		Decode: func(r *wire.Reply) wire.Decoder { return &stream{reply: r, blocks: map[int]*wire.Draft{}} },
	})
}

func newClient(e *wire.Endpoint) *sdk.Client {
	client := sdk.NewClient(
		option.WithoutEnvironmentDefaults(),
		option.WithBaseURL(wire.TrimURL(e.BaseURL, "https://api.anthropic.com", "/v1/messages", "/v1")),
		// The SDK sends the key as a bearer token; many look-alike servers read only the older header.
		option.WithAPIKey(e.APIKey), option.WithHeader("X-Api-Key", e.APIKey),
		option.WithHTTPClient(e.Client()), option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
	)
	return &client
}

// Models checks the key and returns the ids of the service's models, sorted.
func Models(ctx context.Context, config llm.Config) ([]string, error) {
	config.Model = ""
	e := wire.NewEndpoint(config)
	var list struct{ Data []struct{ ID string } }
	if err := newClient(e).Get(ctx, "v1/models?limit=1000", nil, &list); err != nil {
		return nil, e.Failure(ctx, err)
	}
	var ids []string
	for _, model := range list.Data {
		ids = append(ids, model.ID)
	}
	slices.Sort(ids)
	return ids, nil
}
