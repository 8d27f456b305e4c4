package server

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/rind/rind"
)

// An aguiEvent has the fields of every AG-UI event that the server sends.
// Clients reject nulls, so what is unset is left out.
type aguiEvent struct {
	Type            string            `json:"type"`
	ThreadID        string            `json:"threadId,omitempty"`
	RunID           string            `json:"runId,omitempty"`
	MessageID       string            `json:"messageId,omitempty"`
	ParentMessageID string            `json:"parentMessageId,omitempty"`
	Role            string            `json:"role,omitempty"`
	Delta           string            `json:"delta,omitempty"`
	ToolCallID      string            `json:"toolCallId,omitempty"`
	ToolCallName    string            `json:"toolCallName,omitempty"`
	Content         *string           `json:"content,omitempty"`
	Name            string            `json:"name,omitempty"`
	Value           json.RawMessage   `json:"value,omitempty"`
	Message         string            `json:"message,omitempty"`
	Messages        []json.RawMessage `json:"messages,omitzero"`
	Outcome         aguiOutcome       `json:"outcome,omitzero"`
}

type aguiOutcome struct {
	Type       string          `json:"type"`
	Interrupts []aguiInterrupt `json:"interrupts,omitempty"`
}

type aguiInterrupt struct {
	ID             string               `json:"id"`
	Reason         string               `json:"reason"`
	Message        string               `json:"message,omitempty"`
	ToolCallID     string               `json:"toolCallId,omitempty"`
	ResponseSchema json.RawMessage      `json:"responseSchema"`
	Metadata       rind.ApprovalRequest `json:"metadata"`
}

const decisionSchema = `{"type":"object","properties":{"decision":{"enum":["yes","always","no"]},` +
	`"note":{"type":"string"}},"required":["decision"]}`

type aguiMessage struct {
	ID         string     `json:"id"`
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []aguiCall `json:"toolCalls,omitempty"`
	ToolCallID string     `json:"toolCallId,omitempty"`
}

type aguiCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// A translator turns the events of one request into an AG-UI run.
type translator struct {
	thread, run string
	// history and sent are the client's messages before this run and from it.
	// AG-UI can take text back only by restating all the rest.
	history []json.RawMessage
	sent    []aguiMessage
	// text and reasoning are the ids of the messages that are open.
	text, reasoning string
	reply           strings.Builder
	resumed, failed bool
	out             []byte
}

func (t *translator) emit(e aguiEvent) { t.out = dataFrame(t.out, encode(e)) }

func (t *translator) start(out []byte) []byte {
	return dataFrame(out, encode(aguiEvent{Type: "RUN_STARTED", ThreadID: t.thread, RunID: t.run}))
}

func (t *translator) frame(out []byte, _ int, raw json.RawMessage) []byte {
	t.out = out
	var e rind.Event
	if t.failed || json.Unmarshal(raw, &e) != nil {
		return out
	}
	switch {
	case e.Meta.Role == "user":
		t.resumed = t.resumed || e.Type == rind.TypeApprovalResponse
	case e.Meta.Agent != "":
		t.emit(aguiEvent{Type: "CUSTOM", Name: "worker", Value: raw})
	default:
		t.translate(e)
	}
	return t.out
}

func (t *translator) translate(e rind.Event) {
	switch data := e.Data.(type) {
	case rind.TextDelta:
		t.say(data.Delta)
	case rind.AssistantText:
		t.closeMessages()
		t.say(data.Content)
		t.closeMessages()
	case rind.ReasoningDelta:
		t.reason(data.Delta)
	case rind.ToolCall:
		t.call(data)
	case rind.ToolResult:
		t.closeMessages()
		message := aguiMessage{ID: rand.Text(), Role: "tool", Content: data.Content, ToolCallID: data.ID}
		t.sent = append(t.sent, message)
		t.emit(aguiEvent{Type: "TOOL_CALL_RESULT", MessageID: message.ID, ToolCallID: data.ID, Content: &data.Content})
	case rind.Failure:
		t.failed = true
		t.emit(aguiEvent{Type: "RUN_ERROR", Message: cmp.Or(data.Message, "the run failed")})
	case rind.Retry:
		t.retract()
		t.emit(aguiEvent{Type: "CUSTOM", Name: e.Type, Value: encode(data)})
	case rind.RunFinished:
		t.closeMessages()
		t.emit(aguiEvent{Type: "CUSTOM", Name: e.Type, Value: encode(data)})
	case rind.ApprovalRequest: // those still pending at the end become interrupts
	default:
		t.emit(aguiEvent{Type: "CUSTOM", Name: e.Type, Value: encode(data)})
	}
}

func (t *translator) say(delta string) {
	if delta == "" {
		return
	}
	if t.text == "" {
		t.closeMessages()
		t.text = rand.Text()
		t.emit(aguiEvent{Type: "TEXT_MESSAGE_START", MessageID: t.text, Role: "assistant"})
	}
	t.reply.WriteString(delta)
	t.emit(aguiEvent{Type: "TEXT_MESSAGE_CONTENT", MessageID: t.text, Delta: delta})
}

func (t *translator) reason(delta string) {
	if delta == "" {
		return
	}
	if t.reasoning == "" {
		t.reasoning = rand.Text()
		t.emit(aguiEvent{Type: "REASONING_START", MessageID: t.reasoning})
		t.emit(aguiEvent{Type: "REASONING_MESSAGE_START", MessageID: t.reasoning, Role: "reasoning"})
	}
	t.emit(aguiEvent{Type: "REASONING_MESSAGE_CONTENT", MessageID: t.reasoning, Delta: delta})
}

func (t *translator) closeMessages() {
	if t.reasoning != "" {
		t.emit(aguiEvent{Type: "REASONING_MESSAGE_END", MessageID: t.reasoning})
		t.emit(aguiEvent{Type: "REASONING_END", MessageID: t.reasoning})
	}
	if t.text != "" {
		t.emit(aguiEvent{Type: "TEXT_MESSAGE_END", MessageID: t.text})
		t.sent = append(t.sent, aguiMessage{ID: t.text, Role: "assistant", Content: t.reply.String()})
	}
	t.text, t.reasoning = "", ""
	t.reply.Reset()
}

// retract takes back the reply in progress.
func (t *translator) retract() {
	kept := len(t.sent)
	t.closeMessages()
	if len(t.sent) == kept {
		return
	}
	t.sent = t.sent[:kept]
	messages := append([]json.RawMessage{}, t.history...)
	for _, message := range t.sent {
		messages = append(messages, encode(message))
	}
	t.emit(aguiEvent{Type: "MESSAGES_SNAPSHOT", Messages: messages})
}

func (t *translator) call(data rind.ToolCall) {
	t.closeMessages()
	if t.resumed && t.awaits(data.ID) {
		return
	}
	if len(t.sent) == 0 || t.sent[len(t.sent)-1].Role != "assistant" {
		t.sent = append(t.sent, aguiMessage{ID: rand.Text(), Role: "assistant"})
	}
	parent, call := &t.sent[len(t.sent)-1], aguiCall{ID: data.ID, Type: "function"}
	call.Function.Name = data.Name
	call.Function.Arguments = string(data.Arguments)
	parent.ToolCalls = append(parent.ToolCalls, call)
	t.emit(aguiEvent{Type: "TOOL_CALL_START", ToolCallID: data.ID, ToolCallName: data.Name, ParentMessageID: parent.ID})
	t.emit(aguiEvent{Type: "TOOL_CALL_ARGS", ToolCallID: data.ID, Delta: cmp.Or(call.Function.Arguments, "{}")})
	t.emit(aguiEvent{Type: "TOOL_CALL_END", ToolCallID: data.ID})
}

// awaits reports whether the client has been told of a call and not yet of its result.
func (t *translator) awaits(id string) (open bool) {
	messages := make([]aguiMessage, len(t.history))
	for i, raw := range t.history {
		_ = json.Unmarshal(raw, &messages[i]) // content that isn't text doesn't matter here
	}
	for _, message := range append(messages, t.sent...) {
		called := slices.ContainsFunc(message.ToolCalls, func(c aguiCall) bool { return c.ID == id })
		open = (open || called) && message.ToolCallID != id
	}
	return open
}

func (t *translator) finish(out []byte, thread Thread) []byte {
	if t.failed {
		return out
	}
	e := aguiEvent{Type: "RUN_FINISHED", ThreadID: t.thread, RunID: t.run}
	if thread.Status == rind.Cancelled {
		e.Outcome.Type = "cancelled"
		return dataFrame(out, encode(e))
	}
	for _, request := range thread.Pending {
		interrupt := aguiInterrupt{
			ID:             request.ID,
			Reason:         "approval",
			Message:        request.Summary,
			ResponseSchema: json.RawMessage(decisionSchema),
			Metadata:       request,
		}
		if t.awaits(request.CallID) {
			interrupt.ToolCallID = request.CallID
		}
		e.Outcome = aguiOutcome{Type: "interrupt", Interrupts: append(e.Outcome.Interrupts, interrupt)}
	}
	return dataFrame(out, encode(e))
}
