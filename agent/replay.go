package agent

import (
	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// Replay returns the events that would draw a stored conversation since it was
// last cleared, with replies whole and unanswered approval requests last.
func Replay(entries []Entry) []rind.Event {
	var events []rind.Event
	c := Restore(nil, nil)
	calls := map[string]llm.ToolCall{}
	for _, e := range entries {
		add := func(event rind.Event, role string) {
			event.Meta = rind.Meta{Role: role, Agent: e.Agent}
			events = append(events, event)
		}
		switch m := e.Message; {
		case e.Event != nil:
			add(*e.Event, "assistant")
		case e.Reset != nil && e.Reset.Clear:
			events = nil
		case e.Reset != nil && e.Reset.Summary != "":
			add(rind.Compaction{Messages: max(len(c.history(e.Task).messages)-e.Reset.Keep, 0), Summary: e.Reset.Summary}.Event(), "assistant")
		case m == nil:
		case m.Role == llm.RoleUser && m.Content != "" && e.Task == "":
			in := rind.UserText{Content: m.Content}
			for _, image := range m.Images {
				in.Attachments = append(in.Attachments, rind.Attachment{Name: image.Source})
			}
			add(in.Event(), "user")
		case m.Role == llm.RoleAssistant:
			if m.Content != "" {
				add(rind.AssistantText{Content: m.Content}.Event(), "assistant")
			}
			for _, call := range m.ToolCalls {
				calls[call.ID] = call
				add(rind.ToolCall(call).Event(), "assistant")
			}
		case m.Role == llm.RoleTool && calls[m.ToolCallID].Name != "":
			add(resultEvent(calls[m.ToolCallID], m.Content, m.IsError, e.Shown).Event(), "assistant")
		}
		c.apply(e)
	}
	return append(events, c.Pending()...)
}

func resultEvent(call llm.ToolCall, content string, isError bool, shown *Shown) rind.ToolResult {
	result := rind.ToolResult{ID: call.ID, Name: call.Name, Content: content, IsError: isError}
	if shown != nil {
		result.Summary, result.Diff, result.Images, result.Needs = shown.Summary, shown.Diff, shown.Images, shown.Needs
	}
	return result
}
