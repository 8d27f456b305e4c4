// Package gemini adapts Google's generateContent API to package llm, for text
// and for images. Nothing is read from the environment.
//
// Its tests hold it to what Google's SDK sends and reads, but it doesn't import
// that SDK, whose client fails on comments in a stream, and whose mere presence
// stops the linker from dropping any unused method: 40 MB, in rind's binary.
package gemini

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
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
		Post: func(ctx context.Context, body []byte) (*http.Response, error) {
			return send(ctx, e, http.MethodPost, modelPath(e, "streamGenerateContent?alt=sse"), body)
		},
		Decode: func(r *wire.Reply) wire.Decoder { return &stream{reply: r} },
	})
}

func modelPath(e *wire.Endpoint, method string) string {
	return "models/" + url.PathEscape(strings.TrimPrefix(e.Model, "models/")) + ":" + method
}

func send(ctx context.Context, e *wire.Endpoint, method, path string, body []byte) (*http.Response, error) {
	base := wire.TrimURL(e.BaseURL, "https://generativelanguage.googleapis.com", "/v1beta", "/v1")
	req, err := http.NewRequestWithContext(ctx, method, base+"/v1beta/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-Goog-Api-Key", e.APIKey)
	return e.RoundTrip(req)
}

// fetch is send for a reply that isn't a stream.
func fetch(ctx context.Context, e *wire.Endpoint, method, path string, body []byte) ([]byte, error) {
	res, err := send(ctx, e, method, path, body)
	if err != nil {
		return nil, err
	}
	defer res.Body.Close()
	return io.ReadAll(res.Body)
}

// Models checks the key and returns the ids of the models that generate content, sorted.
func Models(ctx context.Context, config llm.Config) ([]string, error) {
	config.Model = ""
	e := wire.NewEndpoint(config)
	var list struct {
		Models []struct {
			Name    string
			Methods []string `json:"supportedGenerationMethods"`
		}
	}
	body, err := fetch(ctx, e, http.MethodGet, "models?pageSize=1000", nil)
	if err == nil {
		err = json.Unmarshal(body, &list)
	}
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
