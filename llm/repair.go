package llm

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const (
	maxCallID   = 40
	maxToolName = 64
	interrupted = "interrupted: this call has no result, and may or may not have run"
)

// Repair returns a transcript that every service accepts, made from any stored
// one. The result starts with a user message; has no empty messages; gives each
// call a portable, unique id, a portable name and an object as arguments; and
// follows each call with exactly one result, in the order of the calls.
// Results without a call are left out, and an image without bytes becomes a note.
//
// Repair doesn't change its argument. Repairing a transcript that has grown by
// whole turns gives an extension of what it gave before, so prompt caches hold.
func Repair(messages []Message) []Message {
	out := make([]Message, 0, len(messages)+1)
	used := make(map[string]bool, len(messages)/2)
	for i, m := range messages {
		if slices.ContainsFunc(m.Images, lacksData) && m.Role == RoleUser {
			m = noteMissingImages(m)
		}
		switch {
		case m.Role == RoleUser && (!blank(m.Content) || !blank(m.Context) || len(m.Images) > 0):
			m.ToolCalls, m.Replay = nil, nil
			out = append(out, m)
		case m.Role == RoleAssistant && (!blank(m.Content) || len(m.ToolCalls) > 0):
			if len(out) == 0 {
				out = append(out, Message{Role: RoleUser, Content: "(The start of this conversation is missing.)"})
			}
			out = appendTurn(out, m, messages[i+1:], used)
		}
	}
	return out
}

// appendTurn appends an assistant message and a result for each of its calls,
// taken from the messages before the next assistant message.
func appendTurn(out []Message, turn Message, rest []Message, used map[string]bool) []Message {
	if end := slices.IndexFunc(rest, func(m Message) bool { return m.Role == RoleAssistant }); end >= 0 {
		rest = rest[:end]
	}
	turn.Images = nil
	at, calls := len(out), turn.ToolCalls
	out = append(out, turn)
	copied := false
	for n, call := range calls {
		result := resultFor(calls, n, rest)
		if repaired, changed := repairCall(call, used); changed {
			if !copied {
				// Replay data names the calls as they were.
				out[at].Replay = nil
				out[at].ToolCalls = slices.Clone(calls)
				copied = true
			}
			out[at].ToolCalls[n], result.ToolCallID = repaired, repaired.ID
		}
		out = append(out, result)
	}
	return out
}

// resultFor finds the result of calls[n]. Calls that share an id take the
// results with that id in turn.
func resultFor(calls []ToolCall, n int, rest []Message) Message {
	id, skip := calls[n].ID, 0
	for _, earlier := range calls[:n] {
		if earlier.ID == id {
			skip++
		}
	}
	for _, m := range rest {
		if m.Role != RoleTool || m.ToolCallID != id {
			continue
		}
		if skip > 0 {
			skip--
			continue
		}
		if slices.ContainsFunc(m.Images, lacksData) {
			m = noteMissingImages(m)
		}
		if blank(m.Content) {
			m.Content = "(no output)"
		}
		if m.IsError {
			m.Images = nil
		}
		m.ToolCalls, m.Replay = nil, nil
		return m
	}
	return Message{Role: RoleTool, ToolCallID: id, Content: interrupted, IsError: true}
}

func lacksData(image Image) bool { return len(image.Data) == 0 }

func noteMissingImages(m Message) Message {
	for _, image := range m.Images {
		if lacksData(image) {
			m.Content += "\n[image not shown: " + image.Source + "]"
		}
	}
	m.Images = slices.DeleteFunc(slices.Clone(m.Images), lacksData)
	return m
}

func repairCall(call ToolCall, used map[string]bool) (ToolCall, bool) {
	id := portable(call.ID, maxCallID)
	for n := len(used); id == "" || used[id]; n++ {
		id = "call_" + strconv.Itoa(n)
	}
	used[id] = true
	name := call.Name
	if name == "" || !letter(rune(name[0])) {
		name = "t" + name
	}
	name = portable(name, maxToolName)
	changed := id != call.ID || name != call.Name
	if !bytes.HasPrefix(bytes.TrimSpace(call.Arguments), []byte("{")) || !json.Valid(call.Arguments) {
		call.Arguments, changed = json.RawMessage("{}"), true
	}
	call.ID, call.Name = id, name
	return call, changed
}

func portable(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if letter(r) || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, text)
	return text[:min(len(text), limit)]
}

func letter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

func blank(text string) bool { return strings.TrimSpace(text) == "" }
