package llmtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg" // for the size of a picture
	"net/http"
	"strings"

	"github.com/rind/rind/llm"
)

const anthropicFields = "model system messages tools tool_choice max_tokens stream " +
	"thinking output_config cache_control metadata stop_sequences"

type anthropicBody struct {
	Model    string
	Version  string `json:"anthropic_version"`
	System   blocks
	Messages []struct {
		Role    string
		Content blocks
	}
	Tools []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
	}
	MaxTokens int `json:"max_tokens"`
	Stream    bool
	Thinking  struct {
		Type    string
		Budget  int `json:"budget_tokens"`
		Display string
		Binding json.RawMessage `json:"block_binding"`
	}
	ToolChoice struct{ Type string } `json:"tool_choice"`
}

type anthropicBlock struct {
	Type, Text, ID, Name, Signature string
	Thinking                        *string
	Input                           json.RawMessage
	ToolUseID                       string `json:"tool_use_id"`
	IsError                         bool   `json:"is_error"`
	Content                         blocks
	Source                          struct {
		MediaType string `json:"media_type"`
		Data      []byte
	}
}

func decodeAnthropic(r *Request) error {
	r.API = Anthropic
	if len(r.Body) > 32<<20 {
		return &failure{http.StatusRequestEntityTooLarge, "request_too_large", "Request exceeds the maximum size"}
	}
	known := anthropicFields
	if r.cloud.vertex {
		known = strings.Replace(known, "model", "anthropic_version", 1)
	}
	body, fields, err := decodeBody[anthropicBody](r, known, "%s: Extra inputs are not permitted")
	r.Model = cmp.Or(r.cloud.model, body.Model)
	if err != nil {
		return err
	}
	r.addPrefix("", fields["tools"])
	r.addPrefix("", fields["system"])
	r.bound = sign(r.prefix...)
	r.hideThinking = !olderClaude(r.Model) && body.Thinking.Display != "summarized" && body.Thinking.Type != "between_tools"
	for _, t := range body.Tools {
		r.Tools = append(r.Tools, llm.Tool{Name: t.Name, Description: t.Description, Schema: t.Schema})
	}
	r.System, _, err = decodeAnthropicContent("system", body.System)
	if err != nil {
		return err
	}
	for i, m := range body.Messages {
		if len(m.Content) == 0 {
			return refuse("messages.%d: all messages must have non-empty content", i)
		}
		bound := r.bound
		for j, raw := range m.Content {
			if err := decodeAnthropicBlock(r, fmt.Sprintf("messages.%d.content.%d", i, j), m.Role, raw, bound); err != nil {
				return err
			}
		}
	}
	return cmp.Or(checkAnthropic(r, body), checkAnthropicImages(r.images()), checkTools(r.Tools), checkPairs(r.Messages, 256,
		"`tool_use` ids were found without `tool_result` blocks immediately after: %s",
		"unexpected `tool_use_id` found in `tool_result` blocks: %s"))
}

// olderClaude reports whether a model thinks on a budget. All others do so adaptively.
func olderClaude(model string) bool {
	return hasPrefix(model, "claude-haiku-4", "claude-sonnet-4-5", "claude-opus-4-5")
}

func checkAnthropic(r *Request, body anthropicBody) error {
	limit := 128000
	if olderClaude(r.Model) {
		limit = 64000
	}
	switch {
	case r.cloud.vertex && body.Version == "":
		return refuse("anthropic_version: Field required")
	case !r.cloud.vertex && r.Header.Get("Anthropic-Version") == "":
		return refuse("anthropic-version: header is required")
	case !body.Stream:
		return refuse("llmtest: only streams are served")
	case body.MaxTokens < 1:
		return refuse("max_tokens: Field required")
	case body.MaxTokens > limit:
		return refuse("max_tokens: %d > %d, which is the maximum allowed number of output tokens for %s", body.MaxTokens, limit, r.Model)
	case len(r.Messages) == 0 || r.Messages[0].Role == llm.RoleAssistant:
		return refuse(`messages: first message must use the "user" role`)
	case r.Last().Role == llm.RoleAssistant:
		return refuse("This model does not support assistant message prefill. The conversation must end with a user message.")
	case bytes.Count(r.Body, []byte(`"cache_control":`)) > 4:
		return refuse("A maximum of 4 blocks with cache_control may be provided.")
	case !olderClaude(r.Model) && (body.ToolChoice.Type == "any" || body.ToolChoice.Type == "tool"):
		return refuse(`tool_choice: type "tool" and "any" are not supported for this model.`)
	}
	return checkThinking(r, body)
}

func checkThinking(r *Request, body anthropicBody) error {
	switch thinking, older := body.Thinking, olderClaude(r.Model); {
	case thinking.Binding != nil && !strings.Contains(r.Header.Get("Anthropic-Beta"), "thinking-binding-controls"):
		return refuse("thinking.block_binding: Extra inputs are not permitted")
	case older && thinking.Type == "adaptive":
		return refuse("adaptive thinking is not supported on this model")
	case !older && (thinking.Type == "enabled" || thinking.Type == "disabled"),
		thinking.Type == "between_tools" && !hasPrefix(r.Model, "claude-sonnet-5-5"):
		return refuse(`"thinking.type.%s" is not supported for this model. `+
			`Use "thinking.type.adaptive" and "output_config.effort".`, thinking.Type)
	case thinking.Type != "enabled":
	case thinking.Budget < 1024 || thinking.Budget >= body.MaxTokens:
		return refuse("`thinking.budget_tokens` must be at least 1024, and `max_tokens` must be greater")
	case len(r.turn()) > 0 && r.turn()[0].Replay == nil:
		return refuse("Expected `thinking` or `redacted_thinking`, but found `tool_use`. When `thinking` is enabled, " +
			"a final `assistant` message must start with a thinking block.")
	}
	return nil
}

func checkAnthropicImages(images []llm.Image) error {
	limit := 8000
	if len(images) > 100 {
		return refuse("too many images: at most 100 are allowed")
	} else if len(images) > 20 {
		limit = 2000
	}
	for _, picture := range images {
		if len(picture.Data)/3*4 > 5<<20 {
			return refuse("image exceeds 5 MB maximum")
		}
		if size, _, err := image.DecodeConfig(bytes.NewReader(picture.Data)); err == nil && max(size.Width, size.Height) > limit {
			return refuse("At least one of the image dimensions exceed max allowed size: %d pixels", limit)
		}
	}
	return nil
}

func decodeAnthropicBlock(r *Request, path, role string, raw json.RawMessage, bound string) error {
	block, err := decodeAs[anthropicBlock](raw)
	if err != nil {
		return err
	}
	r.addPrefix(role, raw)
	if block.Type != "thinking" {
		r.bound = sign(r.bound, r.prefix[len(r.prefix)-1])
	}
	switch role + " " + block.Type {
	case "assistant thinking":
		own, conversation, _ := strings.Cut(block.Signature, ".")
		switch {
		case block.Thinking == nil:
			return refuse("%s.thinking.thinking: Field required", path)
		case own != sign(r.Model, *block.Thinking):
			return refuse("%s: Invalid `signature` in `thinking` block", path)
		case r.Last().Role == llm.RoleAssistant:
			return refuse("%s: `thinking` blocks cannot be modified", path)
		case conversation != bound:
			return refuse("%s: Invalid `signature` in `thinking` block. The block is bound to a different conversation.", path)
		}
		r.assistant().Replay = r.replayed(raw)
	case "assistant redacted_thinking":
		r.assistant().Replay = r.replayed(raw)
	case "assistant tool_use":
		m := r.assistant()
		m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: block.ID, Name: block.Name, Arguments: block.Input})
	case "assistant text":
		text, _, err := decodeAnthropicContent(path, blocks{raw})
		r.assistant().Content += text
		return err
	case "user text", "user image":
		text, images, err := decodeAnthropicContent(path, blocks{raw})
		r.addUser(text != "", text, images...)
		return err
	case "user tool_result":
		text, images, err := decodeAnthropicContent(path, block.Content)
		if block.IsError && (text == "" || len(images) > 0) {
			return refuse("%s.tool_result: content must be non-empty and all of type `text` if `is_error` is true", path)
		}
		r.Messages = append(r.Messages, llm.Message{
			Role: llm.RoleTool, ToolCallID: block.ToolUseID, Content: text, Images: images, IsError: block.IsError,
		})
		return err
	default:
		return refuse("%s: a block of type %q is not permitted for role %q", path, block.Type, role)
	}
	return nil
}

func decodeAnthropicContent(path string, content blocks) (text string, images []llm.Image, err error) {
	for _, raw := range content {
		block, err := decodeAs[anthropicBlock](raw)
		switch {
		case err != nil:
			return "", nil, err
		case block.Type == "image":
			images = append(images, llm.Image{MIME: block.Source.MediaType, Data: block.Source.Data})
			if err := checkImage(images[len(images)-1], "png jpeg webp gif"); err != nil {
				return "", nil, err
			}
		case strings.TrimSpace(block.Text) == "":
			return "", nil, refuse("%s: text content blocks must be non-empty and contain non-whitespace text", path)
		}
		text += block.Text
	}
	return text, images, nil
}

func streamAnthropic(out *stream, r *Request, step Step, serial string) {
	u := step.Usage
	out.event("message_start", `"message":{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[],"stop_reason":null,`+
		`"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"output_tokens":1}}`,
		serial, quote(r.Model), u.Input, u.CacheRead, u.CacheWrite)
	out.event("ping", "")
	index := 0
	delta := func(kind, field, value string) {
		out.event("content_block_delta", `"index":%d,"delta":{"type":%q,%q:%s}`, index, kind, field, value)
	}
	block := func(start, kind, field, text string) {
		out.event("content_block_start", `"index":%d,"content_block":%s`, index, start)
		out.each(text, func(piece string) { delta(kind, field, piece) })
		if field == "thinking" {
			delta("signature_delta", "signature", quote(sign(r.Model, text)+"."+r.bound))
		}
		out.event("content_block_stop", `"index":%d`, index)
		index++
	}
	stop := `"end_turn"`
	if step.Fail == llm.Refused {
		stop = `"refusal","stop_details":{"type":"refusal","explanation":` + quote(step.Text) + `}`
		step = Step{}
	}
	if step.Reasoning != "" {
		if r.hideThinking {
			step.Reasoning = ""
		}
		block(`{"type":"thinking","thinking":"","signature":""}`, "thinking_delta", "thinking", step.Reasoning)
	}
	if step.Text != "" {
		block(`{"type":"text","text":""}`, "text_delta", "text", step.Text)
	}
	for _, call := range step.Calls {
		stop = `"tool_use"`
		arguments := string(call.Arguments)
		if arguments == "{}" {
			arguments = ""
		}
		start := fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":{}}`, quote(call.ID), quote(call.Name))
		block(start, "input_json_delta", "partial_json", arguments)
	}
	if step.Truncated {
		stop = `"max_tokens"`
	}
	out.event("message_delta", `"delta":{"stop_reason":%s},"usage":{"output_tokens":%d}`, stop, u.Output)
	out.event("message_stop", "")
}
