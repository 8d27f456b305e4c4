package agent

import (
	"cmp"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

const (
	// bytesPerToken errs on the side of more tokens, and suits Chinese too.
	bytesPerToken = 3
	// imageWeight is about what a preview costs, in bytes of text.
	imageWeight = 1200 * bytesPerToken
)

// A history is what one model is sent: the messages, as the resets left them.
type history struct {
	messages []llm.Message
	prefix   string
	// requests is all that the user has said, which summaries must not lose.
	requests []string
	// measured is the provider's count of the last request, and unmeasured the
	// weight of what was added since.
	measured, unmeasured int
	images, imageBytes   int
}

func (h *history) add(m llm.Message) {
	if m.Role == llm.RoleUser && m.Content != "" {
		h.requests = append(h.requests, m.Content)
	}
	if i := h.resultOf(m.ToolCallID); i >= 0 && m.Role == llm.RoleTool {
		h.messages[i] = m // an interceptor changed the result
		return
	}
	h.messages = append(h.messages, m)
	h.count(m)
}

func (h *history) count(m llm.Message) {
	h.unmeasured += weight(m)
	for _, image := range m.Images {
		h.images += min(len(image.Data), 1)
		h.imageBytes += len(image.Data)
	}
}

func (h *history) measure(u rind.Usage) {
	if prompt := u.InputTokens + u.CachedTokens + u.CacheWriteTokens; prompt > 0 {
		h.measured, h.unmeasured = prompt, 0
	}
}

func (h *history) tokens() int { return h.measured + h.unmeasured/bytesPerToken }

// resultOf finds a call's result among those of the last step.
func (h *history) resultOf(callID string) int {
	for i := len(h.messages) - 1; i >= 0 && h.messages[i].Role == llm.RoleTool && callID != ""; i-- {
		if h.messages[i].ToolCallID == callID {
			return i
		}
	}
	return -1
}

// open returns the calls of the last step that have no result.
func (h *history) open() []llm.ToolCall {
	for _, m := range slices.Backward(h.messages) {
		if m.Role != llm.RoleTool {
			return slices.DeleteFunc(slices.Clone(m.ToolCalls), func(c llm.ToolCall) bool { return c.ID == "" || h.resultOf(c.ID) >= 0 })
		}
	}
	return nil
}

func (h *history) reset(r Reset) {
	h.prefix = cmp.Or(r.Prefix, h.prefix)
	if r.Summary != "" {
		tail := h.messages[len(h.messages)-min(max(r.Keep, 0), len(h.messages)):]
		h.messages = append([]llm.Message{{Role: llm.RoleUser, Context: r.Summary}}, tail...)
	}
	if r.Images != nil {
		h.messages = keepImages(h.messages, *r.Images)
	}
	// The old count no longer holds, and would set off a second compaction.
	h.measured, h.unmeasured, h.images, h.imageBytes = 0, 0, 0, 0
	for i := range h.messages {
		h.messages[i].Replay = nil
		h.count(h.messages[i])
	}
}

// keepImages takes the bytes from all but the newest images, in place.
// [llm.Repair] makes notes of those.
func keepImages(messages []llm.Message, keep int) []llm.Message {
	for i := len(messages) - 1; i >= 0; i-- {
		m := &messages[i]
		drop := max(len(m.Images)-max(keep, 0), 0)
		keep -= len(m.Images)
		if drop == 0 {
			continue
		}
		m.Images = slices.Clone(m.Images)
		for j := range drop {
			m.Images[j].Data = nil
		}
	}
	return messages
}

// weight is a message's size in bytes of text.
func weight(m llm.Message) int {
	size := 16 + len(m.Content) + len(m.Context)
	for _, image := range m.Images {
		size += min(len(image.Data), 1) * imageWeight
	}
	for _, call := range m.ToolCalls {
		size += 32 + len(call.Arguments)
	}
	return size
}
