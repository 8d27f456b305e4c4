package llmtest

import (
	"strings"

	"github.com/rind/rind/llm"
)

// mistral reports whether Mistral's rules hold. OpenRouter meets them on its callers' behalf.
func (r *Request) mistral() bool {
	return r.API == Chat && !r.openRouter && strings.Contains(strings.ToLower(r.Model), "stral")
}

func checkMistral(messages []llm.Message) error {
	for i, m := range messages {
		if i > 0 && m.Role == llm.RoleUser && messages[i-1].Role == llm.RoleTool {
			return refuse("Unexpected role 'user' after role 'tool'")
		}
		for _, call := range m.ToolCalls {
			if len(call.ID) != 9 || strings.ContainsAny(call.ID, "_-") {
				return refuse("Tool call id was %s but must be a-z, A-Z, 0-9, with a length of 9.", call.ID)
			}
		}
	}
	return nil
}
