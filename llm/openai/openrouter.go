package openai

import (
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

const listTimeout = 20 * time.Second

// NewOpenRouterImage returns a model that draws through OpenRouter's image route,
// or through Chat Completions where a gateway or model lacks that route.
func NewOpenRouterImage(config llm.Config) llm.ImageModel {
	e := wire.NewImageEndpoint(config)
	return &openRouterImage{Endpoint: e, client: serviceOf("openrouter").client(e)}
}

type openRouterImage struct {
	*wire.Endpoint
	client *wire.Client
	known  atomic.Pointer[abilities]
}

// abilities are the parameters that a model takes.
type abilities struct {
	References struct{ Max int }         `json:"input_references"`
	Ratio      struct{ Values []string } `json:"aspect_ratio"`
	Resolution struct{ Values []string }
}

type imageModelList struct {
	Data []struct {
		ID        string
		Abilities *abilities `json:"supported_parameters"`
	}
}

type openRouterRequest struct {
	Model      string     `json:"model"`
	Prompt     string     `json:"prompt"`
	Ratio      string     `json:"aspect_ratio,omitempty"`
	Resolution string     `json:"resolution,omitempty"`
	Seed       *uint64    `json:"seed,omitempty"`
	References []chatPart `json:"input_references,omitempty"`
}

type chatImageRequest struct {
	Model      string            `json:"model"`
	Messages   []chatMessage     `json:"messages"`
	Modalities []string          `json:"modalities"`
	Config     map[string]string `json:"image_config,omitempty"`
	Seed       *uint64           `json:"seed,omitempty"`
}

func (m *openRouterImage) Draw(ctx context.Context, req llm.ImageRequest) (llm.ImageReply, error) {
	shape, err := m.CheckDraw(req, wire.Limits{Images: math.MaxInt, ImageBytes: 20e6, BodyBytes: 50e6})
	if err != nil {
		return llm.ImageReply{}, err
	}
	var can abilities
	if len(req.References) > 0 || shape != (wire.Shape{}) {
		can = m.abilities(ctx)
	}
	// The service may ignore references that a model can't take, so ask first.
	if err := m.CheckReferenceCount(len(req.References), can.References.Max); err != nil {
		return llm.ImageReply{}, err
	}
	out := openRouterRequest{Model: m.Model, Prompt: req.Prompt, Seed: req.Seed, References: imageParts(req.References)}
	out.Ratio = shape.Nearest(can.Ratio.Values)
	if slices.Contains(can.Resolution.Values, shape.Tier) {
		out.Resolution = shape.Tier
	}
	settings := wire.Settings("aspect_ratio", out.Ratio, "resolution", out.Resolution)
	body, err := m.client.PostJSON(ctx, "images", wire.Marshal(out))
	if noRoute(err) {
		settings = wire.Settings("aspect_ratio", out.Ratio, "image_size", out.Resolution)
		body, err = m.drawByChat(ctx, req, settings)
	}
	if err != nil {
		return llm.ImageReply{}, m.Failure(ctx, err)
	}
	maps.Copy(settings, wire.Settings("seed", wire.SeedText(req.Seed)))
	return readPicture(ctx, m.Endpoint, body, settings)
}

func (m *openRouterImage) drawByChat(ctx context.Context, req llm.ImageRequest, settings map[string]string) ([]byte, error) {
	out := chatImageRequest{
		Model: m.Model, Modalities: []string{"image", "text"}, Config: settings, Seed: req.Seed,
		Messages: []chatMessage{chatUser(llm.Message{Content: req.Prompt, Images: req.References})},
	}
	body, err := m.client.PostJSON(ctx, "chat/completions", wire.Marshal(out))
	if noRoute(err) && strings.Contains(err.Error(), "modalities") {
		out.Modalities = []string{"image"}
		return m.client.PostJSON(ctx, "chat/completions", wire.Marshal(out))
	}
	return body, err
}

// abilities assumes the usual ones for a model that the service doesn't list.
func (m *openRouterImage) abilities(ctx context.Context) abilities {
	if known := m.known.Load(); known != nil {
		return *known
	}
	var can abilities
	can.References.Max = 16
	can.Ratio.Values = wire.CommonRatios()
	can.Resolution.Values = []string{"2K", "4K"}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := wire.GetJSON[imageModelList](ctx, m.client, "images/models")
	if err != nil && !noRoute(err) {
		return can
	}
	for _, model := range list.Data {
		if model.ID == m.Model && model.Abilities != nil {
			can = *model.Abilities
		}
	}
	m.known.Store(&can)
	return can
}

func noRoute(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	return ok && slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}, failure.Status)
}
