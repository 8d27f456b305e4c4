package openai

import (
	"encoding/json"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// NewChat returns a model that speaks Chat Completions.
func NewChat(config llm.Config) llm.Model { return newChat(config, nil) }

func newChat(config llm.Config, handsOver func(error) bool) llm.Model {
	e, s := wire.NewEndpoint(config), serviceOf(config.Provider)
	return wire.NewModel(e, wire.Dialect[chatRequest]{
		API:       "chat",
		Limits:    textLimits(),
		Encode:    func(a *wire.Attempt) chatRequest { return s.encodeChat(a, config) },
		Post:      s.client(e).Streamer("chat/completions"),
		Decode:    func(r *wire.Reply) wire.Decoder { return newChatStream(r, s.thinkTags) },
		HandsOver: handsOver,
	})
}

type chatRequest struct {
	Model               string          `json:"model"`
	Messages            []chatMessage   `json:"messages"`
	Tools               []chatTool      `json:"tools,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       json.RawMessage `json:"stream_options,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	Effort              string          `json:"reasoning_effort,omitempty"`
	Reasoning           reasoning       `json:"reasoning,omitzero"`
	CacheKey            string          `json:"prompt_cache_key,omitempty"`
	CacheControl        json.RawMessage `json:"cache_control,omitempty"`
}

type reasoning struct {
	Effort  string `json:"effort,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type chatMessage struct {
	Role llm.Role `json:"role"`
	// Content is a string or a []chatPart. A union with its own MarshalJSON
	// would have every message's text scanned twice.
	Content          any             `json:"content"`
	ToolCalls        []chatCall      `json:"tool_calls,omitempty"`
	ToolCallID       string          `json:"tool_call_id,omitempty"`
	ReasoningContent *string         `json:"reasoning_content,omitempty"`
	Reasoning        *string         `json:"reasoning,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
}

type chatPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL struct {
		URL *wire.DataURL `json:"url"`
	} `json:"image_url,omitzero"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	// Extra carries a signature through Gemini's OpenAI-style layer.
	Extra json.RawMessage `json:"extra_content,omitempty"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

func functionOf(tool llm.Tool) function { return function{tool.Name, tool.Description, tool.Schema} }

func (s service) encodeChat(a *wire.Attempt, config llm.Config) chatRequest {
	out := chatRequest{Model: config.Model, Stream: true, Messages: chatMessages(a)}
	for _, tool := range a.Tools {
		out.Tools = append(out.Tools, chatTool{"function", functionOf(tool)})
	}
	if a.Try("stream_options", "include_usage") {
		out.StreamOptions = json.RawMessage(`{"include_usage":true}`)
	}
	if limit := a.Cap(0); limit > 0 {
		field := s.capFields[0]
		if !a.Try(field) {
			field = s.capFields[1]
		}
		if field == "max_tokens" {
			out.MaxTokens = limit
		} else {
			out.MaxCompletionTokens = limit
		}
	}
	switch effort := config.Effort; {
	case len(a.Tools) > 0 && !a.Try("function tools with reasoning_effort"):
		out.Effort = "none"
		a.Warning = `can't reason while it has tools over Chat Completions (set the provider's api to "responses")`
	case effort == "":
	case !a.Try("effort", "does not support thinking", "reasoning is mandatory"):
		a.NoEffort(effort)
	case s.nestedEffort:
		out.Reasoning.Effort = effort
	default:
		out.Effort = effort
	}
	if s.cacheKey && a.Try("prompt_cache_key") {
		out.CacheKey = a.Key()
	}
	if s.cacheOptIn != "" && strings.HasPrefix(strings.TrimPrefix(config.Model, "~"), s.cacheOptIn) && a.Try("cache_control") {
		out.CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
	}
	return out
}

func chatMessages(a *wire.Attempt) []chatMessage {
	out := make([]chatMessage, 0, len(a.Messages)+2)
	if a.System != "" {
		out = append(out, chatMessage{Role: "system", Content: a.System})
	}
	for i, m := range a.Messages {
		switch m.Role {
		case llm.RoleUser:
			out = append(out, chatUser(m))
		case llm.RoleAssistant:
			out = append(out, chatAssistant(a, m))
			results := wire.Results(a.Messages[i+1:])
			for _, result := range results {
				out = append(out, chatMessage{Role: llm.RoleTool, Content: result.Text(), ToolCallID: result.ToolCallID})
			}
			// A tool message that holds an image is refused, or the image ignored.
			if images := wire.ResultImages(results); len(images.Images) > 0 {
				out = append(out, chatUser(images))
			}
		}
	}
	return fitMistral(a, out)
}

func chatUser(m llm.Message) chatMessage {
	text := m.Text()
	if len(m.Images) == 0 {
		return chatMessage{Role: llm.RoleUser, Content: text}
	}
	var parts []chatPart
	if strings.TrimSpace(text) != "" {
		parts = append(parts, chatPart{Type: "text", Text: text})
	}
	return chatMessage{Role: llm.RoleUser, Content: append(parts, imageParts(m.Images)...)}
}

func imageParts(images []llm.Image) []chatPart {
	parts := make([]chatPart, len(images))
	for i := range images {
		parts[i].Type, parts[i].ImageURL.URL = "image_url", (*wire.DataURL)(&images[i])
	}
	return parts
}

func chatAssistant(a *wire.Attempt, m llm.Message) chatMessage {
	out := chatMessage{Role: llm.RoleAssistant, Content: m.Content}
	if len(m.ToolCalls) > 0 && !a.Try("must be passed back", "reasoning_content is missing") {
		// DeepSeek and Kimi want the field even on calls that another model made.
		out.ReasoningContent = new("")
	}
	for _, part := range a.Parts(m) {
		switch {
		case part.Kind == wire.Call:
			call := chatCall{ID: part.Call.ID, Type: "function", Extra: part.Data}
			call.Function.Name, call.Function.Arguments = part.Call.Name, string(part.Call.Arguments)
			if call.Extra == nil && out.ToolCalls == nil && !a.Try("missing a thought_signature") {
				call.Extra = json.RawMessage(`{"google":{"thought_signature":"` + wire.SkipSignature + `"}}`)
			}
			out.ToolCalls = append(out.ToolCalls, call)
		case part.Tag == "reasoning_details" && a.Try("reasoning_details"):
			out.ReasoningDetails = part.Data
		case part.Tag == "reasoning_content" && a.Try("reasoning_content"):
			out.ReasoningContent = &part.Thought
		case part.Tag == "reasoning" && a.Try("'reasoning'", `"reasoning"`, ".reasoning"):
			out.Reasoning = &part.Thought
		}
	}
	return out
}
