package rind

import "encoding/json"

// The standard event types. Each has a struct of the same name for its data,
// but for [TypeUI] and [TypeUIAction], which belong to package ui, and
// [TypeError], whose data is a [Failure].
const (
	TypeUserText         = "user:text"
	TypeUserCommand      = "user:command"
	TypeTextDelta        = "assistant:text-delta"
	TypeReasoningDelta   = "assistant:reasoning-delta"
	TypeAssistantText    = "assistant:text"
	TypeToolCall         = "tool:call"
	TypeToolOutput       = "tool:output"
	TypeToolResult       = "tool:result"
	TypeApprovalRequest  = "approval:request"
	TypeApprovalResponse = "approval:response"
	TypeUI               = "ui"
	TypeUIAction         = "ui:action"
	TypeRetry            = "retry"
	TypeTodo             = "todo"
	TypeCompaction       = "compaction"
	TypeUsage            = "usage"
	TypeNotice           = "notice"
	TypeError            = "error"
	TypeRunFinished      = "run:finished"
)

// UserText is a message from the user.
type UserText struct {
	Content     string       `json:"content"`
	Attachments []Attachment `json:"attachments,omitempty"`
}

// An Attachment is a file sent with a message, by path or by content.
type Attachment struct {
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
	Data []byte `json:"data,omitempty"`
}

// UserCommand is a slash command. Name has no slash; Args is the rest of the line.
type UserCommand struct {
	Name string `json:"name"`
	Args string `json:"args,omitempty"`
}

// TextDelta is the next piece of a reply. A reply goes out as deltas or as one
// [AssistantText], never both.
type TextDelta struct {
	Delta string `json:"delta"`
}

// ReasoningDelta is the next piece of a model's reasoning.
type ReasoningDelta struct {
	Delta string `json:"delta"`
}

// AssistantText is a whole reply.
type AssistantText struct {
	Content string `json:"content"`
}

// ToolCall announces a call before it is judged or run. An interceptor may
// refuse it or change its arguments.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// ToolResult is the outcome of a call. Content is what the model reads; the
// optional fields are for people.
type ToolResult struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Content string `json:"content"`
	IsError bool   `json:"is_error"`
	// Summary is one readable line.
	Summary string `json:"summary,omitempty"`
	// Diff is the unified diff of a change that the call made.
	Diff string `json:"diff,omitempty"`
	// Images are the paths of images that the call made.
	Images []string `json:"images,omitempty"`
	// Needs is set when the call was refused because no one could be asked,
	// and says what would allow it.
	Needs string `json:"needs,omitempty"`
}

// ApprovalRequest asks for consent to one call. It is sent again, with the
// same ID, by every run that ends with it still unanswered.
type ApprovalRequest struct {
	ID        string `json:"id"`
	CallID    string `json:"call_id,omitempty"`
	Tool      string `json:"tool"`
	Summary   string `json:"summary"`
	Diff      string `json:"diff,omitempty"`
	Command   string `json:"command,omitempty"`
	Dangerous bool   `json:"dangerous"`
	// Reason says why the call needs consent.
	Reason string `json:"reason,omitempty"`
	// Always says what answering [Always] would cover. When it is empty that
	// answer counts as [Yes] and should not be offered.
	Always string `json:"always,omitempty"`
}

// A Decision answers an [ApprovalRequest].
type Decision string

// The decisions.
const (
	Yes    Decision = "yes"
	Always Decision = "always"
	No     Decision = "no"
)

// ApprovalResponse answers the request with the same ID. Note goes to the model.
type ApprovalResponse struct {
	ID       string   `json:"id"`
	Decision Decision `json:"decision"`
	Note     string   `json:"note,omitempty"`
	// Save asks that [Always] outlast the conversation, where the agent has a place to keep it.
	Save bool `json:"save,omitempty"`
}

// Retry says that a request failed and will be sent again after a wait.
// Readers drop the deltas of the reply in progress.
type Retry struct {
	Cause   string `json:"cause"`
	Attempt int    `json:"attempt"`
	WaitMS  int64  `json:"wait_ms"`
}

// Todo is the agent's whole task list.
type Todo struct {
	Items []TodoItem `json:"items"`
}

// A TodoItem is one task. Its Status is "pending", "in_progress" or "completed".
type TodoItem struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

// Compaction says that the oldest messages were replaced by a summary.
type Compaction struct {
	Messages int    `json:"messages"`
	Summary  string `json:"summary"`
}

// Usage is the bill for one request. InputTokens leaves out cached tokens.
type Usage struct {
	Model string `json:"model,omitempty"`
	// Purpose is empty for a step of the conversation, else a word such as
	// "image", "judge" or "summary".
	Purpose          string `json:"purpose,omitempty"`
	InputTokens      int    `json:"input_tokens"`
	CachedTokens     int    `json:"cached_tokens"`
	CacheWriteTokens int    `json:"cache_write_tokens,omitempty"`
	OutputTokens     int    `json:"output_tokens"`
	// Cost is in US dollars, and nil when no price is known.
	Cost *float64 `json:"cost"`
}

// Notice is a message from the program itself: a command's answer or a warning.
type Notice struct {
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
}

// Failure is the data of an error event. It never holds a stack.
type Failure struct {
	Message string `json:"message"`
}

// A Status says how a run ended.
type Status string

// The statuses.
const (
	Completed Status = "completed"
	Suspended Status = "suspended"
	Cancelled Status = "cancelled"
	Failed    Status = "failed"
)

// A StopReason says what ended a run before its answer was whole.
type StopReason string

// The reasons.
const (
	StopStepLimit   StopReason = "step_limit"
	StopOutputLimit StopReason = "output_limit"
	StopRefused     StopReason = "refused"
)

// RunFinished is the last event of every run.
type RunFinished struct {
	Status    Status   `json:"status"`
	Text      string   `json:"text"`
	Session   string   `json:"session,omitempty"`
	Artifacts []string `json:"artifacts,omitempty"`
	// StopReason is empty unless a limit or the service's refusal ended the run.
	StopReason StopReason `json:"stop_reason,omitempty"`
	// Usage sums the run's paid requests, and is nil if there were none. It names
	// no model, and its cost is nil if that of any request is unknown.
	Usage *Usage `json:"usage,omitempty"`
}

// Event wraps the data in an event of its type.
func (d UserText) Event() Event { return Event{Type: TypeUserText, Data: d} }

// Event wraps the data in an event of its type.
func (d UserCommand) Event() Event { return Event{Type: TypeUserCommand, Data: d} }

// Event wraps the data in an event of its type.
func (d TextDelta) Event() Event { return Event{Type: TypeTextDelta, Data: d} }

// Event wraps the data in an event of its type.
func (d ReasoningDelta) Event() Event { return Event{Type: TypeReasoningDelta, Data: d} }

// Event wraps the data in an event of its type.
func (d AssistantText) Event() Event { return Event{Type: TypeAssistantText, Data: d} }

// Event wraps the data in an event of its type.
func (d ToolCall) Event() Event { return Event{Type: TypeToolCall, Data: d} }

// Event wraps the data in an event of its type.
func (d ToolResult) Event() Event { return Event{Type: TypeToolResult, Data: d} }

// Event wraps the data in an event of its type.
func (d ApprovalRequest) Event() Event { return Event{Type: TypeApprovalRequest, Data: d} }

// Event wraps the data in an event of its type.
func (d ApprovalResponse) Event() Event { return Event{Type: TypeApprovalResponse, Data: d} }

// Event wraps the data in an event of its type.
func (d Retry) Event() Event { return Event{Type: TypeRetry, Data: d} }

// Event wraps the data in an event of its type.
func (d Todo) Event() Event { return Event{Type: TypeTodo, Data: d} }

// Event wraps the data in an event of its type.
func (d Compaction) Event() Event { return Event{Type: TypeCompaction, Data: d} }

// Event wraps the data in an event of its type.
func (d Usage) Event() Event { return Event{Type: TypeUsage, Data: d} }

// Event wraps the data in an event of its type.
func (d Notice) Event() Event { return Event{Type: TypeNotice, Data: d} }

// ToolOutput is more of what a running call has written, in whole lines. It is
// for watching: pieces may be left out, and a replay has none.
type ToolOutput struct {
	// ID is the call's.
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Event wraps the data in an event.
func (d ToolOutput) Event() Event { return Event{Type: TypeToolOutput, Data: d} }
