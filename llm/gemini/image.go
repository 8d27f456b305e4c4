package gemini

import (
	"cmp"
	"context"
	"math"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// NewImage returns an image model. Each picture is a request of one turn, so
// there are no signatures to carry.
func NewImage(config llm.Config) llm.ImageModel {
	e := wire.NewImageEndpoint(config)
	return imageModel{e, newClient(e)}
}

type imageModel struct {
	*wire.Endpoint
	client *wire.Client
}

func (m imageModel) Draw(ctx context.Context, req llm.ImageRequest) (llm.ImageReply, error) {
	shape, err := m.CheckDraw(req, wire.Limits{Images: 14, ImageBytes: maxBody, BodyBytes: maxBody})
	if err != nil {
		return llm.ImageReply{}, err
	}
	if req.Seed != nil && *req.Seed > math.MaxInt32 {
		return llm.ImageReply{}, m.Errorf(llm.Invalid, "the seed is %d, and the service takes at most %d", *req.Seed, math.MaxInt32)
	}
	out := request{Contents: []content{userTurn(llm.Message{Content: req.Prompt, Images: req.References})}}
	// With TEXT, the model can say why it declined.
	out.Config.Modalities = []string{"TEXT", "IMAGE"}
	out.Config.Seed = req.Seed
	config := &out.Config.Image
	config.AspectRatio = shape.Nearest(append(wire.CommonRatios(), "1:4", "4:1", "1:8", "8:1"))
	if shape.Tier != "1K" { // That is the default, and some models refuse the field.
		config.ImageSize = shape.Tier
	}
	path := modelPath(m.Endpoint, "generateContent")
	body, err := m.client.PostJSON(ctx, path, wire.Marshal(out))
	if common := shape.Nearest(wire.CommonRatios()); common != config.AspectRatio && wire.Rejects(err, "aspect") {
		config.AspectRatio = common
		body, err = m.client.PostJSON(ctx, path, wire.Marshal(out))
	}
	if err != nil {
		return llm.ImageReply{}, m.Failure(ctx, err)
	}
	var r response
	if err := wire.Decode(body, &r); err != nil {
		return llm.ImageReply{}, m.BrokeOff("the reply is not JSON: %.100s", body)
	}
	if wire.Present(r.Error) {
		return llm.ImageReply{}, m.Classify(0, nil, body)
	}
	settings := wire.Settings("aspectRatio", config.AspectRatio, "imageSize", config.ImageSize, "seed", wire.SeedText(req.Seed))
	reply := llm.ImageReply{Settings: settings, Usage: r.usage()}
	reply.Image, err = m.picture(ctx, r)
	return reply, err
}

// picture takes the last image that isn't a draft, else the last draft.
func (m imageModel) picture(ctx context.Context, r response) (llm.Image, error) {
	var final, draft *blob
	c, words := r.candidate(), ""
	for _, p := range c.Content.Parts {
		if p.Thought {
			draft = cmp.Or(p.Image, draft)
		} else {
			final = cmp.Or(p.Image, final)
			words += p.text()
		}
	}
	if source := wire.PictureInText(words); final == nil && source != "" {
		data, err := m.FetchPicture(ctx, source)
		if err != nil {
			return llm.Image{}, err
		}
		return m.Picture(data)
	}
	if image := cmp.Or(final, draft); image != nil {
		return m.Picture(image.Data)
	}
	if c.FinishReason == "STOP" {
		c.FinishReason = ""
	}
	return llm.Image{}, m.NoPicture(cmp.Or(r.PromptFeedback.BlockReason, c.FinishReason),
		cmp.Or(words, c.FinishMessage, r.PromptFeedback.BlockReasonMessage))
}
