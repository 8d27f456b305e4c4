//go:build sdk

package sdktest

import (
	"encoding/json"
	"net/http"
	"testing"

	"google.golang.org/genai"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/gemini"
)

const geminiModel = "gemini-3-pro"

func (w twin) gemini(t *testing.T) *genai.Models {
	// The SDK's default is v1, which lacks the -latest aliases and some preview models.
	options := genai.HTTPOptions{BaseURL: w.url, APIVersion: "v1beta"}
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: key, Backend: genai.BackendGeminiAPI, HTTPOptions: options})
	check(t, err)
	return client.Models
}

// newGeminiTwin answers in the SDK's types.
func newGeminiTwin(t *testing.T, reason genai.FinishReason, parts ...*genai.Part) twin {
	answer, err := json.Marshal(genai.GenerateContentResponse{
		Candidates: []*genai.Candidate{{FinishReason: reason, Content: genai.NewContentFromParts(parts, genai.RoleModel)}},
		UsageMetadata: &genai.GenerateContentResponseUsageMetadata{
			PromptTokenCount: 100, CachedContentTokenCount: 90, CandidatesTokenCount: 5, ThoughtsTokenCount: 2,
		},
	})
	check(t, err)
	return newTwin(t, func(r *http.Request) string {
		if r.FormValue("alt") == "sse" {
			return "data: " + string(answer) + "\n\n"
		}
		return string(answer)
	})
}

func TestGeminiConversation(t *testing.T) {
	call := &genai.Part{
		FunctionCall:     &genai.FunctionCall{ID: "c", Name: "look", Args: map[string]any{"at": "a"}},
		ThoughtSignature: []byte("signed"),
	}
	w := newGeminiTwin(t, genai.FinishReasonStop, call)
	model, req, image := gemini.New(w.config("gemini", geminiModel)), conversation(), picture("a")
	req.Messages = req.Messages[:1]
	reply, err := model.Generate(t.Context(), req, nil)
	if u := reply.Usage; err != nil || u.Input != 10 || u.CacheRead != 90 || u.Output != 7 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	<-w.requests
	seen := llm.Message{Role: llm.RoleTool, ToolCallID: "c", Content: "seen", Images: []llm.Image{image}}
	req.Messages = append(req.Messages, reply.Message, seen)
	_, err = model.Generate(t.Context(), req, nil)
	check(t, err)

	result := &genai.FunctionResponse{
		ID: "c", Name: "look", Response: map[string]any{"output": "seen"},
		Parts: []*genai.FunctionResponsePart{genai.NewFunctionResponsePartFromBytes(image.Data, image.MIME)},
	}
	contents := []*genai.Content{
		genai.NewContentFromParts([]*genai.Part{
			genai.NewPartFromText("Hello"), genai.NewPartFromBytes(image.Data, image.MIME),
		}, genai.RoleUser),
		genai.NewContentFromParts([]*genai.Part{call}, genai.RoleModel),
		genai.NewContentFromParts([]*genai.Part{{FunctionResponse: result}}, genai.RoleUser),
	}
	look := &genai.FunctionDeclaration{Name: "look", Description: "Look.", ParametersJsonSchema: json.RawMessage(schema)}
	config := &genai.GenerateContentConfig{
		SystemInstruction: genai.NewContentFromText("Be brief.", genai.RoleUser), MaxOutputTokens: 50,
		ThinkingConfig: &genai.ThinkingConfig{IncludeThoughts: true, ThinkingLevel: genai.ThinkingLevelLow},
		Tools:          []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{look}}},
	}
	for _, err := range w.gemini(t).GenerateContentStream(t.Context(), geminiModel, contents, config) {
		check(t, err)
	}
	w.agree(t)
}

func TestGeminiImage(t *testing.T) {
	w := newGeminiTwin(t, genai.FinishReasonStop, genai.NewPartFromBytes(picture("a").Data, "image/png"))
	model := gemini.NewImage(w.config("gemini", geminiModel))
	reply, err := model.Draw(t.Context(), llm.ImageRequest{Prompt: "a melon", AspectRatio: "4:5", Size: "2K", Seed: new(uint64(7))})
	if err != nil || reply.Image.MIME != "image/png" {
		t.Fatalf("got %+v, %v", reply, err)
	}
	_, err = w.gemini(t).GenerateContent(t.Context(), geminiModel, genai.Text("a melon"), &genai.GenerateContentConfig{
		ResponseModalities: []string{string(genai.ModalityText), string(genai.ModalityImage)},
		ImageConfig:        &genai.ImageConfig{AspectRatio: "4:5", ImageSize: "2K"},
		Seed:               new(int32(7)),
	})
	check(t, err)
	w.agree(t)
}

func TestGeminiModels(t *testing.T) {
	w := newTwin(t, always(`{"models":[{"name":"models/b"},{"name":"models/a"}]}`))
	ids, err := gemini.Models(t.Context(), w.config("gemini", ""))
	check(t, err)
	checkIDs(t, ids, "a", "b")
	_, err = w.gemini(t).List(t.Context(), &genai.ListModelsConfig{PageSize: 1000})
	check(t, err)
	w.agree(t)
}

func TestGeminiFinishReasons(t *testing.T) {
	for want, reasons := range map[string][]genai.FinishReason{
		"whole":     {genai.FinishReasonStop},
		"truncated": {genai.FinishReasonMaxTokens, genai.FinishReasonContinuation},
		"broken":    {genai.FinishReasonMalformedFunctionCall, genai.FinishReasonUnexpectedToolCall, genai.FinishReasonTooManyToolCalls},
		"refused":   {genai.FinishReasonSafety, genai.FinishReasonRecitation, genai.FinishReasonProhibitedContent},
		"retry": {
			genai.FinishReasonUnspecified, genai.FinishReasonOther,
			genai.FinishReasonMalformedResponse, genai.FinishReasonMissingThoughtSignature,
		},
	} {
		for _, reason := range reasons {
			w := newGeminiTwin(t, reason, genai.NewPartFromText("Hi"))
			if got := outcome(t, gemini.New(w.config("gemini", geminiModel))); got != want {
				t.Errorf("%s: got %s, want %s", reason, got, want)
			}
		}
	}
}
