package conformance

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/llm/openai"
)

type painter struct {
	provider, model string
	build           func(llm.Config) llm.ImageModel
	references      int
}

var (
	gptImage    = painter{"openai", "gpt-image-2", openai.NewImage, 16}
	geminiImage = painter{"gemini", "gemini-nano-banana-2.1", gemini.NewImage, 14}
	routerImage = painter{"openrouter", "google/gemini-nano-banana-2.1", openai.NewOpenRouterImage, 14}
	painters    = []painter{gptImage, geminiImage, routerImage}
)

func eachPainter(t *testing.T, test func(*testing.T, painter)) {
	for _, p := range painters {
		t.Run(p.provider, func(t *testing.T) { test(t, p) })
	}
}

func (p painter) with(model string) painter {
	p.model = model
	return p
}

func (p painter) config(url string) llm.Config {
	return llm.Config{Provider: p.provider, Model: p.model, APIKey: key, BaseURL: url}
}

// An easel is one image model on one server.
type easel struct {
	*llmtest.Server
	t     *testing.T
	model llm.ImageModel
}

func (p painter) easel(t *testing.T, steps ...llmtest.Step) *easel {
	server := serve(t, llmtest.Script{Images: steps, Models: []string{p.model}})
	return &easel{server, t, p.build(p.config(server.URL))}
}

func (e *easel) draw(req llm.ImageRequest) (llm.ImageReply, llmtest.Request) {
	e.t.Helper()
	req.Prompt = "a melon"
	reply, err := e.model.Draw(e.t.Context(), req)
	if err != nil {
		e.t.Fatal(err)
	}
	requests := e.ImageRequests()
	return reply, requests[len(requests)-1]
}

func (e *easel) fails(kind llm.ErrorKind, references ...llm.Image) fault {
	e.t.Helper()
	_, err := e.model.Draw(e.t.Context(), llm.ImageRequest{Prompt: "a melon", References: references})
	return wantKind(e.t, err, kind)
}

func photo() llm.Image {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, image.NewGray(image.Rect(0, 0, 8, 8)), nil)
	return llm.Image{MIME: "image/jpeg", Data: out.Bytes()}
}

func encoded(seed string) string { return base64.StdEncoding.EncodeToString(picture(seed).Data) }

func TestAPromptAloneGivesAPictureAndItsUsage(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		e := p.easel(t, llmtest.Step{Image: picture("a").Data, Usage: &llmtest.Usage{Input: 9, Output: 1120, Cost: new(0.04)}})
		reply, got := e.draw(llm.ImageRequest{})
		want := llm.ImageReply{Image: picture("a"), Settings: map[string]string{}, Usage: llm.Usage{Input: 9, Output: 1120}}
		if p.provider == "openrouter" {
			want.Usage.Cost = new(0.04)
		}
		same(t, reply, want)
		same(t, got.Model+": "+got.Prompt, p.model+": a melon")
		holds(t, string(got.Body), "!response_format", "!input_fidelity", "!size", "!atio\"")
	})
}

func TestEveryReferenceArrivesInOrderWithItsTrueType(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		for _, want := range [][]llm.Image{{photo()}, append(slices.Repeat([]llm.Image{picture("a")}, p.references-1), photo())} {
			_, got := p.easel(t).draw(llm.ImageRequest{References: want})
			for i := range got.References {
				got.References[i].Source = ""
			}
			same(t, got.References, want)
		}
	})
}

func TestOpenAIDrawsByGenerationsOrEdits(t *testing.T) {
	e := gptImage.easel(t)
	_, got := e.draw(llm.ImageRequest{})
	same(t, got.Path, "/v1/images/generations")
	_, got = e.draw(llm.ImageRequest{References: []llm.Image{picture("a"), photo()}})
	same(t, got.Path, "/v1/images/edits")
	holds(t, string(got.Body), `name="image[]"; filename="reference-2.jpeg"`, "!octet-stream", "!input_fidelity")
}

func TestWhatCannotBeDrawnIsRefusedBeforePaying(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		e := p.easel(t)
		holds(t, e.fails(llm.BadImage, slices.Repeat([]llm.Image{photo()}, p.references+1)...).Message,
			fmt.Sprint("at most ", p.references))
		holds(t, e.fails(llm.BadImage, llm.Image{MIME: "image/png", Data: photo().Data, Source: "lao.png"}).Message, "lao.png")
		e.fails(llm.BadImage, llm.Image{MIME: "image/png"})
		for _, req := range []llm.ImageRequest{
			{Prompt: " "}, {Prompt: "a", Size: "huge"}, {Prompt: "a", AspectRatio: "0:1"}, {Prompt: "a", AspectRatio: "NaN:1"},
		} {
			_, err := e.model.Draw(t.Context(), req)
			wantKind(t, err, llm.Invalid)
		}
		same(t, len(e.ImageRequests()), 0)
	})
	_, err := gptImage.easel(t).model.Draw(t.Context(), llm.ImageRequest{Prompt: strings.Repeat("日", 32001)})
	same(t, wantKind(t, err, llm.Invalid).Status, 0)
}

func TestAShapeBecomesTheNearestThatTheModelTakes(t *testing.T) {
	for _, test := range []struct {
		painter
		ratio, size, want string
	}{
		{gptImage, "4:5", "", "map[size:1024x1280]"},
		{gptImage, "", "1080x1350", "map[size:1088x1360]"},
		{gptImage, "", "512 × 512", "map[size:816x816]"},
		{gptImage, "16:9", "4k", "map[size:3840x2160]"},
		{gptImage.with("gpt-image-1.5"), "4:5", "", "map[size:1024x1536]"},
		{geminiImage, "", "1080x1350", "map[aspectRatio:4:5]"},
		{geminiImage, "7：1", "2k", "map[aspectRatio:8:1 imageSize:2K]"},
		{geminiImage.with("gemini-3-pro-image"), "8:1", "", "map[aspectRatio:21:9]"},
		{geminiImage.with("gemini-3.1-flash-lite-image"), "", "1K", "map[]"},
		{routerImage, "1.9:1", "2K", "map[aspect_ratio:16:9 resolution:2K]"},
	} {
		reply, got := test.easel(t).draw(llm.ImageRequest{AspectRatio: test.ratio, Size: test.size})
		same(t, fmt.Sprint(got.Settings), test.want)
		same(t, fmt.Sprint(reply.Settings), test.want)
	}
}

func TestAnyShapeIsAccepted(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		e := p.easel(t)
		side := rapid.IntRange(16, 20000)
		rapid.Check(t, func(t *rapid.T) {
			req := llm.ImageRequest{Prompt: "a", Size: fmt.Sprintf("%dx%d", side.Draw(t, "width"), side.Draw(t, "height"))}
			if rapid.Bool().Draw(t, "as a ratio") {
				req.AspectRatio, req.Size = req.Size, rapid.SampledFrom([]string{"", "1K", "2K", "4K"}).Draw(t, "tier")
			}
			e.Forget()
			if _, err := e.model.Draw(context.Background(), req); err != nil || e.Err() != nil {
				t.Fatal(err, e.Err())
			}
		})
	})
}

func TestAPicturesTypeFollowsItsBytes(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		e := p.easel(t, llmtest.Step{Image: photo().Data}, llmtest.Step{Image: []byte("<html>")})
		reply, _ := e.draw(llm.ImageRequest{})
		same(t, reply.Image, photo())
		e.fails(llm.Invalid)
	})
}

func TestARefusalToDrawQuotesItsReason(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		e := p.easel(t, llmtest.Step{Fail: llm.Refused, Text: "no weapons"}, llmtest.Say("I only draw fruit"))
		holds(t, e.fails(llm.Refused).Message, "no weapons")
		holds(t, e.fails(llm.Refused).Message, "I only draw fruit")
		same(t, len(e.ImageRequests()), 2)
	})
}

func TestGeminiBlocksAPictureWithStatus200(t *testing.T) {
	for body, want := range map[string]string{
		`{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`: "PROHIBITED_CONTENT",
		`{"candidates":[{"finishReason":"NO_IMAGE"}]}`:            "NO_IMAGE",
		`{}`: "no picture",
	} {
		holds(t, geminiImage.easel(t, llmtest.Step{Body: body}).fails(llm.Refused).Message, want)
	}
}

func TestGeminiIsAskedInOneTurnAndItsDraftsArePassedOver(t *testing.T) {
	part := func(seed string, draft bool) string {
		return fmt.Sprintf(`{"thought":%t,"inlineData":{"data":%q}}`, draft, encoded(seed))
	}
	for _, list := range [][]string{{part("a", false), part("want", false), part("b", true)}, {part("a", true), part("want", true)}} {
		reply, got := geminiImage.easel(t, llmtest.Step{
			Body: `{"candidates":[{"content":{"parts":[` + strings.Join(list, ",") + `]}}]}`,
		}).draw(llm.ImageRequest{})
		same(t, reply.Image, picture("want"))
		same(t, len(got.Messages), 1)
		holds(t, string(got.Body), `"responseModalities":["TEXT","IMAGE"]`)
	}
}

func TestALinkToThePictureIsFetchedWithoutTheKey(t *testing.T) {
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		holds(t, fmt.Sprint(r.Header), "!"+key)
		_, _ = w.Write(photo().Data)
	}))
	defer files.Close()
	reply, _ := gptImage.easel(t, llmtest.Step{Body: `{"data":[{"url":"` + files.URL + `"}]}`}).draw(llm.ImageRequest{})
	same(t, reply.Image, photo())
}

func TestOpenRouterFallsBackToItsChatRoute(t *testing.T) {
	noRoute := reject(404, "Not found")
	e := routerImage.easel(t, noRoute, llmtest.Step{}, noRoute, reject(404, "No endpoints support the requested output modalities"),
		llmtest.Step{}, noRoute, llmtest.Say("no"))
	_, got := e.draw(llm.ImageRequest{AspectRatio: "4:5", Size: "2K", References: []llm.Image{photo()}})
	same(t, got.References, []llm.Image{photo()})
	holds(t, string(got.Body), `"modalities":["image","text"]`, `"image_config":{"aspect_ratio":"4:5","image_size":"2K"}`)
	_, got = e.draw(llm.ImageRequest{})
	holds(t, string(got.Body), `"modalities":["image"]`)
	holds(t, e.fails(llm.Refused).Message, `"no"`)
}

func TestOnlyADrawingThatCannotHaveBeenBilledIsRetried(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		e := p.easel(t, llmtest.Step{Fail: llm.Transient}, llmtest.Step{Fail: llm.OutOfCredit}, llmtest.Step{Break: true},
			llmtest.Step{Status: 504}, llmtest.Step{Body: `{"cut`})
		e.fails(llm.Transient)
		e.fails(llm.OutOfCredit)
		for range 3 {
			holds(t, e.fails(llm.Invalid).text, "may have been billed")
		}
		same(t, len(e.ImageRequests()), 5)
	})
}

// drawn is a reply that every image adapter can read.
func drawn() string {
	return fmt.Sprintf(`{"data":[{"b64_json":%q}],"candidates":[{"content":{"parts":[{"inlineData":{"data":%[1]q}}]}}]}`, encoded("a"))
}

func TestASlowDrawingIsWaitedFor(t *testing.T) {
	eachPainter(t, func(t *testing.T, p painter) {
		synctest.Test(t, func(t *testing.T) {
			after := func(wait time.Duration) error {
				model := p.build(inMemory(p.config(""),
					func(req *http.Request) io.Reader { return &slow{req.Context(), wait, []string{drawn()}} }))
				_, err := model.Draw(t.Context(), llm.ImageRequest{Prompt: "a melon"})
				return err
			}
			same(t, after(14*time.Minute), nil)
			holds(t, wantKind(t, after(time.Hour), llm.Invalid).text, "sent nothing for 15m", "may have been billed")
		})
	})
}
