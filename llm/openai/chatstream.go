package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

type chatChunk struct {
	Error   json.RawMessage
	Usage   *chatUsage
	Choices []struct {
		// Message is set by servers that answer whole, although a stream was asked for.
		Delta, Message chatDelta
		FinishReason   string `json:"finish_reason"`
		Error          json.RawMessage
		Usage          *chatUsage
	}
}

type chatDelta struct {
	Content          looseText
	Refusal          string
	Reasoning        string
	ReasoningContent string            `json:"reasoning_content"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []callFragment    `json:"tool_calls"`
	Images           []struct {
		ImageURL struct{ URL string } `json:"image_url"`
	}
}

type callFragment struct {
	Index    int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage
	}
	Extra json.RawMessage `json:"extra_content"`
}

// looseText is a string, or the text of an array of parts.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var parts []struct{ Text looseText }
	err := json.Unmarshal(data, &parts)
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(string(part.Text))
	}
	*t = looseText(text.String())
	return err
}

type chatUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	Details    struct {
		Cached     int `json:"cached_tokens"`
		CacheWrite int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	charge
}

// A charge is what OpenRouter adds to the usage of each of its APIs.
type charge struct {
	Cost *float64
	// OwnKey is set if the vendor bills the user directly, and Cost is only a fee.
	OwnKey bool `json:"is_byok"`
	Vendor struct {
		Cost float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

func (c charge) total() *float64 {
	if c.Cost == nil || !c.OwnKey {
		return c.Cost
	}
	return new(*c.Cost + c.Vendor.Cost)
}

func (u *chatUsage) neutral() llm.Usage {
	// Gemini's layer counts thinking in the total alone.
	usage := wire.Usage(u.Prompt, u.Details.Cached, u.Details.CacheWrite, max(u.Completion, u.Total-u.Prompt))
	usage.Cost = u.total()
	return usage
}

type chatStream struct {
	reply *wire.Reply
	// reasoning comes first and text second, whichever began first.
	reasoning, text *wire.Draft
	calls           map[int]*wire.Draft
	last            *wire.Draft
	details         []json.RawMessage
	tags            *thinkTags
}

func newChatStream(r *wire.Reply, tags bool) *chatStream {
	s := &chatStream{reply: r, calls: map[int]*wire.Draft{}}
	s.reasoning, s.text = r.Add(wire.Part{Kind: wire.Reasoning}), r.Add(wire.Part{Kind: wire.Text})
	if tags {
		s.tags = &thinkTags{}
	}
	return s
}

func (s *chatStream) Event(data []byte) error {
	if bytes.HasPrefix(data, []byte("[DONE]")) {
		s.reply.Complete = true
		return io.EOF
	}
	var chunk chatChunk
	if err := wire.Decode(data, &chunk); err != nil {
		return err
	}
	if wire.Present(chunk.Error) {
		return wire.StreamError(data)
	}
	if len(chunk.Choices) > 0 {
		choice := chunk.Choices[0]
		if wire.Present(choice.Error) {
			return wire.StreamError(choice.Error)
		}
		found := s.delta(choice.Delta)
		if !found && s.last == nil && len(s.text.Buffer) == 0 {
			s.delta(choice.Message)
		}
		chunk.Usage = cmp.Or(chunk.Usage, choice.Usage)
		switch choice.FinishReason {
		case "error", "insufficient_system_resource":
			return wire.StreamError("the reply ended in an error")
		case "content_filter":
			s.reply.Refusal = "the reply was stopped by the service's content filter"
		case "length", "model_length": // The second is Mistral's, for a full window.
			s.reply.Truncated = true
		}
		s.reply.Complete = s.reply.Complete || choice.FinishReason != ""
	}
	if chunk.Usage != nil {
		s.reply.Usage = chunk.Usage.neutral()
	}
	return nil
}

// delta adds a piece to the reply, and reports whether it held text or calls.
func (s *chatStream) delta(d chatDelta) bool {
	// Some servers send the same reasoning under both names.
	if d.ReasoningContent != "" {
		s.reasoning.Tag = "reasoning_content"
	} else if d.Reasoning != "" {
		s.reasoning.Tag = "reasoning"
	}
	s.reply.Write(s.reasoning, cmp.Or(d.ReasoningContent, d.Reasoning))
	if d.ReasoningDetails != nil && s.details == nil {
		s.details = []json.RawMessage{}
	}
	s.details = append(s.details, d.ReasoningDetails...)
	text := string(d.Content) + d.Refusal
	if s.tags != nil {
		s.write(s.tags.split(text))
	} else {
		s.reply.Write(s.text, text)
	}
	for _, fragment := range d.ToolCalls {
		s.call(fragment)
	}
	return text != "" || len(d.ToolCalls) > 0
}

func (s *chatStream) write(thought, text string) {
	s.reply.Write(s.reasoning, thought)
	s.reply.Write(s.text, text)
}

// call adds a fragment of a tool call. Servers misuse both index and id, so a name
// starts a call, unless it repeats the name of one whose arguments are still open.
func (s *chatStream) call(f callFragment) {
	arguments := ""
	if json.Unmarshal(f.Function.Arguments, &arguments) != nil {
		arguments = string(f.Function.Arguments)
	}
	draft, known := s.calls[f.Index]
	name := f.Function.Name
	if name == "" {
		draft = cmp.Or(draft, s.last)
	} else if known && (name != draft.Call.Name || !stillOpen(draft, f.ID)) {
		draft = nil
	}
	if draft == nil {
		draft = s.reply.Add(wire.Part{Kind: wire.Call, Call: llm.ToolCall{ID: f.ID, Name: name}})
		s.calls[f.Index], s.last = draft, draft
	}
	if wire.Present(f.Extra) {
		draft.Data = f.Extra
	}
	s.reply.Write(draft, arguments)
}

func stillOpen(call *wire.Draft, id string) bool {
	arguments := bytes.TrimSpace(call.Buffer)
	if len(arguments) == 0 {
		return id == call.Call.ID
	}
	return !bytes.HasSuffix(arguments, []byte("}")) || !json.Valid(wire.EscapeControls(arguments))
}

func (s *chatStream) End() {
	if s.tags != nil {
		s.write(s.tags.flush())
		if len(s.reasoning.Buffer) == 0 {
			s.text.Buffer = afterLoneClosingTag(s.text.Buffer, s.last != nil)
		}
	}
	if s.details != nil {
		s.reasoning.Tag, s.reasoning.Data = "reasoning_details", wire.Marshal(joinDetails(s.details))
	} else if s.reasoning.Tag != "" {
		s.reasoning.Thought = string(s.reasoning.Buffer)
	}
}

// A detail is one entry of reasoning_details, or a streamed piece of one.
type detail struct {
	Type, Format, Signature, Text, Summary string
	Index                                  int
	fields                                 map[string]json.RawMessage
	joined                                 []byte
}

// continues reports whether d is more of the entry before it. Text after a signature starts a new entry.
func (d *detail) continues(before *detail) bool {
	return d.Type == before.Type && d.Index == before.Index && (before.Signature == "" || d.Text == "")
}

// joinDetails turns OpenRouter's streamed reasoning_details into what its
// upstreams take back: pieces joined, nothing twice, no unsigned text where a
// signature is due. Fields that it doesn't know are kept.
func joinDetails(pieces []json.RawMessage) []map[string]json.RawMessage {
	var details []*detail
	for i, piece := range pieces {
		d := &detail{}
		if wire.Decode(piece, d) != nil || json.Unmarshal(piece, &d.fields) != nil || d.fields == nil {
			continue
		}
		streamed := d.Type == "reasoning.text" || d.Type == "reasoning.summary"
		// Unsigned pieces of text may repeat by chance; any other repeat is a duplicate.
		unique := !streamed || d.Signature != ""
		if unique && slices.ContainsFunc(pieces[:i], func(p json.RawMessage) bool { return bytes.Equal(p, piece) }) {
			continue
		}
		if !streamed || len(details) == 0 || !d.continues(details[len(details)-1]) {
			details = append(details, d)
		}
		last := details[len(details)-1]
		last.joined = append(last.joined, d.Text+d.Summary...)
		last.Format = cmp.Or(last.Format, d.Format)
		if d.Signature != "" {
			last.Signature, last.fields["signature"] = d.Signature, d.fields["signature"]
		}
	}
	out := []map[string]json.RawMessage{}
	for _, d := range details {
		field, _ := strings.CutPrefix(d.Type, "reasoning.")
		if field == "text" && d.Signature == "" && (strings.HasPrefix(d.Format, "anthropic") || strings.HasPrefix(d.Format, "google")) {
			continue
		}
		if field == "text" || field == "summary" {
			d.fields[field] = wire.Marshal(string(d.joined))
		}
		out = append(out, d.fields)
	}
	return out
}
