package session

import (
	"context"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/llm"
)

// An Event is a line of events.jsonl, a timeline for people. Nothing is
// resumed from it, so a failure to write it stops nothing.
type Event struct {
	At      time.Time `json:"at"`
	Type    string    `json:"type"`
	Step    int       `json:"step,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	SpaceID string    `json:"space_id,omitempty"`
	Status  string    `json:"status,omitempty"`
	Detail  Detail    `json:"detail,omitzero"`
}

// Detail holds an event's figures.
type Detail struct {
	Messages         int    `json:"messages,omitempty"`
	Tools            int    `json:"tools,omitempty"`
	ToolCalls        int    `json:"tool_calls,omitempty"`
	ToolCallID       string `json:"tool_call_id,omitempty"`
	ContentChars     int    `json:"content_chars,omitempty"`
	PromptTokens     int    `json:"prompt_tokens,omitempty"`
	CompletionTokens int    `json:"completion_tokens,omitempty"`
}

// trace is what the timeline needs to remember between entries.
type trace struct {
	step  int
	calls []llm.ToolCall
}

// Events returns the last events of one session.
func (s Store) Events(id string, limit int) ([]Event, error) {
	meta, err := s.Find(id)
	if err != nil {
		return nil, err
	}
	events, _, err := disk.ReadLines[Event](filepath.Join(s.Dir, meta.ID, eventsFile))
	return events[max(len(events)-limit, 0):], err
}

// Traced returns a model whose requests are written into the session's timeline.
func (s *Session) Traced(model llm.Model) llm.Model { return traced{model, s} }

type traced struct {
	llm.Model
	session *Session
}

func (t traced) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	t.session.traceRequest(req)
	reply, err := t.Model.Generate(ctx, req, onDelta)
	t.session.traceReply(reply, err)
	return reply, err
}

func (s *Session) traceRequest(req llm.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trace.step++
	s.note(Event{Type: "model_request", Status: "before", Detail: Detail{Messages: len(req.Messages), Tools: len(req.Tools)}})
}

func (s *Session) traceReply(reply llm.Reply, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := "stop"
	switch {
	case err != nil:
		status = "error"
	case len(reply.Message.ToolCalls) > 0:
		status = "tool_calls"
	case reply.Truncated:
		status = "length"
	}
	s.note(Event{Type: "model_response", Status: status, Detail: Detail{
		ToolCalls: len(reply.Message.ToolCalls), ContentChars: len(reply.Message.Content),
		PromptTokens: reply.Usage.Prompt(), CompletionTokens: reply.Usage.Output,
	}})
}

func (s *Session) traceEntry(e agent.Entry) {
	m := e.Message
	if m == nil || e.Task != "" {
		return
	}
	switch m.Role {
	case llm.RoleUser:
		if m.Content != "" {
			_ = s.append("prompt_history.jsonl", struct {
				At      time.Time `json:"at"`
				Kind    string    `json:"kind"`
				Content string    `json:"content"`
			}{time.Now().UTC(), "user", m.Content})
		}
	case llm.RoleAssistant:
		s.trace.calls = m.ToolCalls
		for _, call := range m.ToolCalls {
			s.note(callEvent("tool_call", "before", call, 0))
		}
	case llm.RoleTool:
		call, status := llm.ToolCall{ID: m.ToolCallID}, "ok"
		for _, c := range s.trace.calls {
			if c.ID == call.ID {
				call = c
			}
		}
		if m.IsError {
			status = "error"
		}
		s.note(callEvent("tool_result", status, call, len(m.Content)))
	}
}

func callEvent(kind, status string, call llm.ToolCall, chars int) Event {
	var args struct {
		SpaceID string `json:"space_id"`
	}
	_ = json.Unmarshal(call.Arguments, &args) // most calls name no space
	detail := Detail{ToolCallID: call.ID, ContentChars: chars}
	return Event{Type: kind, Tool: call.Name, SpaceID: args.SpaceID, Status: status, Detail: detail}
}

func (s *Session) note(e Event) {
	if s.meta.ID != "" {
		e.At, e.Step = time.Now().UTC(), s.trace.step
		_ = s.append(eventsFile, e)
	}
}
