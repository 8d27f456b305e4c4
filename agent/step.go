package agent

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

const (
	// maxImages and maxImageBytes keep a request within every provider's limits.
	maxImages     = 20
	maxImageBytes = 10 << 20
	// likelyOutput is the reply's size, in tokens, that a budget allows for.
	likelyOutput = 1000
)

// step gets the model's next reply and stores it. A request that is too large
// or holds a bad image is mended and sent again.
func (t *turn) step() (llm.Reply, error) {
	tools, err := t.fixPrefix()
	if err == nil {
		err = t.makeRoom()
	}
	if err != nil {
		return llm.Reply{}, err
	}
	for compactions := 0; ; {
		stream := &replyStream{turn: t}
		reply, err := t.request(tools, stream)
		switch kind := llm.KindOf(err); {
		case err == nil:
			return reply, t.accept(reply, stream)
		case kind == llm.BadImage && view(t.conversation, t.task, func(h *history) bool { return h.images > 0 }):
			err = t.dropImages(err)
		case kind == llm.ContextFull && compactions < 2:
			// The second time, nothing but the summary stays.
			compactions++
			if failed := t.compact(t.tailBytes() * (2 - compactions)); !errors.Is(failed, errTooShort) {
				err = failed
			}
		}
		if err != nil {
			_ = t.keepPartial(stream, err) // the first failure is the one to report
			return reply, err
		}
	}
}

// fixPrefix records a reset if the model, system prompt or tools are not the
// ones that the history was made with.
func (t *turn) fixPrefix() ([]llm.Tool, error) {
	tools := make([]llm.Tool, len(t.tools))
	hash := sha256.New()
	fmt.Fprintf(hash, "%s\x00%s", t.model.Name(), t.system)
	for i, tool := range t.tools {
		tools[i] = tool.Tool
		fmt.Fprintf(hash, "\x00%s\x00%s\x00%s", tool.Name, tool.Description, []byte(tool.Schema))
	}
	prefix := hex.EncodeToString(hash.Sum(nil)[:12])
	if view(t.conversation, t.task, func(h *history) bool { return h.prefix == prefix }) {
		return tools, nil
	}
	return tools, t.record(Entry{Reset: &Reset{Prefix: prefix, System: t.system}})
}

// makeRoom drops old images and compacts before a limit is reached.
func (t *turn) makeRoom() error {
	tooManyImages := func(h *history) bool { return h.images > maxImages || h.imageBytes > maxImageBytes }
	for keep := maxImages / 2; view(t.conversation, t.task, tooManyImages); keep /= 2 {
		if err := t.record(Entry{Reset: &Reset{Images: &keep}}); err != nil {
			return err
		}
	}
	window := t.Facts(t.model.Name()).Window
	if window == 0 || t.noCompaction || t.promptTokens() < window*8/10 {
		return nil
	}
	// If the history is short, the system prompt and tools fill the window, and a summary would not help.
	if view(t.conversation, t.task, func(h *history) int { return totalWeight(h.messages) }) < 2*t.tailBytes() {
		return nil
	}
	err := t.compact(t.tailBytes())
	if err == nil || errors.Is(err, errTooShort) {
		return nil
	}
	if t.run.Context().Err() != nil || errors.Is(err, ErrOverBudget) {
		return err
	}
	t.noCompaction = true
	t.warn(err.Error())
	return nil
}

func (t *turn) promptTokens() int {
	return view(t.conversation, t.task, func(h *history) int {
		if h.measured > 0 {
			return h.tokens()
		}
		fixed := len(t.system)
		for _, tool := range t.tools {
			fixed += len(tool.Description) + len(tool.Schema)
		}
		return h.tokens() + fixed/bytesPerToken
	})
}

func (t *turn) request(tools []llm.Tool, stream *replyStream) (llm.Reply, error) {
	ctx, facts := t.run.Context(), t.Facts(t.model.Name())
	req := llm.Request{System: t.system, Tools: tools}
	req.Messages = view(t.conversation, t.task, func(h *history) []llm.Message {
		req.CacheKey = h.prefix
		if facts.TextOnly {
			return llm.Repair(keepImages(slices.Clone(h.messages), 0))
		}
		return llm.Repair(h.messages)
	})
	var reply llm.Reply
	generate := func() (usage llm.Usage, err error) {
		reply, err = t.model.Generate(ctx, req, stream.add)
		return reply.Usage, err
	}
	_, err := t.pay(ctx, t.charge("", t.promptTokens()), generate, stream.restart)
	if err == nil {
		stream.finish(reply.Message.Content)
	}
	return reply, err
}

// charge describes a request of so many tokens, none of them taken to be cached.
func (t *turn) charge(purpose string, tokens int) Charge {
	charge := Charge{Model: t.model.Name(), Purpose: purpose, Price: t.Facts(t.model.Name()).Price}
	if cost := charge.Price.Cost(llm.Usage{Input: tokens, Output: likelyOutput}); cost != nil {
		charge.Estimate = *cost
	}
	return charge
}

// accept stores a reply, unless it is empty, which no provider would take back.
func (t *turn) accept(reply llm.Reply, stream *replyStream) error {
	if reply.Warning != "" {
		t.warn(reply.Warning)
	}
	m := reply.Message
	m.Role, m.ToolCalls = llm.RoleAssistant, slices.Clone(m.ToolCalls)
	blank := strings.TrimSpace(m.Content) == ""
	if blank && len(m.ToolCalls) == 0 {
		return nil
	}
	if !blank {
		t.said = m.Content
	}
	for i, call := range m.ToolCalls {
		// Approvals and workers are found by call id, and some servers reuse ids.
		if call.ID == "" || !t.conversation.reserve(call.ID) {
			m.ToolCalls[i].ID, m.Replay = "call_"+rand.Text(), nil
		}
	}
	return stream.store(m)
}

// dropImages takes out the images of a request that was rejected for one.
func (t *turn) dropImages(cause error) error {
	var names []string
	for _, m := range view(t.conversation, t.task, func(h *history) []llm.Message { return slices.Clone(h.messages) }) {
		for _, image := range m.Images {
			if len(image.Data) > 0 {
				names = append(names, image.Source)
			}
		}
	}
	t.warn(fmt.Sprintf("%v. Going on without showing the model %s.", cause, strings.Join(names, ", ")))
	return t.record(Entry{Reset: &Reset{Images: new(0)}})
}
