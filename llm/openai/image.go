package openai

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"mime/multipart"
	"net/textproto"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

const (
	maxPrompt = 32000
	// The bounds of a free size, whose sides are multiples of 16.
	minPixels, maxPixels, maxEdge, maxRatio = 655_360, 8_294_400, 3840, 3
)

// NewImage returns a model that draws through OpenAI's image API: generations
// for a prompt alone, and edits when there are references.
func NewImage(config llm.Config) llm.ImageModel {
	e := wire.NewImageEndpoint(config)
	return &imageModel{e, serviceOf(config.Provider).client(e)}
}

type imageModel struct {
	*wire.Endpoint
	client *wire.Client
}

type imageRequest struct {
	Model  string `json:"model"`
	Prompt string `json:"prompt"`
	Size   string `json:"size,omitempty"`
}

// imageResponse is the reply of every image route in this package.
type imageResponse struct {
	chatChunk
	Data []struct {
		Base64 string `json:"b64_json"`
		URL    string
	}
	Usage struct {
		chatUsage
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func (m *imageModel) Draw(ctx context.Context, req llm.ImageRequest) (llm.ImageReply, error) {
	shape, err := m.CheckDraw(req, wire.Limits{Images: 16, ImageBytes: 50e6, BodyBytes: math.MaxInt})
	if err != nil {
		return llm.ImageReply{}, err
	}
	if n := utf8.RuneCountInString(req.Prompt); n > maxPrompt {
		return llm.ImageReply{}, m.Errorf(llm.Invalid, "the prompt has %d characters, and the service takes %d", n, maxPrompt)
	}
	size := freeSize(shape)
	body, err := m.send(ctx, req, size)
	// Older models take three sizes only.
	shape.Ratio = cmp.Or(shape.Ratio, 1)
	fixed := shape.Nearest([]string{"1024x1024", "1536x1024", "1024x1536"})
	if size != "" && size != fixed && wire.Rejects(err, "size") {
		size = fixed
		body, err = m.send(ctx, req, size)
	}
	if err != nil {
		return llm.ImageReply{}, m.Failure(ctx, err)
	}
	return readPicture(ctx, m.Endpoint, body, wire.Settings("size", size))
}

func (m *imageModel) send(ctx context.Context, req llm.ImageRequest, size string) ([]byte, error) {
	fields := imageRequest{Model: m.Model, Prompt: req.Prompt, Size: size}
	if len(req.References) == 0 {
		return m.client.PostJSON(ctx, "images/generations", wire.Marshal(fields))
	}
	contentType, form := editForm(fields, req.References)
	return m.client.Post(ctx, "images/edits", contentType, form)
}

// editForm encodes an edit as a multipart form. Writes to a buffer can't fail.
func editForm(fields imageRequest, references []llm.Image) (contentType string, body []byte) {
	var out bytes.Buffer
	form := multipart.NewWriter(&out)
	_ = form.WriteField("model", fields.Model)
	_ = form.WriteField("prompt", fields.Prompt)
	if fields.Size != "" {
		_ = form.WriteField("size", fields.Size)
	}
	for i, image := range references {
		name := fmt.Sprintf("reference-%d.%s", i+1, strings.TrimPrefix(image.MIME, "image/"))
		// CreateFormFile would not declare the type of the picture.
		part, _ := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition("image[]", name)},
			"Content-Type":        {image.MIME},
		})
		_, _ = part.Write(image.Data)
	}
	_ = form.Close()
	return form.FormDataContentType(), out.Bytes()
}

// freeSize returns the valid size that is nearest to the shape. A tier is the
// length of the short side.
func freeSize(shape wire.Shape) string {
	if shape == (wire.Shape{}) {
		return ""
	}
	ratio := cmp.Or(shape.Ratio, 1)
	stretch := min(max(ratio, 1/ratio), maxRatio)
	short := 1024.0
	if shape.Pixels > 0 {
		short = math.Sqrt(shape.Pixels / stretch)
	} else if shape.Tier != "" {
		short *= float64(shape.Tier[0] - '0')
	}
	side := min(max(16, int(math.Round(short/16))*16), maxEdge)
	long := func() int { return int(math.Round(float64(side)*stretch/16)) * 16 }
	for side*long() < minPixels {
		side += 16
	}
	for side*long() > maxPixels || long() > maxEdge {
		side -= 16
	}
	if ratio < 1 {
		return fmt.Sprintf("%dx%d", side, long())
	}
	return fmt.Sprintf("%dx%d", long(), side)
}

func readPicture(ctx context.Context, e *wire.Endpoint, body []byte, settings map[string]string) (llm.ImageReply, error) {
	var response imageResponse
	if err := wire.Decode(body, &response); err != nil {
		return llm.ImageReply{}, e.BrokeOff("the reply is not JSON: %.100s", body)
	}
	if wire.Present(response.Error) {
		return llm.ImageReply{}, e.Classify(0, nil, body)
	}
	var source, reason, words string
	if len(response.Data) > 0 {
		source = cmp.Or(response.Data[0].Base64, response.Data[0].URL)
	} else if len(response.Choices) > 0 {
		choice := response.Choices[0]
		if wire.Present(choice.Error) {
			return llm.ImageReply{}, e.Classify(0, nil, choice.Error)
		}
		words = string(choice.Message.Content) + choice.Message.Refusal
		if choice.FinishReason != "stop" {
			reason = choice.FinishReason
		}
		for _, image := range choice.Message.Images {
			source = image.ImageURL.URL // The last is the finished picture; any before it are drafts.
		}
	}
	source = cmp.Or(source, wire.PictureInText(words))
	if source == "" {
		return llm.ImageReply{}, e.NoPicture(reason, words)
	}
	u := response.Usage
	reply := llm.ImageReply{Settings: settings, Usage: u.neutral()}
	if u.Input > 0 || u.Output > 0 {
		reply.Usage.Input, reply.Usage.Output = u.Input, u.Output
	}
	data, err := e.FetchPicture(ctx, source)
	if err != nil && strings.HasPrefix(source, "http") {
		reply.Image.Source = source
	}
	if err != nil {
		return reply, err
	}
	reply.Image, err = e.Picture(data)
	return reply, err
}
