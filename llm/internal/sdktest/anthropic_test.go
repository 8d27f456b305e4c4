//go:build sdk

package sdktest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/rind/rind/llm/anthropic"
)

// anthropic returns the SDK's client. It is told to add X-Api-Key, which the adapter sends for look-alike servers.
func (w twin) anthropic() *sdk.Client {
	return new(sdk.NewClient(
		option.WithoutEnvironmentDefaults(), option.WithoutOpenTelemetry(), option.WithMaxRetries(0),
		option.WithBaseURL(w.url), option.WithAPIKey(key), option.WithHeader("X-Api-Key", key),
	))
}

func messageEndingIn(reason sdk.StopReason) string {
	return fmt.Sprintf("event: message_delta\n"+`data: {"type":"message_delta","delta":{"stop_reason":%q}}`+"\n\n", reason)
}

func TestAnthropicMessages(t *testing.T) {
	w := newTwin(t, always(messageEndingIn(sdk.StopReasonEndTurn)))
	_, err := anthropic.New(w.config("anthropic", "claude")).Generate(t.Context(), conversation(), nil)
	check(t, err)

	cached := sdk.NewCacheControlEphemeralParam()
	image := sdk.NewImageBlockBase64("image/png", base64.StdEncoding.EncodeToString(picture("a").Data))
	image.OfImage.CacheControl = cached
	result := sdk.ToolResultBlockParam{
		ToolUseID: "c", CacheControl: cached,
		Content: []sdk.ToolResultBlockParamContentUnion{{OfText: &sdk.TextBlockParam{Text: "seen"}}},
	}
	look := sdk.ToolParam{Name: "look", Description: sdk.String("Look."), InputSchema: sdk.ToolInputSchemaParam{Type: "object"}}
	stream := w.anthropic().Messages.NewStreaming(t.Context(), sdk.MessageNewParams{
		Model: "claude", MaxTokens: 50,
		System: []sdk.TextBlockParam{{Text: "Be brief.", CacheControl: cached}},
		Tools:  []sdk.ToolUnionParam{{OfTool: &look}},
		Thinking: sdk.ThinkingConfigParamUnion{
			OfAdaptive: &sdk.ThinkingConfigAdaptiveParam{Display: sdk.ThinkingConfigAdaptiveDisplaySummarized},
		},
		OutputConfig: sdk.OutputConfigParam{Effort: sdk.OutputConfigEffortLow},
		Messages: []sdk.MessageParam{
			sdk.NewUserMessage(sdk.NewTextBlock("Hello"), image),
			sdk.NewAssistantMessage(sdk.NewToolUseBlock("c", json.RawMessage(`{"at":"a"}`), "look")),
			sdk.NewUserMessage(sdk.ContentBlockParamUnion{OfToolResult: &result}),
		},
	})
	defer stream.Close()
	check(t, stream.Err())
	w.agree(t)
}

func TestAnthropicModelsWithItsVariablesSet(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"} {
		t.Setenv(name, "from-the-environment")
	}
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: from-the-environment")
	w := newTwin(t, always(modelList))
	ids, err := anthropic.Models(t.Context(), w.config("anthropic", ""))
	check(t, err)
	checkIDs(t, ids, "a", "b")
	_, err = w.anthropic().Models.List(t.Context(), sdk.ModelListParams{Limit: sdk.Int(1000)})
	check(t, err)
	w.agree(t)
}

func TestAnthropicStopReasons(t *testing.T) {
	for want, reasons := range map[string][]sdk.StopReason{
		"whole":     {sdk.StopReasonEndTurn, sdk.StopReasonToolUse, sdk.StopReasonStopSequence},
		"truncated": {sdk.StopReasonMaxTokens, sdk.StopReasonModelContextWindowExceeded, sdk.StopReasonPauseTurn},
		"refused":   {sdk.StopReasonRefusal},
	} {
		for _, reason := range reasons {
			w := newTwin(t, always(messageEndingIn(reason)))
			if got := outcome(t, anthropic.New(w.config("anthropic", "claude"))); got != want {
				t.Errorf("%s: got %s, want %s", reason, got, want)
			}
		}
	}
}
