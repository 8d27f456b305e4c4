package llmtest

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rind/rind/llm"
)

const (
	openAIImageFields = "model prompt n size quality background output_format moderation user"
	commonRatios      = "1:1 2:3 3:2 3:4 4:3 4:5 5:4 9:16 16:9 21:9"
)

// PNG returns a picture of the given size whose colours depend on the seed.
func PNG(width, height int, seed string) []byte {
	sum := sha256.Sum256([]byte(seed))
	picture := image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{
		color.RGBA{sum[0], sum[1], sum[2], 255}, color.RGBA{sum[3], sum[4], sum[5], 255},
	})
	for i := len(picture.Pix) / 2; i < len(picture.Pix); i++ {
		picture.Pix[i] = 1
	}
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // An empty size gives no bytes.
	return out.Bytes()
}

func decodeOpenAIImage(r *Request, edit bool) error {
	r.API = OpenAIImage
	var size string
	var err error
	if edit {
		size, err = decodeImageForm(r)
	} else {
		var body struct{ Model, Prompt, Size string }
		body, _, err = decodeBody[struct{ Model, Prompt, Size string }](r, openAIImageFields, "Unknown parameter: '%s'.")
		r.Model, r.Prompt, size = body.Model, body.Prompt, body.Size
	}
	r.Settings = settings("size", size)
	switch {
	case err != nil:
		return err
	case r.Prompt == "" || utf8.RuneCountInString(r.Prompt) > 32000:
		return refuse("Invalid 'prompt': expected a string with length 1 to 32000.")
	case edit && (len(r.References) == 0 || len(r.References) > 16):
		return refuse("Invalid 'image': expected 1 to 16 files.")
	case slices.Contains([]string{"", "auto", "1024x1024", "1536x1024", "1024x1536"}, size):
		return nil
	}
	var w, h int
	if _, err := fmt.Sscanf(size, "%dx%d", &w, &h); err != nil || strings.HasPrefix(r.Model, "gpt-image-1") ||
		w%16 != 0 || h%16 != 0 || max(w, h) > 3840 || max(w, h) > 3*min(w, h) || w*h < 655_360 || w*h > 8_294_400 {
		return refuse("Invalid size '%s'. Supported sizes are 1024x1024, 1024x1536, 1536x1024, and auto.", size)
	}
	return nil
}

func decodeImageForm(r *Request) (size string, err error) {
	_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	form := multipart.NewReader(bytes.NewReader(r.Body), params["boundary"])
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a form that was cut short.
			return size, nil
		} else if err != nil {
			return "", refuse("Could not parse multipart form: %v", err)
		}
		data, err := io.ReadAll(part)
		switch name := part.FormName(); {
		case err != nil:
		case name == "model":
			r.Model = string(data)
		case name == "prompt":
			r.Prompt = string(data)
		case name == "size":
			size = string(data)
		case name == "image" && len(r.References) > 0:
			err = refuse("Duplicate parameter: 'image'. Use the array syntax 'image[]'.")
		case name == "image" || name == "image[]":
			reference := llm.Image{MIME: part.Header.Get("Content-Type"), Data: data, Source: part.FileName()}
			r.References = append(r.References, reference)
			err = checkImage(reference, "png jpeg webp")
			if reference.Source == "" {
				err = refuse("Invalid type for 'image': expected a file, but got a string instead.")
			}
		case !slices.Contains(strings.Fields(openAIImageFields), name):
			err = refuse("Unknown parameter: '%s'.", name)
		}
		if err != nil {
			return "", err
		}
	}
}

func decodeOpenRouterImage(r *Request) error {
	r.API, r.openRouter = OpenRouterImage, true
	body, _, err := decodeBody[struct {
		Model, Prompt, Resolution string
		AspectRatio               string `json:"aspect_ratio"`
		References                blocks `json:"input_references"`
	}](r, "model prompt n aspect_ratio resolution seed input_references", "Unrecognized key: %q")
	r.Model, r.Prompt, r.Settings = body.Model, body.Prompt, settings("aspect_ratio", body.AspectRatio, "resolution", body.Resolution)
	if err != nil {
		return err
	}
	_, r.References, err = decodeChatContent(body.References)
	if err != nil {
		return err
	}
	return checkShape(r, body.AspectRatio, body.Resolution)
}

func checkGeminiImage(r *Request) error {
	return checkShape(r, r.Settings["aspectRatio"], r.Settings["imageSize"])
}

func checkShape(r *Request, ratio, size string) error {
	ratios := commonRatios
	if !olderGemini(r.Model) && !strings.Contains(r.Model, "-pro-") {
		ratios += " 1:4 4:1 1:8 8:1"
	}
	switch {
	case r.Prompt == "":
		return refuse("prompt: required")
	case len(r.References) > 14:
		return refuse("At most 14 reference images are supported.")
	case ratio != "" && !slices.Contains(strings.Fields(ratios), ratio):
		return refuse("Unsupported aspect ratio %q.", ratio)
	case !slices.Contains([]string{"", "1K", "2K", "4K"}, size), size > "1K" && strings.Contains(r.Model, "-lite-"):
		return refuse("Unsupported image size %q.", size)
	}
	return nil
}

// settings keeps the pairs of name and value that have a value.
func settings(pairs ...string) map[string]string {
	out := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			out[pair[0]] = pair[1]
		}
	}
	return out
}

func draw(w http.ResponseWriter, r *Request, step Step, serial string) {
	if step.Image == nil && step.Text == "" && step.Fail == "" {
		step.Image = PNG(64, 64, serial+r.Prompt)
	}
	// The declared type is always PNG, as real services don't always tell the truth.
	encoded, u := base64.StdEncoding.EncodeToString(step.Image), *step.Usage
	entry := func(format string) string {
		if step.Image == nil {
			return ""
		}
		return fmt.Sprintf(format, encoded)
	}
	var body string
	switch {
	case r.API == GeminiImage:
		finish := "STOP"
		if step.Fail == llm.Refused {
			finish = "IMAGE_SAFETY"
		}
		body = fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[{"text":%s}%s]},"finishReason":%q}],"usageMetadata":%s}`,
			quote(cmp.Or(step.Text, "Here it is.")), entry(`,{"inlineData":{"mimeType":"image/png","data":%q}}`), finish, geminiUsage(u))
	case strings.HasSuffix(r.Path, "/chat/completions"):
		body = fmt.Sprintf(`{"choices":[{"message":{"role":"assistant","content":%s%s},"finish_reason":"stop"}],"usage":%s}`,
			quote(step.Text), entry(`,"images":[{"type":"image_url","image_url":{"url":"data:image/png;base64,%s"}}]`), chatUsage(r, u))
	case step.Image == nil:
		failureOf(r, llm.Refused, step.Text).write(w, r) // These routes have no place for text.
		return
	case r.API == OpenRouterImage:
		body = fmt.Sprintf(`{"created":1,"data":[%s],"usage":%s}`, entry(`{"b64_json":%q,"media_type":"image/png"}`), chatUsage(r, u))
	default:
		body = fmt.Sprintf(`{"created":1,"data":[%s],"output_format":"png","usage":{"input_tokens":%d,"output_tokens":%d}}`,
			entry(`{"b64_json":%q}`), u.prompt(), u.Output)
	}
	writeJSON(w, http.StatusOK, body)
}
