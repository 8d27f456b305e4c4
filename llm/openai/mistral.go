package openai

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/internal/wire"
)

// mistralIDLength is the only length of a call's id that Mistral takes.
const mistralIDLength = 9

// fitMistral follows the rules of Mistral's models, whoever serves them, once a refusal has named one.
func fitMistral(a *wire.Attempt, messages []chatMessage) []chatMessage {
	if !a.Try("with a length of 9", "alphanumeric strings with length 9") {
		for i := range messages {
			m := &messages[i]
			m.ToolCallID = shortID(m.ToolCallID)
			for j := range m.ToolCalls {
				m.ToolCalls[j].ID = shortID(m.ToolCalls[j].ID)
			}
		}
	}
	if !a.Try("role 'user' after role 'tool'", "roles must alternate") {
		return alternate(messages)
	}
	return messages
}

// shortID gives the same id each time, so that prompt caches hold.
func shortID(id string) string {
	if id == "" || len(id) == mistralIDLength && !strings.ContainsAny(id, "_-") {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:])[:mistralIDLength]
}

// alternate puts a word from the assistant before each user message that follows a result or another user message.
func alternate(messages []chatMessage) []chatMessage {
	out := make([]chatMessage, 0, len(messages))
	var before llm.Role
	for _, m := range messages {
		if m.Role == llm.RoleUser && (before == llm.RoleTool || before == llm.RoleUser) {
			out = append(out, chatMessage{Role: llm.RoleAssistant, Content: "Noted."})
		}
		out = append(out, m)
		before = m.Role
	}
	return out
}
