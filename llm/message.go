// Package llm is the vendor-neutral side of talking to models: one transcript
// format, small interfaces for text and image models, error kinds and usage.
//
// The packages below it translate to one vendor's API each. This package needs
// only the standard library.
package llm

import "encoding/json"

// A Role says who a message is from.
type Role string

// The roles. The system prompt is not a message: see [Request].
const (
	RoleUser      Role = "user"
	RoleAssistant Role = "assistant"
	RoleTool      Role = "tool"
)

// A Message is one entry of a transcript. Once it has been sent, neither it
// nor anything it points to may change.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content,omitempty"`
	// Context is what the program adds to a user's message: the model reads
	// it, and people aren't shown it. See [Message.Text].
	Context string `json:"context,omitempty"`
	// Images go with a user message or a tool result.
	Images    []Image    `json:"images,omitempty"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	// ToolCallID and IsError belong to a tool result.
	ToolCallID string `json:"tool_call_id,omitempty"`
	IsError    bool   `json:"is_error,omitempty"`
	// Replay belongs to an assistant message.
	Replay *Replay `json:"replay,omitempty"`
}

// Text returns all the text that a model gets for the message.
func (m Message) Text() string {
	if m.Context == "" || m.Content == "" {
		return m.Context + m.Content
	}
	return m.Context + "\n\n" + m.Content
}

// A ToolCall is a model's request to run a tool. Arguments is a JSON object.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Replay is what a service needs to get back with an assistant message:
// reasoning, signatures and their order among the calls. Data is opaque to all
// but the adapter that made it, which uses it only for the same model. Without
// it the message is still valid everywhere.
type Replay struct {
	// Model is the producer's [Model.Name].
	Model string          `json:"model"`
	API   string          `json:"api"`
	Data  json.RawMessage `json:"data"`
}

// An Image is an encoded picture. MIME must match the bytes.
type Image struct {
	MIME string `json:"mime"`
	Data []byte `json:"data,omitempty"`
	// Source names the file it shows. It stands in for the picture where the
	// picture can't be sent.
	Source string `json:"source,omitempty"`
}

// A Tool describes a function that a model may call. Schema is a JSON Schema
// with an object at its root.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
}
