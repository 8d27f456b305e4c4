package rind

import (
	"encoding/json"
	"fmt"
)

// An Event is one thing that happened in a run.
type Event struct {
	// ID is filled in by the runtime when empty. A reader that meets an ID
	// again replaces the earlier event, which is how a card is updated.
	ID   string `json:"id,omitempty"`
	Type string `json:"type"`
	// Data is any value that encodes as JSON, and must not change once emitted.
	// After decoding, the standard types hold their struct ([UserText],
	// [ToolCall] and so on) and all others a [json.RawMessage].
	// [Decode] reads either form.
	Data any  `json:"data"`
	Meta Meta `json:"meta,omitzero"`
}

// Meta says where an event came from. The runtime fills in empty fields.
type Meta struct {
	RunID    string `json:"runId,omitempty"`
	ThreadID string `json:"threadId,omitempty"`
	// Role is "user" for a run's input and "assistant" for the rest.
	Role string `json:"role,omitempty"`
	// Agent names the worker that emitted the event, if one did.
	Agent string `json:"agent,omitempty"`
}

// Decode returns an event's data as a T, converting through JSON when it has
// another type.
func Decode[T any](e Event) (T, error) {
	value, ok := e.Data.(T)
	if ok || e.Data == nil {
		return value, nil
	}
	raw, err := json.Marshal(e.Data)
	if err == nil {
		err = json.Unmarshal(raw, &value)
	}
	if err != nil {
		return value, fmt.Errorf("data of %s event: %w", e.Type, err)
	}
	return value, nil
}

// UnmarshalJSON decodes an event, giving the standard types their struct.
func (e *Event) UnmarshalJSON(text []byte) error {
	var wire struct {
		ID   string          `json:"id"`
		Type string          `json:"type"`
		Data json.RawMessage `json:"data"`
		Meta Meta            `json:"meta"`
	}
	if err := json.Unmarshal(text, &wire); err != nil {
		return err
	}
	if len(wire.Data) == 0 || string(wire.Data) == "null" {
		wire.Data = json.RawMessage("{}")
	}
	*e = Event{ID: wire.ID, Type: wire.Type, Data: wire.Data, Meta: wire.Meta}
	return e.decodeStandard()
}

func (e *Event) decodeStandard() error {
	switch e.Type {
	case TypeUserText:
		return retype[UserText](e)
	case TypeUserCommand:
		return retype[UserCommand](e)
	case TypeTextDelta:
		return retype[TextDelta](e)
	case TypeReasoningDelta:
		return retype[ReasoningDelta](e)
	case TypeAssistantText:
		return retype[AssistantText](e)
	case TypeToolCall:
		return retype[ToolCall](e)
	case TypeToolOutput:
		return retype[ToolOutput](e)
	case TypeToolResult:
		return retype[ToolResult](e)
	case TypeApprovalRequest:
		return retype[ApprovalRequest](e)
	case TypeApprovalResponse:
		return retype[ApprovalResponse](e)
	case TypeRetry:
		return retype[Retry](e)
	case TypeTodo:
		return retype[Todo](e)
	case TypeCompaction:
		return retype[Compaction](e)
	case TypeUsage:
		return retype[Usage](e)
	case TypeNotice:
		return retype[Notice](e)
	case TypeError:
		return retype[Failure](e)
	case TypeRunFinished:
		return retype[RunFinished](e)
	}
	return nil
}

func retype[T any](e *Event) error {
	value, err := Decode[T](*e)
	e.Data = value
	return err
}
