package openai

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// NewResponses returns a model that speaks the Responses API. Nothing is stored
// with the service: reasoning comes back encrypted, and is replayed.
func NewResponses(config llm.Config) llm.Model {
	e := wire.NewEndpoint(config)
	return wire.NewModel(e, wire.Dialect[responsesRequest]{
		API:    "responses",
		Limits: textLimits(),
		Encode: func(a *wire.Attempt) responsesRequest { return encodeResponses(a, config) },
		Post:   serviceOf(config.Provider).client(e).Streamer("responses"),
		Decode: func(r *wire.Reply) wire.Decoder { return &responsesStream{reply: r, calls: map[string]*openCall{}} },
	})
}

type responsesRequest struct {
	Model        string          `json:"model"`
	Instructions string          `json:"instructions,omitempty"`
	Input        []inputItem     `json:"input"`
	Tools        []responsesTool `json:"tools,omitempty"`
	Stream       bool            `json:"stream"`
	Store        bool            `json:"store"`
	Include      []string        `json:"include,omitempty"`
	Reasoning    reasoning       `json:"reasoning,omitzero"`
	MaxTokens    int             `json:"max_output_tokens,omitempty"`
	CacheKey     string          `json:"prompt_cache_key,omitempty"`
}

type responsesTool struct {
	Type string `json:"type"`
	function
	// Strict is on if it is left out, and the model then fills in every optional argument.
	Strict bool `json:"strict"`
}

type inputItem struct {
	Type      string      `json:"type"`
	ID        string      `json:"id,omitempty"`
	Role      llm.Role    `json:"role,omitempty"`
	Status    string      `json:"status,omitempty"`
	Phase     string      `json:"phase,omitempty"`
	Content   []inputPart `json:"content,omitempty"`
	CallID    string      `json:"call_id,omitempty"`
	Name      string      `json:"name,omitempty"`
	Arguments string      `json:"arguments,omitempty"`
	// Output is a string or an []inputPart, as a chatMessage's content is.
	Output    any             `json:"output,omitempty"`
	Summary   json.RawMessage `json:"summary,omitempty"`
	Encrypted string          `json:"encrypted_content,omitempty"`
}

type inputPart struct {
	Type        string          `json:"type"`
	Text        string          `json:"text,omitempty"`
	Annotations json.RawMessage `json:"annotations,omitempty"`
	ImageURL    *wire.DataURL   `json:"image_url,omitempty"`
	Detail      string          `json:"detail,omitempty"`
}

func encodeResponses(a *wire.Attempt, config llm.Config) responsesRequest {
	out := responsesRequest{Model: config.Model, Instructions: a.System, Stream: true}
	for _, tool := range a.Tools {
		out.Tools = append(out.Tools, responsesTool{Type: "function", function: functionOf(tool)})
	}
	for _, m := range a.Messages {
		switch {
		case m.Role == llm.RoleUser:
			out.Input = append(out.Input, inputItem{Type: "message", Role: m.Role, Content: inputParts(m)})
		case m.Role == llm.RoleAssistant:
			out.Input = appendOutput(out.Input, a, m)
		case len(m.Images) > 0:
			out.Input = append(out.Input, inputItem{Type: "function_call_output", CallID: m.ToolCallID, Output: inputParts(m)})
		default:
			out.Input = append(out.Input, inputItem{Type: "function_call_output", CallID: m.ToolCallID, Output: m.Text()})
		}
	}
	if a.Try("encrypted content is not supported", "'include'", "[include]") {
		out.Include = []string{"reasoning.encrypted_content"}
	}
	if config.Effort != "" {
		if a.Try("effort") {
			out.Reasoning.Effort = config.Effort
		} else {
			a.NoEffort(config.Effort)
		}
	}
	// Summaries need a model that reasons, and a verified organisation.
	reasons := out.Reasoning.Effort != "none"
	if reasons && a.Try("reasoning.summary", "reasoning summaries", "'reasoning'", "reasoning.effort", "reasoning_effort") {
		out.Reasoning.Summary = "auto"
	}
	if limit := a.Cap(0); limit > 0 && a.Try("max_output_tokens") {
		out.MaxTokens = max(limit, 16)
	}
	if a.Try("prompt_cache_key") {
		out.CacheKey = a.Key()
	}
	return out
}

func inputParts(m llm.Message) (parts []inputPart) {
	if text := m.Text(); text != "" {
		parts = append(parts, inputPart{Type: "input_text", Text: text})
	}
	for i := range m.Images {
		parts = append(parts, inputPart{Type: "input_image", ImageURL: (*wire.DataURL)(&m.Images[i]), Detail: "auto"})
	}
	return parts
}

// appendOutput keeps item ids only beside the reasoning that they are tied to.
func appendOutput(input []inputItem, a *wire.Attempt, m llm.Message) []inputItem {
	parts := a.Parts(m)
	hasReasoning := slices.ContainsFunc(parts, func(p wire.Part) bool { return p.Kind == wire.Reasoning })
	hasLongID := slices.ContainsFunc(parts, func(p wire.Part) bool { return len(p.ID) > 64 })
	keepIDs := hasReasoning && !hasLongID && a.Try("not persisted", "item with id")
	for _, part := range parts {
		var item inputItem
		switch part.Kind {
		case wire.Reasoning:
			item = inputItem{Type: "reasoning", Summary: part.Data, Encrypted: part.Signature}
		case wire.Call:
			item = inputItem{Type: "function_call", CallID: part.Call.ID, Name: part.Call.Name, Arguments: string(part.Call.Arguments)}
		default:
			item = inputItem{Type: "message", Role: llm.RoleAssistant, Status: "completed", Phase: part.Tag}
			item.Content = []inputPart{{Type: "output_text", Text: part.Text, Annotations: json.RawMessage("[]")}}
		}
		if keepIDs {
			item.ID = part.ID
		}
		input = append(input, item)
	}
	return input
}

type responsesEvent struct {
	Type, Delta, Arguments string
	ItemID                 string `json:"item_id"`
	SummaryIndex           int    `json:"summary_index"`
	Error                  json.RawMessage
	Item                   outputItem
	// Object is set by servers that answer whole, although a stream was asked for.
	Object   string
	Response struct {
		Status     string
		Error      json.RawMessage
		Output     []outputItem
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Input   int `json:"input_tokens"`
			Output  int `json:"output_tokens"`
			Details struct {
				Cached     int `json:"cached_tokens"`
				CacheWrite int `json:"cache_write_tokens"`
			} `json:"input_tokens_details"`
			charge
		}
	}
}

type outputItem struct {
	Type, ID, Phase, Name, Arguments string
	CallID                           string `json:"call_id"`
	Content                          []struct{ Text, Refusal string }
	Summary                          json.RawMessage
	Encrypted                        string `json:"encrypted_content"`
}

type openCall struct {
	name      string
	arguments []byte
}

// A responsesStream shows deltas as they come, and builds the reply from
// finished items, which alone are whole.
type responsesStream struct {
	reply *wire.Reply
	items []outputItem
	calls map[string]*openCall
	shown []byte
}

func (s *responsesStream) Event(data []byte) error {
	var event responsesEvent
	if err := wire.Decode(data, &event); err != nil {
		return err
	}
	if event.Type == "error" || wire.Present(event.Error) {
		return wire.StreamError(data)
	}
	if event.Type == "" && event.Object == "response" {
		if err := wire.Decode(data, &event.Response); err != nil {
			return err
		}
		event.Type = cmp.Or(event.Response.Status, "completed")
	}
	call := cmp.Or(s.calls[event.ItemID], &openCall{})
	switch kind := strings.TrimPrefix(event.Type, "response."); kind {
	case "output_text.delta", "refusal.delta":
		s.shown = append(s.shown, event.Delta...)
		s.reply.Show(llm.Delta{Text: event.Delta})
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		s.reply.Show(llm.Delta{Reasoning: event.Delta})
	case "reasoning_summary_part.added":
		if event.SummaryIndex > 0 {
			s.reply.Show(llm.Delta{Reasoning: "\n\n"})
		}
	case "output_item.added":
		if item := event.Item; item.Type == "function_call" {
			s.calls[cmp.Or(item.ID, item.CallID)] = &openCall{name: item.Name}
			s.reply.Show(llm.Delta{Tool: item.Name})
		}
	case "function_call_arguments.delta":
		call.arguments = append(call.arguments, event.Delta...)
		s.reply.Show(llm.Delta{Tool: call.name, Arguments: event.Delta})
	case "function_call_arguments.done":
		call.arguments = []byte(event.Arguments)
	case "output_item.done":
		s.items = append(s.items, event.Item)
	case "failed":
		return wire.StreamError(event.Response.Error)
	case "completed", "incomplete":
		response, u := event.Response, event.Response.Usage
		if len(response.Output) > len(s.items) {
			s.items = response.Output
		}
		s.reply.Usage = wire.Usage(u.Input, u.Details.Cached, u.Details.CacheWrite, u.Output)
		s.reply.Usage.Cost = u.total()
		s.reply.Complete = true
		s.reply.Truncated = kind == "incomplete"
		if response.Incomplete.Reason == "content_filter" {
			s.reply.Refusal = "the reply was stopped by the service's content filter"
		}
		return io.EOF
	}
	return nil
}

func (s *responsesStream) End() {
	var text []byte
	calls := 0
	for _, item := range s.items {
		draft := &wire.Draft{Part: wire.Part{ID: item.ID}}
		switch {
		case item.Type == "reasoning" && item.Encrypted != "": // Without that, it can't be replayed.
			draft.Kind, draft.Signature, draft.Data = wire.Reasoning, item.Encrypted, json.RawMessage("[]")
			if wire.Present(item.Summary) {
				draft.Data = item.Summary
			}
		case item.Type == "function_call":
			calls++
			draft.Kind, draft.Call, draft.Buffer = wire.Call, llm.ToolCall{ID: item.CallID, Name: item.Name}, []byte(item.Arguments)
			if open := s.calls[item.ID]; open != nil && item.Arguments == "" {
				draft.Buffer = open.arguments
			}
		case item.Type == "message":
			draft.Kind, draft.Tag = wire.Text, item.Phase
			for _, part := range item.Content {
				draft.Buffer = append(draft.Buffer, part.Text+part.Refusal...)
			}
			text = append(text, draft.Buffer...)
		}
		if draft.Kind != "" && (draft.Kind != wire.Text || len(draft.Buffer) > 0) {
			s.reply.Drafts = append(s.reply.Drafts, draft)
		}
	}
	// A call that was begun and never finished stays without a name, and so counts as broken.
	for range len(s.calls) - calls {
		s.reply.Add(wire.Part{Kind: wire.Call})
	}
	if len(s.shown) == 0 {
		s.reply.Show(llm.Delta{Text: string(text)})
	} else if len(text) == 0 {
		s.reply.Add(wire.Part{Kind: wire.Text}).Buffer = s.shown
	}
}
