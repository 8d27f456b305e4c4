package wire

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

// SkipSignature is what Gemini takes in place of a signature, on a call that another model made.
const SkipSignature = "skip_thought_signature_validator"

// A Kind says what a [Part] holds.
type Kind string

// The kinds of part.
const (
	Text      Kind = "text"
	Call      Kind = "call"
	Reasoning Kind = "reasoning"
)

// A Part is one block of an assistant message. A message's [llm.Replay] is its
// parts in order, without the text and calls that the message itself holds.
type Part struct {
	Kind Kind `json:"kind"`
	// Size is how many bytes of the message's text belong to the part.
	Size int          `json:"size,omitempty"`
	Text string       `json:"-"`
	Call llm.ToolCall `json:"-"`

	// The rest means whatever the adapter needs it to.
	ID        string          `json:"id,omitempty"`
	Tag       string          `json:"tag,omitempty"`
	Thought   string          `json:"thought,omitempty"`
	Signature string          `json:"signature,omitempty"`
	Data      json.RawMessage `json:"data,omitempty"`
}

// needsReplay reports whether the part holds anything beyond its text or call.
func (p Part) needsReplay() bool {
	return p.ID != "" || p.Tag != "" || p.Signature != "" || p.Data != nil
}

// A Draft is a part that is still arriving: its text, reasoning or arguments are in Buffer.
type Draft struct {
	Part
	Buffer []byte
}

// A Reply gathers a stream into an [llm.Reply].
type Reply struct {
	Drafts []*Draft
	Usage  llm.Usage
	// Complete is set once the model has finished, though usage may still follow.
	Complete  bool
	Truncated bool
	// Broken counts calls that the service said were malformed.
	Broken int
	// Refusal is why the service withheld the reply.
	Refusal string
	// Show passes a piece on to the caller, unless it is empty.
	Show func(llm.Delta)
	// size counts the bytes of all pieces so far.
	size int
}

// Add starts a part.
func (r *Reply) Add(part Part) *Draft {
	draft := &Draft{Part: part}
	r.Drafts = append(r.Drafts, draft)
	r.Show(llm.Delta{Tool: part.Call.Name})
	return draft
}

// Write extends a part and shows the piece.
func (r *Reply) Write(draft *Draft, piece string) {
	draft.Buffer = append(draft.Buffer, piece...)
	switch {
	case piece == "":
	case draft.Kind == Call:
		r.Show(llm.Delta{Tool: draft.Call.Name, Arguments: piece})
	case draft.Kind == Reasoning:
		r.Show(llm.Delta{Reasoning: piece})
	default:
		r.Show(llm.Delta{Text: piece})
	}
}

// assemble leaves out broken calls, and reasoning that has nothing to send back
// or that nothing follows.
func (r *Reply) assemble(history []llm.Message, model, api string) llm.Reply {
	out := llm.Reply{Usage: r.Usage, Truncated: r.Truncated, BrokenCalls: r.Broken}
	var text strings.Builder
	var parts []Part
	var calls []llm.ToolCall
	cut := r.cutCall()
	for _, draft := range r.Drafts {
		part := draft.Part
		switch part.Kind {
		case Text:
			part.Size, _ = text.Write(draft.Buffer)
		case Call:
			call, err := completeCall(draft, draft == cut)
			if err != nil {
				out.BrokenCalls++
				out.CallFault = err.Error()
				continue
			}
			if !usableID(call.ID, calls, history) {
				call.ID = "call_" + rand.Text()[:16]
			}
			calls = append(calls, call)
		}
		if part.Kind == Call || part.Size > 0 || part.needsReplay() {
			parts = append(parts, part)
		}
	}
	for len(parts) > 0 && parts[len(parts)-1].Kind == Reasoning {
		parts = parts[:len(parts)-1]
	}
	out.Message = llm.Message{Role: llm.RoleAssistant, Content: text.String(), ToolCalls: calls}
	if slices.ContainsFunc(parts, Part.needsReplay) {
		out.Message.Replay = &llm.Replay{Model: model, API: api, Data: Marshal(parts)}
	}
	return out
}

// usableID reports whether [llm.Repair] would leave the id, and so the replay data, alone.
func usableID(id string, calls []llm.ToolCall, history []llm.Message) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return id != "" && len(id) <= 40 && strings.Trim(id, allowed) == "" &&
		!slices.ContainsFunc(calls, func(c llm.ToolCall) bool { return c.ID == id }) &&
		!slices.ContainsFunc(history, func(m llm.Message) bool { return m.ToolCallID == id })
}

// replayParts returns the parts in m.Replay with their text and calls, or nil if they don't fit the message.
func replayParts(m llm.Message) []Part {
	var parts []Part
	if json.Unmarshal(m.Replay.Data, &parts) != nil {
		return nil
	}
	text, calls := m.Content, m.ToolCalls
	for i := range parts {
		switch part := &parts[i]; {
		case part.Kind == Text && part.Size >= 0 && part.Size <= len(text):
			part.Text, text = text[:part.Size], text[part.Size:]
		case part.Kind == Call && len(calls) > 0:
			part.Call, calls = calls[0], calls[1:]
		case part.Kind != Reasoning:
			return nil
		}
	}
	if text != "" || len(calls) > 0 {
		return nil
	}
	return parts
}

func plainParts(m llm.Message) []Part {
	parts := make([]Part, 0, 1+len(m.ToolCalls))
	if m.Content != "" {
		parts = append(parts, Part{Kind: Text, Text: m.Content})
	}
	for _, call := range m.ToolCalls {
		parts = append(parts, Part{Kind: Call, Call: call})
	}
	return parts
}

// Marshal encodes a value that can't fail to encode, leaving <, > and & as they are.
func Marshal(value any) json.RawMessage {
	var out bytes.Buffer
	_ = encode(&out, value)
	return bytes.TrimSpace(out.Bytes())
}

func encode(out *bytes.Buffer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
