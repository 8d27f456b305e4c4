package llmtest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

const (
	chatFields = `model messages tools tool_choice parallel_tool_calls stream stream_options max_tokens max_completion_tokens
		temperature top_p stop seed n reasoning_effort response_format prompt_cache_key prompt_cache_options store user metadata`
	openRouterFields = " reasoning cache_control usage provider session_id modalities image_config"
)

type chatBody struct {
	Model    string
	Messages []json.RawMessage
	Tools    []struct {
		Function struct {
			Name, Description string
			Parameters        json.RawMessage
		}
	}
	Stream        bool
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Effort      string `json:"reasoning_effort"`
	CacheKey    string `json:"prompt_cache_key"`
	Modalities  []string
	ImageConfig map[string]string `json:"image_config"`
}

type chatMessage struct {
	Role      string
	Content   blocks
	ToolCalls []struct {
		ID       string
		Function struct{ Name, Arguments string }
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
	ToolCallID       string  `json:"tool_call_id"`
	ReasoningContent *string `json:"reasoning_content"`
	ReasoningDetails []struct {
		Text, Signature string
	} `json:"reasoning_details"`
}

func decodeChat(r *Request) error {
	r.API = Chat
	known := chatFields
	if r.openRouter {
		known += openRouterFields
	}
	body, fields, err := decodeBody[chatBody](r, known, "Unknown parameter: '%s'.")
	r.Model = body.Model
	r.usage = body.StreamOptions.IncludeUsage || r.openRouter
	if err != nil {
		return err
	}
	r.addPrefix("", fields["tools"])
	for _, t := range body.Tools {
		r.Tools = append(r.Tools, llm.Tool{Name: t.Function.Name, Description: t.Function.Description, Schema: t.Function.Parameters})
	}
	for i, raw := range body.Messages {
		r.addPrefix("", raw)
		if err := decodeChatMessage(r, i, raw); err != nil {
			return err
		}
	}
	if slices.Contains(body.Modalities, "image") {
		r.API, r.Prompt, r.References, r.Settings = OpenRouterImage, r.Last().Content, r.images(), body.ImageConfig
		return nil
	}
	switch reasons := hasPrefix(r.Model, "gpt-5", "gpt-6", "o3", "o4"); {
	case !body.Stream:
		return refuse("llmtest: only streams are served")
	case len(r.Messages) == 0:
		return refuse("Invalid 'messages': empty array.")
	case body.Tools != nil && len(body.Tools) == 0 || len(body.Tools) > 128:
		return refuse("Invalid 'tools': expected an array with length 1 to 128.")
	case len(body.CacheKey) > 64:
		return refuse("Invalid 'prompt_cache_key': string too long.")
	case reasons && fields["max_tokens"] != nil:
		return refuse("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
	case reasons && fields["temperature"] != nil:
		return refuse("Unsupported value: 'temperature' supports only the default with this model.")
	case len(r.Tools) > 0 && body.Effort != "none" &&
		(hasPrefix(r.Model, "gpt-5.6", "gpt-6") || body.Effort != "" && hasPrefix(r.Model, "gpt-5.4", "gpt-5.5")):
		return refuse("Function tools with reasoning_effort are not supported for %s in /v1/chat/completions. "+
			"Use /v1/responses or set reasoning_effort to 'none'.", r.Model)
	}
	err = checkTools(r.Tools)
	if err == nil && r.mistral() {
		err = checkMistral(r.Messages)
	}
	if err == nil && r.geminiLayer {
		err = checkSigned(r)
	}
	if err != nil {
		return err
	}
	return checkPairs(r.Messages, 40,
		"An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'. Missing: %s",
		"Invalid parameter: messages with role 'tool' must be a response to a preceding message with 'tool_calls': %s")
}

func decodeChatMessage(r *Request, index int, raw json.RawMessage) error {
	in, err := decodeAs[chatMessage](raw)
	if err != nil {
		return err
	}
	m := llm.Message{Role: llm.Role(in.Role), ToolCallID: in.ToolCallID}
	m.Content, m.Images, err = decodeChatContent(in.Content)
	if err != nil {
		return err
	}
	for _, call := range in.ToolCalls {
		arguments := json.RawMessage(call.Function.Arguments)
		m.ToolCalls = append(m.ToolCalls, llm.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
		if err := takeSignature(r, &m, call.Extra.Google.Signature, call.Function.Name, raw); err != nil {
			return err
		}
	}
	switch {
	case m.Role != llm.RoleUser && len(m.Images) > 0:
		return refuse("Invalid 'messages[%d]'. Image URLs are only allowed for messages with role 'user'.", index)
	case in.Role == "system" && index == 0:
		r.System = m.Content
		return nil
	case in.Role == "system":
		return refuse("System message must be at the beginning.")
	case m.Role != llm.RoleUser && m.Role != llm.RoleAssistant && m.Role != llm.RoleTool:
		return refuse("Invalid value for 'messages[%d].role': %q.", index, in.Role)
	case in.ToolCalls != nil && len(in.ToolCalls) == 0:
		return refuse("Invalid 'messages[%d].tool_calls': empty array.", index)
	case m.Role == llm.RoleAssistant && m.Content == "" && len(m.ToolCalls) == 0:
		return refuse("Invalid 'messages[%d]': an assistant message must have content or tool_calls.", index)
	}
	for i, detail := range in.ReasoningDetails {
		if i > 0 || detail.Signature != sign(r.Model, detail.Text) {
			return refuse("messages.%d.content.%d: Invalid `signature` in `thinking` block", index, i)
		}
	}
	if in.ReasoningContent != nil || len(in.ReasoningDetails) > 0 {
		m.Replay = r.replayed(raw)
	} else if len(m.ToolCalls) > 0 && !r.openRouter && strings.Contains(r.Model, "deepseek") {
		return refuse("The `reasoning_content` in the thinking mode must be passed back to the API.")
	}
	r.Messages = append(r.Messages, m)
	return nil
}

func decodeChatContent(content blocks) (text string, images []llm.Image, err error) {
	for _, raw := range content {
		part, err := decodeAs[struct {
			Type, Text string
			ImageURL   struct{ URL string } `json:"image_url"`
		}](raw)
		switch {
		case err != nil:
			return "", nil, err
		case part.Type == "text":
			text += part.Text
		case part.Type == "image_url":
			image, err := decodeDataURL(part.ImageURL.URL)
			if err != nil {
				return "", nil, err
			}
			images = append(images, image)
		default:
			return "", nil, refuse("Invalid value: '%s'. Supported values are: 'text' and 'image_url'.", part.Type)
		}
	}
	return text, images, nil
}

func streamChat(out *stream, r *Request, step Step, serial string) {
	head := fmt.Sprintf(`"id":"chatcmpl-%s","object":"chat.completion.chunk","created":1,"model":%s`, serial, quote(r.Model))
	delta := func(format string, args ...any) {
		out.data(`{%s,"choices":[{"index":0,"delta":{%s},"finish_reason":null}]}`, head, fmt.Sprintf(format, args...))
	}
	const detail = `"reasoning_details":[{"type":"reasoning.text",%q:%s,"format":"anthropic-claude-v1","index":0}]`
	if r.openRouter {
		out.events = append(out.events, ": OPENROUTER PROCESSING\n\n")
	}
	delta(`"role":"assistant","content":""`)
	out.each(step.Reasoning, func(piece string) {
		if r.openRouter {
			delta(`"reasoning":%s,`+detail, piece, "text", piece)
		} else if !r.geminiLayer {
			delta(`"reasoning_content":%s`, piece)
		}
	})
	out.each(step.Text, func(piece string) { delta(`"content":%s`, piece) })
	if r.openRouter && step.Reasoning != "" {
		delta(detail, "signature", quote(sign(r.Model, step.Reasoning)))
	}
	finish := "stop"
	for i, call := range step.Calls {
		extra := ""
		if !r.geminiLayer {
			finish = "tool_calls"
		} else if i == 0 {
			extra = `,"extra_content":{"google":{"thought_signature":` + quote(sign(r.Model, call.Name)) + `}}`
		}
		delta(`"tool_calls":[{"index":%d,"id":%s,"type":"function","function":{"name":%s,"arguments":""}%s}]`,
			i, quote(call.ID), quote(call.Name), extra)
		out.each(string(call.Arguments), func(piece string) {
			delta(`"tool_calls":[{"index":%d,"function":{"arguments":%s}}]`, i, piece)
		})
	}
	if step.Truncated {
		finish = "length"
	}
	out.data(`{%s,"choices":[{"index":0,"delta":{},"finish_reason":%q}]}`, head, finish)
	if r.usage {
		out.data(`{%s,"choices":[],"usage":%s}`, head, chatUsage(r, *step.Usage))
	}
	out.data("[DONE]")
}

func chatUsage(r *Request, u Usage) string {
	cost := ""
	if u.Cost != nil && r.openRouter {
		cost = fmt.Sprintf(`,"cost":%g`, *u.Cost)
	}
	return fmt.Sprintf(`{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,`+
		`"prompt_tokens_details":{"cached_tokens":%d,"cache_write_tokens":%d},"completion_tokens_details":{"reasoning_tokens":%d}%s}`,
		u.prompt(), u.Output, u.prompt()+u.Output, u.CacheRead, u.CacheWrite, u.Reasoning, cost)
}
