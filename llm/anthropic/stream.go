package anthropic

import (
	"cmp"
	"encoding/json"
	"io"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

type event struct {
	Type    string
	Index   int
	Error   json.RawMessage
	Message struct{ Usage usage }
	Usage   usage
	Block   replyBlock `json:"content_block"`
	Delta   struct {
		Text, Thinking, Signature string
		JSON                      string `json:"partial_json"`
		ending
	}
	// Content and ending are set by servers that answer whole, although a stream was asked for.
	Content []replyBlock
	ending
}

type replyBlock struct {
	Type, Text, Thinking, Signature, Data, ID, Name string
	Input                                           json.RawMessage
}

type ending struct {
	StopReason  string                       `json:"stop_reason"`
	StopDetails struct{ Explanation string } `json:"stop_details"`
}

// usage counts apart from the cache, as [llm.Usage] does.
type usage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Output     int `json:"output_tokens"`
}

type stream struct {
	reply  *wire.Reply
	blocks map[int]*wire.Draft
}

func (s *stream) Event(data []byte) error {
	var e event
	if err := wire.Decode(data, &e); err != nil {
		return err
	}
	if wire.Present(e.Error) {
		return wire.StreamError(data)
	}
	switch e.Type {
	case "message_start":
		s.count(e.Message.Usage)
	case "content_block_start":
		s.start(e.Index, e.Block)
	case "content_block_delta":
		if draft := s.blocks[e.Index]; draft != nil {
			draft.Signature += e.Delta.Signature
			s.reply.Write(draft, e.Delta.Text+e.Delta.Thinking+e.Delta.JSON)
		}
	case "message_delta":
		s.count(e.Usage)
		s.stop(e.Delta.ending)
	case "message":
		for i, block := range e.Content {
			s.start(i, block)
		}
		s.count(e.Usage)
		s.stop(e.ending)
		fallthrough
	case "message_stop":
		s.reply.Complete = true
		return io.EOF
	}
	return nil
}

func (s *stream) stop(e ending) {
	s.reply.Complete = s.reply.Complete || e.StopReason != ""
	switch e.StopReason {
	case "max_tokens", "model_context_window_exceeded", "pause_turn":
		s.reply.Truncated = true
	case "refusal":
		s.reply.Refusal = cmp.Or(e.StopDetails.Explanation, "the model declined to answer")
	}
}

// count takes totals so far, of which proxies leave some out.
func (s *stream) count(u usage) {
	total := &s.reply.Usage
	total.Input, total.Output = cmp.Or(u.Input, total.Input), cmp.Or(u.Output, total.Output)
	total.CacheRead, total.CacheWrite = cmp.Or(u.CacheRead, total.CacheRead), cmp.Or(u.CacheWrite, total.CacheWrite)
}

func (s *stream) start(index int, b replyBlock) {
	var part wire.Part
	first := b.Text + b.Thinking
	switch b.Type {
	case "text":
		part.Kind = wire.Text
	case "thinking":
		part = wire.Part{Kind: wire.Reasoning, Signature: b.Signature}
	case "redacted_thinking":
		part = wire.Part{Kind: wire.Reasoning, Tag: b.Type, Signature: b.Data}
	case "tool_use":
		part = wire.Part{Kind: wire.Call, Call: llm.ToolCall{ID: b.ID, Name: b.Name}}
		if len(b.Input) > len("null") { // Some proxies send it whole.
			first = string(b.Input)
		}
	default:
		return
	}
	s.blocks[index] = s.reply.Add(part)
	s.reply.Write(s.blocks[index], first)
}

// End keeps the text of signed thinking. Unsigned thinking can't be replayed.
func (s *stream) End() {
	for _, draft := range s.reply.Drafts {
		if draft.Kind == wire.Reasoning && draft.Signature != "" {
			draft.Thought = string(draft.Buffer)
		}
	}
}
