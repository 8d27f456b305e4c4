package anthropic

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// defaultMaxTokens is asked for until a model says that its cap is lower.
const defaultMaxTokens = 64000

// A proxy that turns thinking into one of OpenAI's fields refuses it under that field's name.
const proxyChat, proxyResponses = "reasoning_effort", "reasoning.effort"

type request struct {
	Model     string    `json:"model,omitempty"`
	Version   string    `json:"anthropic_version,omitempty"`
	MaxTokens int       `json:"max_tokens"`
	Stream    bool      `json:"stream"`
	Tools     []tool    `json:"tools,omitempty"`
	System    []block   `json:"system,omitempty"`
	Messages  []message `json:"messages"`
	Thinking  thinking  `json:"thinking,omitzero"`
	Output    struct {
		Effort string `json:"effort"`
	} `json:"output_config,omitzero"`
}

type thinking struct {
	Type    string `json:"type"`
	Budget  int    `json:"budget_tokens,omitempty"`
	Display string `json:"display,omitempty"`
}

type tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
}

type message struct {
	Role    llm.Role `json:"role"`
	Content []block  `json:"content"`
}

type block struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Source       *source         `json:"source,omitempty"`
	Thinking     *string         `json:"thinking,omitempty"`
	Signature    string          `json:"signature,omitempty"`
	Data         string          `json:"data,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	IsError      bool            `json:"is_error,omitempty"`
	Content      []block         `json:"content,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func encode(a *wire.Attempt, config llm.Config) request {
	out := request{Model: config.Model, Stream: true, System: appendText(nil, a.System), MaxTokens: a.Cap(defaultMaxTokens)}
	for _, t := range a.Tools {
		out.Tools = append(out.Tools, tool(t))
	}
	for _, m := range a.Messages {
		role := llm.RoleUser
		if m.Role == llm.RoleAssistant {
			role = m.Role
		}
		if n := len(out.Messages); n == 0 || out.Messages[n-1].Role != role {
			out.Messages = append(out.Messages, message{Role: role})
		}
		last := &out.Messages[len(out.Messages)-1]
		switch m.Role {
		case llm.RoleAssistant:
			last.Content = appendParts(last.Content, a.Parts(m))
		case llm.RoleTool:
			result := block{Type: "tool_result", ToolUseID: m.ToolCallID, IsError: m.IsError, Content: appendContent(nil, m)}
			last.Content = append(last.Content, result)
		default:
			last.Content = appendContent(last.Content, m)
		}
	}
	if a.Try("cache_control") {
		out.markCache()
	}
	out.think(a, config.Effort)
	return out
}

// markCache marks the end of the system prompt and of the last two user
// messages. The earlier of those is where the last request ended, which a marker
// at the end alone would not find behind more than 20 blocks.
func (r *request) markCache() {
	mark := func(blocks []block) {
		if len(blocks) > 0 {
			blocks[len(blocks)-1].CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
		}
	}
	mark(r.System)
	for _, m := range slices.Backward(r.Messages[max(0, len(r.Messages)-3):]) {
		if m.Role == llm.RoleUser {
			mark(m.Content)
		}
	}
}

// think asks for adaptive thinking, and of older models for thinking on a budget.
// It asks even with no effort set, since new models think anyway, and unless told
// to display it they show neither that nor what they say between calls.
func (r *request) think(a *wire.Attempt, effort string) {
	if effort == "none" {
		if a.Try("disabled", "thinking", proxyChat, proxyResponses) {
			r.Thinking.Type = "disabled"
		} else if a.Try("between_tools", "thinking", proxyChat, proxyResponses) {
			r.Thinking.Type = "between_tools"
		} else {
			a.NoEffort(effort)
		}
		return
	}
	display := a.Try("display")
	switch {
	case a.Try("adaptive", "thinking", proxyChat, proxyResponses):
		r.Thinking.Type = "adaptive"
		if display {
			r.Thinking.Display = "summarized"
		}
		r.setEffort(a, effort)
	case effort == "":
	case !a.Try("thinking", proxyChat, proxyResponses):
		a.NoEffort(effort)
	case r.MaxTokens >= 2048 && !r.inTurnWithoutThinking():
		r.Thinking = thinking{Type: "enabled", Budget: min(wire.ThinkingBudget(effort), r.MaxTokens/2)}
	}
}

func (r *request) setEffort(a *wire.Attempt, effort string) {
	switch {
	case effort == "":
	case !a.Try("effort", "output_config"):
		a.NoEffort(effort)
	case effort == "minimal":
		r.Output.Effort = "low"
	default:
		r.Output.Effort = effort
	}
}

// inTurnWithoutThinking reports whether the request goes on with a tool loop that
// didn't open with thinking, because another model began it or the thinking was
// dropped. Thinking on a budget can't start before the next turn.
func (r *request) inTurnWithoutThinking() bool {
	opening := ""
	for _, m := range slices.Backward(r.Messages) {
		switch {
		case len(m.Content) == 0:
		case m.Role == llm.RoleAssistant:
			opening = m.Content[0].Type
		case m.Content[0].Type != "tool_result":
			return opening == "text" || opening == "tool_use"
		}
	}
	return false
}

// appendText leaves out blank text: the model may write it, but the API refuses it in a request.
func appendText(blocks []block, text string) []block {
	if strings.TrimSpace(text) == "" {
		return blocks
	}
	return append(blocks, block{Type: "text", Text: text})
}

func appendContent(blocks []block, m llm.Message) []block {
	blocks = appendText(blocks, m.Text())
	for _, image := range m.Images {
		blocks = append(blocks, block{Type: "image", Source: &source{"base64", image.MIME, image.Data}})
	}
	return blocks
}

func appendParts(blocks []block, parts []wire.Part) []block {
	for _, part := range parts {
		switch {
		case part.Kind == wire.Text:
			blocks = appendText(blocks, part.Text)
		case part.Kind == wire.Call:
			blocks = append(blocks, block{Type: "tool_use", ID: part.Call.ID, Name: part.Call.Name, Input: part.Call.Arguments})
		case part.Tag == "redacted_thinking":
			blocks = append(blocks, block{Type: part.Tag, Data: part.Signature})
		default:
			blocks = append(blocks, block{Type: "thinking", Thinking: &part.Thought, Signature: part.Signature})
		}
	}
	return blocks
}
