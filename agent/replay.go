package agent

import (
	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// Replay returns the events that would draw a stored conversation since it was
// last cleared, with replies whole and unanswered approval requests last. An
// event that an interceptor changed is as the reader got it, and one that it
// dropped is left out.
func Replay(entries []Entry) []rind.Event {
	r := replay{
		conversation: Restore(nil, nil), places: map[string]int{}, amended: map[string]*rind.Event{},
		calls: map[string]llm.ToolCall{}, unanswered: map[string]int{},
	}
	for _, e := range entries {
		r.draw(e)
		r.conversation.apply(e)
	}
	for _, e := range r.conversation.Pending() {
		key := approvalKey(e.Data.(rind.ApprovalRequest).ID)
		r.add(key, e, e.Meta)
		if seen, ok := r.amended[key]; ok {
			r.replace(key, seen)
		}
	}
	var events []rind.Event
	for _, e := range r.events {
		if e != nil {
			events = append(events, *e)
		}
	}
	return events
}

// A replay is the state of [Replay] between entries.
type replay struct {
	conversation *Conversation
	// events holds nil where one was dropped, and metas has the meta of each place.
	events []*rind.Event
	metas  []rind.Meta
	// places finds the newest event with a key.
	places map[string]int
	// amended is for approval requests, which are drawn after all amendments.
	amended map[string]*rind.Event
	calls   map[string]llm.ToolCall
	// unanswered counts a step's calls that lack a result, by id: some servers reuse ids.
	unanswered map[string]int
}

func (r *replay) add(key string, e rind.Event, meta rind.Meta) {
	e.Meta = meta
	r.places[key] = len(r.events)
	r.events = append(r.events, &e)
	r.metas = append(r.metas, meta)
}

func (r *replay) replace(key string, e *rind.Event) {
	place, ok := r.places[key]
	if !ok {
		return
	}
	if e != nil {
		e = &rind.Event{ID: e.ID, Type: e.Type, Data: e.Data, Meta: r.metas[place]}
	}
	r.events[place] = e
}

func (r *replay) draw(e Entry) {
	meta := rind.Meta{Role: "assistant", Agent: e.Agent}
	switch {
	case e.Amendment != nil:
		r.amended[e.Amendment.Of] = e.Amendment.Event
		r.replace(e.Amendment.Of, e.Amendment.Event)
	case e.Event != nil:
		r.add(e.EventKey, *e.Event, meta)
	case e.Reset != nil && e.Reset.Clear:
		r.events, r.metas = nil, nil
		clear(r.places)
	case e.Reset != nil && e.Reset.Summary != "":
		replaced := max(len(r.conversation.history(e.Task).messages)-e.Reset.Keep, 0)
		r.add(compactionKey(e.Task), rind.Compaction{Messages: replaced, Summary: e.Reset.Summary}.Event(), meta)
	case e.Message == nil:
	case e.fromUser():
		meta.Role = "user"
		r.add("", userText(*e.Message).Event(), meta)
	case e.Message.Role == llm.RoleAssistant:
		r.drawReply(e, meta)
	case e.Message.Role == llm.RoleTool:
		r.drawResult(e, meta)
	}
}

func userText(m llm.Message) rind.UserText {
	in := rind.UserText{Content: m.Content}
	for _, image := range m.Images {
		in.Attachments = append(in.Attachments, rind.Attachment{Name: image.Source})
	}
	return in
}

func (r *replay) drawReply(e Entry, meta rind.Meta) {
	delete(r.places, replyKey(e.Task))
	if e.Message.Content != "" {
		r.add(replyKey(e.Task), rind.AssistantText{Content: e.Message.Content}.Event(), meta)
	}
	for _, call := range e.Message.ToolCalls {
		r.calls[call.ID] = call
		r.unanswered[call.ID]++
		r.add(callKey(call.ID), rind.ToolCall(call).Event(), meta)
	}
}

// drawResult takes a second result of one call for an interceptor's version of the first.
func (r *replay) drawResult(e Entry, meta rind.Meta) {
	call := r.calls[e.Message.ToolCallID]
	if call.Name == "" {
		return
	}
	event := resultEvent(call, e.Message.Content, e.Message.IsError, e.Shown).Event()
	if r.unanswered[call.ID] == 0 {
		r.replace(resultKey(call.ID), &event)
		return
	}
	r.unanswered[call.ID]--
	r.add(resultKey(call.ID), event, meta)
}

func resultEvent(call llm.ToolCall, content string, isError bool, shown *Shown) rind.ToolResult {
	result := rind.ToolResult{ID: call.ID, Name: call.Name, Content: content, IsError: isError}
	if shown != nil && shown.Content != nil {
		result.Content = *shown.Content
	}
	if shown != nil {
		result.Summary, result.Diff, result.Images, result.Needs = shown.Summary, shown.Diff, shown.Images, shown.Needs
	}
	return result
}
