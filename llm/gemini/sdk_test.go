package gemini_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"google.golang.org/genai"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/gemini"
	"github.com/rind/rind/llm/llmtest"
)

// A twin has the adapter and Google's SDK call one server, which answers in the SDK's types.
type twin struct {
	config   llm.Config
	sdk      *genai.Client
	requests chan string
}

func newTwin(t *testing.T, answer genai.GenerateContentResponse) twin {
	requests := make(chan string, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Decoded and encoded again, bodies differ only in meaning.
		var body any
		_ = json.NewDecoder(r.Body).Decode(&body)
		sorted, _ := json.Marshal(body)
		requests <- fmt.Sprintf("%s %s %s\n%s", r.Method, r.URL, r.Header.Get("X-Goog-Api-Key"), sorted)
		text, _ := json.Marshal(answer)
		if r.FormValue("alt") == "sse" {
			w.Header().Set("Content-Type", "text/event-stream")
			text = fmt.Appendf(nil, "data: %s\n\n", text)
		}
		_, _ = w.Write(text)
	}))
	t.Cleanup(server.Close)
	// The SDK's default is v1, which lacks the -latest aliases and some preview models.
	options := genai.HTTPOptions{BaseURL: server.URL, APIVersion: "v1beta"}
	sdk, err := genai.NewClient(t.Context(), &genai.ClientConfig{APIKey: "key", Backend: genai.BackendGeminiAPI, HTTPOptions: options})
	if err != nil {
		t.Fatal(err)
	}
	return twin{llm.Config{Provider: "gemini", Model: "gemini-3-pro", APIKey: "key", BaseURL: server.URL, Effort: "low"}, sdk, requests}
}

func (w twin) agree(t *testing.T) {
	t.Helper()
	if ours, theirs := <-w.requests, <-w.requests; ours != theirs {
		t.Errorf("the adapter sent\n%s\nand the SDK\n%s", ours, theirs)
	}
}

func answer(reason genai.FinishReason, parts ...*genai.Part) genai.GenerateContentResponse {
	return genai.GenerateContentResponse{
		Candidates:    []*genai.Candidate{{FinishReason: reason, Content: genai.NewContentFromParts(parts, genai.RoleModel)}},
		UsageMetadata: &genai.GenerateContentResponseUsageMetadata{PromptTokenCount: 100, CachedContentTokenCount: 90, CandidatesTokenCount: 5, ThoughtsTokenCount: 2},
	}
}

func TestAConversationIsSentAsTheSDKSendsIt(t *testing.T) {
	call := &genai.Part{FunctionCall: &genai.FunctionCall{ID: "c", Name: "look", Args: map[string]any{"at": "a"}}, ThoughtSignature: []byte("signed")}
	w, png, schema := newTwin(t, answer(genai.FinishReasonStop, call)), llmtest.PNG(2, 2, "a"), json.RawMessage(`{"type":"object"}`)
	images := []llm.Image{{MIME: "image/png", Data: png}}
	model, req := gemini.New(w.config), llm.Request{
		System: "Be brief.", MaxTokens: 50, Tools: []llm.Tool{{Name: "look", Description: "Look.", Schema: schema}},
		Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hello", Images: images}},
	}
	reply, err := model.Generate(t.Context(), req, nil)
	if u := reply.Usage; err != nil || u.Input != 10 || u.CacheRead != 90 || u.Output != 7 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	<-w.requests
	req.Messages = append(req.Messages, reply.Message, llm.Message{Role: llm.RoleTool, ToolCallID: "c", Content: "seen", Images: images})
	if _, err := model.Generate(t.Context(), req, nil); err != nil {
		t.Fatal(err)
	}

	result := &genai.FunctionResponse{ID: "c", Name: "look", Response: map[string]any{"output": "seen"}, Parts: []*genai.FunctionResponsePart{genai.NewFunctionResponsePartFromBytes(png, "image/png")}}
	for _, err := range w.sdk.Models.GenerateContentStream(t.Context(), w.config.Model, []*genai.Content{
		genai.NewContentFromParts([]*genai.Part{genai.NewPartFromText("Hello"), genai.NewPartFromBytes(png, "image/png")}, genai.RoleUser),
		genai.NewContentFromParts([]*genai.Part{call}, genai.RoleModel),
		genai.NewContentFromParts([]*genai.Part{{FunctionResponse: result}}, genai.RoleUser),
	}, &genai.GenerateContentConfig{
		SystemInstruction: genai.NewContentFromText("Be brief.", genai.RoleUser), MaxOutputTokens: 50,
		ThinkingConfig: &genai.ThinkingConfig{IncludeThoughts: true, ThinkingLevel: genai.ThinkingLevelLow},
		Tools:          []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{{Name: "look", Description: "Look.", ParametersJsonSchema: schema}}}},
	}) {
		if err != nil {
			t.Fatal(err)
		}
	}
	w.agree(t)
}

func TestAPictureIsAskedForAsTheSDKAsks(t *testing.T) {
	w := newTwin(t, answer(genai.FinishReasonStop, genai.NewPartFromBytes(llmtest.PNG(2, 2, "a"), "image/png")))
	if reply, err := gemini.NewImage(w.config).Draw(t.Context(), llm.ImageRequest{Prompt: "a melon", AspectRatio: "4:5", Size: "2K"}); err != nil || reply.Image.MIME != "image/png" {
		t.Fatalf("got %+v, %v", reply, err)
	}
	if _, err := w.sdk.Models.GenerateContent(t.Context(), w.config.Model, genai.Text("a melon"), &genai.GenerateContentConfig{
		ResponseModalities: []string{string(genai.ModalityText), string(genai.ModalityImage)}, ImageConfig: &genai.ImageConfig{AspectRatio: "4:5", ImageSize: "2K"},
	}); err != nil {
		t.Fatal(err)
	}
	w.agree(t)
}

func TestTheSDKsFinishReasons(t *testing.T) {
	for want, reasons := range map[string][]genai.FinishReason{
		"whole":     {genai.FinishReasonStop},
		"truncated": {genai.FinishReasonMaxTokens, genai.FinishReasonContinuation},
		"broken":    {genai.FinishReasonMalformedFunctionCall, genai.FinishReasonUnexpectedToolCall, genai.FinishReasonTooManyToolCalls},
		"retry":     {genai.FinishReasonUnspecified, genai.FinishReasonOther, genai.FinishReasonMalformedResponse, genai.FinishReasonMissingThoughtSignature},
		"refused":   {genai.FinishReasonSafety, genai.FinishReasonRecitation, genai.FinishReasonProhibitedContent},
	} {
		for _, reason := range reasons {
			model := gemini.New(newTwin(t, answer(reason, genai.NewPartFromText("Hi"))).config)
			got := "whole"
			switch reply, err := model.Generate(t.Context(), llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Content: "Hi"}}}, nil); {
			case err != nil:
				got = string(llm.KindOf(err))
			case reply.Truncated:
				got = "truncated"
			case reply.BrokenCalls > 0:
				got = "broken"
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", reason, got, want)
			}
		}
	}
}
