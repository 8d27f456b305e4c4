package gemini

import (
	"encoding/json"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

type response struct {
	Error          json.RawMessage
	PromptFeedback struct{ BlockReason, BlockReasonMessage string }
	UsageMetadata  struct {
		PromptTokenCount, CachedContentTokenCount, CandidatesTokenCount, ThoughtsTokenCount int32
	}
	Candidates []candidate
}

type candidate struct {
	Content       content
	FinishReason  string
	FinishMessage string
}

func (r response) candidate() candidate {
	if len(r.Candidates) == 0 {
		return candidate{}
	}
	return r.Candidates[0]
}

func (r response) usage() llm.Usage {
	u := r.UsageMetadata
	return wire.Usage(int(u.PromptTokenCount), int(u.CachedContentTokenCount), 0, int(u.CandidatesTokenCount)+int(u.ThoughtsTokenCount))
}

type stream struct {
	reply *wire.Reply
	// text is the text part that is still open.
	text *wire.Draft
}

func (s *stream) Event(data []byte) error {
	var r response
	if err := wire.Decode(data, &r); err != nil {
		return err
	}
	if wire.Present(r.Error) {
		return wire.StreamError(data)
	}
	// Each chunk has the totals so far.
	if usage := r.usage(); usage.Prompt() > 0 {
		s.reply.Usage = usage
	}
	if block := r.PromptFeedback; block.BlockReason != "" {
		s.reply.Complete = true
		s.reply.Refusal = strings.TrimSpace("the prompt was blocked (" + block.BlockReason + ") " + block.BlockReasonMessage)
	}
	c := r.candidate()
	for _, p := range c.Content.Parts {
		s.part(p)
	}
	switch c.FinishReason {
	case "", "FINISH_REASON_UNSPECIFIED":
		return nil
	case "STOP":
	case "MAX_TOKENS", "CONTINUATION":
		s.reply.Truncated = true
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS":
		s.reply.Broken++
	case "OTHER", "MALFORMED_RESPONSE", "MISSING_THOUGHT_SIGNATURE":
		return wire.StreamError("the reply ended in an error (" + c.FinishReason + ") " + c.FinishMessage)
	default:
		s.reply.Refusal = strings.TrimSpace("the reply was blocked (" + c.FinishReason + ") " + c.FinishMessage)
	}
	s.reply.Complete = true
	return nil
}

// part joins plain text, and keeps each signature on a part of its own.
func (s *stream) part(p part) {
	switch {
	case p.Call != nil:
		call := wire.Part{Kind: wire.Call, Call: llm.ToolCall{ID: p.Call.ID, Name: p.Call.Name}, ID: p.Call.ID, Signature: p.Signature}
		s.text = nil
		s.reply.Write(s.reply.Add(call), string(p.Call.Args))
	case p.Thought:
		s.reply.Show(llm.Delta{Reasoning: p.text()})
		if p.Signature != "" {
			s.text = nil
			s.reply.Add(wire.Part{Kind: wire.Reasoning, Thought: p.text(), Signature: p.Signature})
		}
	case p.Signature != "":
		s.text = nil
		s.reply.Write(s.reply.Add(wire.Part{Kind: wire.Text, Signature: p.Signature}), p.text())
	default:
		if s.text == nil {
			s.text = s.reply.Add(wire.Part{Kind: wire.Text})
		}
		s.reply.Write(s.text, p.text())
	}
}

func (s *stream) End() {}
