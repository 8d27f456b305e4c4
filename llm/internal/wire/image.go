package wire

import (
	"cmp"
	"encoding/base64"
	"errors"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/llm"
)

// CommonRatios returns the aspect ratios that most image models take.
func CommonRatios() []string { return strings.Fields("1:1 2:3 3:2 3:4 4:3 4:5 5:4 9:16 16:9 21:9") }

// A Shape is the picture that was asked for. Zero fields were left open.
type Shape struct {
	// Ratio is width over height.
	Ratio float64
	// Pixels is set only by a size in pixels.
	Pixels float64
	// Tier is "1K", "2K" or "4K".
	Tier string
}

// CheckDraw checks a request before it is paid for, and returns its shape.
func (e *Endpoint) CheckDraw(req llm.ImageRequest, limits Limits) (Shape, error) {
	if strings.TrimSpace(req.Prompt) == "" {
		return Shape{}, e.Errorf(llm.Invalid, "the prompt is empty")
	}
	if err := e.CheckReferenceCount(len(req.References), limits.Images); err != nil {
		return Shape{}, err
	}
	size := len(req.Prompt)
	for _, image := range req.References {
		if err := e.checkImage(image, limits.ImageBytes); err != nil {
			return Shape{}, err
		}
		size += base64.StdEncoding.EncodedLen(len(image.Data))
	}
	if size > limits.BodyBytes {
		const tooLarge = "the references come to %.1f MB as sent, and the service takes %d MB: use fewer or smaller ones"
		return Shape{}, e.Errorf(llm.BadImage, tooLarge, megabytes(size), limits.BodyBytes/1e6)
	}
	return e.shape(req)
}

// CheckReferenceCount fails if there are more references than the model takes.
func (e *Endpoint) CheckReferenceCount(count, limit int) error {
	if count > limit {
		return e.Errorf(llm.BadImage, "the model takes at most %d reference images, and got %d: use fewer, or another model", limit, count)
	}
	return nil
}

func (e *Endpoint) checkImage(image llm.Image, maxBytes int) error {
	name := cmp.Or(image.Source, "an image")
	if len(image.Data) > maxBytes {
		return e.Errorf(llm.BadImage, "%s is %.1f MB, and the service takes %.1f MB", name, megabytes(len(image.Data)), megabytes(maxBytes))
	}
	if !strings.HasPrefix(image.MIME, "image/") || http.DetectContentType(image.Data) != image.MIME {
		return e.Errorf(llm.BadImage, "%s is not a picture of type %q", name, image.MIME)
	}
	return nil
}

func megabytes(bytes int) float64 { return float64(bytes) / 1e6 }

func (e *Endpoint) shape(req llm.ImageRequest) (shape Shape, err error) {
	size := strings.ToUpper(strings.TrimSpace(req.Size))
	w, h, inPixels := pair(size)
	switch {
	case size == "" || size == "AUTO":
	case size == "1K" || size == "2K" || size == "4K":
		shape.Tier = size
	case !inPixels || min(w, h) < 16:
		return shape, e.Errorf(llm.Invalid, "size %q is not WxH in pixels, 1K, 2K or 4K", req.Size)
	default:
		shape = Shape{Ratio: w / h, Pixels: w * h, Tier: "1K"}
		if shape.Pixels > 7e6 {
			shape.Tier = "4K"
		} else if shape.Pixels > 2e6 {
			shape.Tier = "2K"
		}
	}
	if ratio := strings.ToUpper(strings.TrimSpace(req.AspectRatio)); ratio != "" && ratio != "AUTO" {
		w, h, ok := pair(ratio)
		if !ok {
			return shape, e.Errorf(llm.Invalid, "aspect ratio %q is not like 4:5", req.AspectRatio)
		}
		shape.Ratio = w / h
	}
	return shape, nil
}

// pair reads two positive numbers, as in "4:5" or "1080x1350".
func pair(text string) (w, h float64, ok bool) {
	sides := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(":：/xX×* ", r) })
	if len(sides) != 2 {
		return 0, 0, false
	}
	w, _ = strconv.ParseFloat(sides[0], 64)
	h, _ = strconv.ParseFloat(sides[1], 64)
	return w, h, min(w, h) >= 0.01 && max(w, h) <= 1e6
}

// Nearest returns the choice, such as "4:5" or "1024x1536", that is closest to
// the shape's ratio, or "" if that was left open.
func (s Shape) Nearest(choices []string) (best string) {
	least := math.Inf(1)
	for _, choice := range choices {
		w, h, ok := pair(choice)
		if distance := math.Abs(math.Log(w / h / s.Ratio)); ok && distance < least {
			best, least = choice, distance
		}
	}
	return best
}

// Picture returns what a model drew, typed by its bytes.
func (e *Endpoint) Picture(data []byte) (llm.Image, error) {
	mime := http.DetectContentType(data)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "image/gif"}, mime) {
		return llm.Image{}, e.Errorf(llm.Invalid, "the reply holds %d bytes that are not a PNG, JPEG, WebP or GIF picture", len(data))
	}
	return llm.Image{MIME: mime, Data: data}, nil
}

// NoPicture returns the failure for a reply without a picture, and quotes the model.
func (e *Endpoint) NoPicture(reason, words string) error {
	message := "no picture came back"
	if reason != "" {
		message += " (" + reason + ")"
	}
	words = strings.TrimSpace(words)
	if words != "" {
		message += `: "` + words + `"`
	}
	return e.Errorf(llm.Refused, "%s", message)
}

// Rejects reports whether err turned a request down, unbilled, for a reason that holds the fragment.
func Rejects(err error, fragment string) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Status != http.StatusBadRequest || failure.Kind == llm.Refused {
		return false
	}
	return strings.Contains(strings.ToLower(failure.Message), fragment)
}

// Settings returns the pairs of name and value that have a value.
func Settings(pairs ...string) map[string]string {
	settings := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			settings[pair[0]] = pair[1]
		}
	}
	return settings
}

// SeedText is a seed for [Settings].
func SeedText(seed *uint64) string {
	if seed == nil {
		return ""
	}
	return strconv.FormatUint(*seed, 10)
}

// A DataURL is an image that encodes as a data: URL.
type DataURL llm.Image

// MarshalText implements [encoding.TextMarshaler].
func (d *DataURL) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode([]byte("data:"+d.MIME+";base64,"), d.Data), nil
}

// ResultImages gathers the images of tool results into a user message, for APIs
// that can't carry them in a result. It has no images if they have none.
func ResultImages(results []llm.Message) llm.Message {
	out := llm.Message{Role: llm.RoleUser, Content: "The images from the tool results above, in order:"}
	for _, m := range results {
		for _, image := range m.Images {
			out.Images = append(out.Images, image)
			out.Content += "\n- " + cmp.Or(image.Source, m.ToolCallID)
		}
	}
	return out
}

// Results returns the tool results at the start of messages.
func Results(messages []llm.Message) []llm.Message {
	n := 0
	for n < len(messages) && messages[n].Role == llm.RoleTool {
		n++
	}
	return messages[:n]
}
