//go:build sdk

package sdktest

import (
	"bytes"
	"encoding/base64"
	"strings"
	"testing"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/openai"
)

const modelList = `{"data":[{"id":"b"},{"id":"a"}]}`

// openAIOptions are for a single service. Unlike sdk.NewClient, that reads nothing from the environment.
func openAIOptions(baseURL, key string) []option.RequestOption {
	return []option.RequestOption{option.WithBaseURL(baseURL), option.WithAPIKey(key), option.WithMaxRetries(0)}
}

func (w twin) openAI() []option.RequestOption { return openAIOptions(w.url+"/v1", key) }

func dataURL(image llm.Image) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(image.Data)
}

func TestOpenAIChat(t *testing.T) {
	w := newTwin(t, always(`data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n"))
	_, err := openai.NewChat(w.config("openai", "gpt-5")).Generate(t.Context(), conversation(), nil)
	check(t, err)

	call := sdk.AssistantMessage("")
	call.OfAssistant.ToolCalls = []sdk.ChatCompletionMessageToolCallUnionParam{{OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
		ID: "c", Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: "look", Arguments: `{"at":"a"}`},
	}}}
	hello := sdk.UserMessage([]sdk.ChatCompletionContentPartUnionParam{
		sdk.TextContentPart("Hello"),
		sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: dataURL(picture("a"))}),
	})
	look := shared.FunctionDefinitionParam{
		Name: "look", Description: sdk.String("Look."), Parameters: shared.FunctionParameters{"type": "object"},
	}
	service := sdk.NewChatCompletionService(w.openAI()...)
	stream := service.NewStreaming(t.Context(), sdk.ChatCompletionNewParams{
		Model: "gpt-5", MaxCompletionTokens: sdk.Int(50), ReasoningEffort: shared.ReasoningEffortLow, PromptCacheKey: sdk.String("thread"),
		Messages:      []sdk.ChatCompletionMessageParamUnion{sdk.SystemMessage("Be brief."), hello, call, sdk.ToolMessage("seen", "c")},
		Tools:         []sdk.ChatCompletionToolUnionParam{sdk.ChatCompletionFunctionTool(look)},
		StreamOptions: sdk.ChatCompletionStreamOptionsParam{IncludeUsage: sdk.Bool(true)},
	})
	defer stream.Close()
	check(t, stream.Err())
	w.agree(t)
}

func TestOpenAIResponses(t *testing.T) {
	w := newTwin(t, always(`data: {"type":"response.completed"}`+"\n\n"))
	_, err := openai.NewResponses(w.config("openai", "gpt-5")).Generate(t.Context(), conversation(), nil)
	check(t, err)

	image := responses.ResponseInputImageParam{ImageURL: sdk.String(dataURL(picture("a"))), Detail: responses.ResponseInputImageDetailAuto}
	content := responses.ResponseInputMessageContentListParam{
		responses.ResponseInputContentParamOfInputText("Hello"), {OfInputImage: &image},
	}
	result := responses.ResponseInputItemFunctionCallOutputParam{CallID: sdk.String("c")}
	result.Output.OfString = sdk.String("seen")
	look := responses.FunctionToolParam{
		Name: "look", Description: sdk.String("Look."), Parameters: map[string]any{"type": "object"}, Strict: sdk.Bool(false),
	}
	service := responses.NewResponseService(w.openAI()...)
	stream := service.NewStreaming(t.Context(), responses.ResponseNewParams{
		Model: "gpt-5", Instructions: sdk.String("Be brief."), MaxOutputTokens: sdk.Int(50),
		Store: sdk.Bool(false), PromptCacheKey: sdk.String("thread"),
		Include:   []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
		Reasoning: shared.ReasoningParam{Effort: shared.ReasoningEffortLow, Summary: shared.ReasoningSummaryAuto},
		Tools:     []responses.ToolUnionParam{{OfFunction: &look}},
		Input: responses.ResponseNewParamsInputUnion{OfInputItemList: responses.ResponseInputParam{
			{OfInputMessage: &responses.ResponseInputItemMessageParam{Type: "message", Role: "user", Content: content}},
			responses.ResponseInputItemParamOfFunctionCall(`{"at":"a"}`, "c", "look"),
			{OfFunctionCallOutput: &result},
		}},
	})
	defer stream.Close()
	check(t, stream.Err())
	w.agree(t)
}

func TestOpenAIImages(t *testing.T) {
	drawn := `{"data":[{"b64_json":"` + base64.StdEncoding.EncodeToString(picture("drawn").Data) + `"}]}`
	first, second := picture("a"), llm.Image{MIME: "image/jpeg", Data: []byte("\xff\xd8\xff a photograph")}
	const prompt = "a \"melon\"\n甜瓜 <&>"
	for _, size := range []string{"", "1536x1024"} {
		w := newTwin(t, always(drawn))
		model, service := openai.NewImage(w.config("openai", "gpt-image-2")), sdk.NewImageService(w.openAI()...)

		_, err := model.Draw(t.Context(), llm.ImageRequest{Prompt: prompt, Size: size})
		check(t, err)
		_, err = service.Generate(t.Context(), sdk.ImageGenerateParams{
			Model: "gpt-image-2", Prompt: prompt, Size: sdk.ImageGenerateParamsSize(size),
		})
		check(t, err)
		w.agree(t)

		_, err = model.Draw(t.Context(), llm.ImageRequest{Prompt: prompt, Size: size, References: []llm.Image{first, second}})
		check(t, err)
		edit := sdk.ImageEditParams{Model: "gpt-image-2", Prompt: prompt, Size: sdk.ImageEditParamsSize(size)}
		edit.Image.OfFileArray = append(edit.Image.OfFileArray,
			sdk.File(bytes.NewReader(first.Data), "reference-1.png", first.MIME),
			sdk.File(bytes.NewReader(second.Data), "reference-2.jpeg", second.MIME))
		_, err = service.Edit(t.Context(), edit)
		check(t, err)
		w.agree(t)
	}
}

func TestOpenAIModelsAtEachKindOfBaseURL(t *testing.T) {
	for name, test := range map[string]struct{ user, path, key string }{
		"plain":            {"", "/v1", key},
		"gateway":          {"", "/a%2Fb/v2/openai/", key},
		"query":            {"", "/v1?tenant=a", key},
		"without key":      {"", "/v1", ""},
		"password":         {"me:secret@", "/v1", ""},
		"password and key": {"me:secret@", "/v1", key},
	} {
		t.Run(name, func(t *testing.T) {
			w := newTwin(t, always(modelList))
			base := strings.Replace(w.url, "//", "//"+test.user, 1) + test.path
			ids, err := openai.Models(t.Context(), llm.Config{Provider: "openai", APIKey: test.key, BaseURL: base})
			check(t, err)
			checkIDs(t, ids, "a", "b")
			options := openAIOptions(base, test.key)
			if name == "query" {
				options = append(options, option.WithQuery("tenant", "a")) // the SDK drops a base URL's own
			}
			service := sdk.NewModelService(options...)
			_, err = service.List(t.Context())
			check(t, err)
			w.agree(t)
		})
	}
}

// The SDK's client would add an organisation, a project and headers from these.
func TestOpenAIsVariablesAddNothing(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "from-the-environment")
	}
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: from-the-environment")
	w := newTwin(t, always(modelList))
	_, err := openai.Models(t.Context(), w.config("openai", ""))
	check(t, err)
	service := sdk.NewModelService(w.openAI()...)
	_, err = service.List(t.Context())
	check(t, err)
	w.agree(t)
}
