package slash

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/llm"
)

const noSession = "No session yet: the first message starts one."

func (c Commands) lastReply() (rind.Event, error) {
	events, err := c.Conversations.Replay(c.Conversation.ID())
	if err != nil {
		return rind.Event{}, err
	}
	for _, e := range slices.Backward(events) {
		if reply, ok := e.Data.(rind.AssistantText); ok && e.Meta.Agent == "" {
			return rind.Event{Type: control.TypeClipboard, Data: control.Clipboard{Text: reply.Content}}, nil
		}
	}
	return rind.Event{}, errors.New("there is no reply to copy yet")
}

func (c Commands) history() (rind.Event, error) {
	var log strings.Builder
	for i, m := range c.Conversation.Messages() {
		fmt.Fprintf(&log, "%d. %s: %s\n", i+1, m.Role, describe(m))
	}
	if log.Len() == 0 {
		return notice("No messages yet."), nil
	}
	return notice("%s", &log), nil
}

func describe(m llm.Message) string {
	parts := []string{cmp.Or(m.Content, m.Context)}
	for _, call := range m.ToolCalls {
		parts = append(parts, call.Name+string(call.Arguments))
	}
	return plaintext.Line(strings.Join(parts, " "), 200)
}

func (c Commands) save(typed string) (rind.Event, error) {
	path := strings.Trim(typed, `"'`)
	if path == "" {
		return rind.Event{}, errors.New("name a file: /save chat.jsonl")
	}
	target, err := c.Policy.ResolveWrite(path)
	if err != nil {
		return rind.Event{}, err
	}
	entries, err := c.Conversation.Entries()
	if err != nil {
		return rind.Event{}, err
	}
	return notice("Saved the conversation to %s", filepath.FromSlash(target.Rel)), session.Export(target.Abs, entries)
}

func (c Commands) sessionFolder() (rind.Event, error) {
	_, dir := c.Conversation.Session().Newest()
	return notice("%s", cmp.Or(dir, noSession)), nil
}

func (c Commands) timeline() (rind.Event, error) {
	id, _ := c.Conversation.Session().Newest()
	if id == "" {
		return notice(noSession), nil
	}
	events, err := c.Conversations.Sessions().Events(id, 20)
	var text strings.Builder
	for _, e := range events {
		fmt.Fprintf(&text, "%s  %-14s  %s\n", e.At.Local().Format("15:04:05"), e.Type, strings.TrimSpace(e.Tool+" "+e.Status))
	}
	return notice("%s", &text), err
}
