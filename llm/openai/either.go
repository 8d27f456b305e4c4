package openai

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"

	"github.com/rind/rind/llm"
)

// NewChatOrResponses returns a model that speaks Chat Completions until a refusal
// points to /v1/responses, and from then on the Responses API, if the server has it.
func NewChatOrResponses(config llm.Config) llm.Model {
	return NewRemembering(config, new(atomic.Bool))
}

// A Flag is a boolean that is safe for concurrent use, as [atomic.Bool] is.
type Flag interface {
	Load() bool
	Store(value bool)
}

// NewRemembering is [NewChatOrResponses] with a flag of the caller's, which may
// outlive the process. The flag is set for as long as the model is on Responses.
func NewRemembering(config llm.Config, moved Flag) llm.Model {
	m := &either{responses: NewResponses(config), moved: moved}
	m.chat = newChat(config, m.shouldMove)
	return m
}

type either struct {
	chat, responses llm.Model
	// moved is set once Responses has answered.
	moved Flag
	// lacksRoute is set once the server has shown that it has no Responses API.
	lacksRoute atomic.Bool
}

func (m *either) Name() string { return m.chat.Name() }

func (m *either) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	if m.moved.Load() {
		reply, err := m.responses.Generate(ctx, req, onDelta)
		if !noRoute(err) {
			return reply, err
		}
		m.moved.Store(false) // another server may have taken the address
	}
	reply, err := m.chat.Generate(ctx, req, onDelta)
	if !pointsToResponses(err) || m.lacksRoute.Load() {
		return reply, err
	}
	reply, err = m.responses.Generate(ctx, req, onDelta)
	if noRoute(err) {
		// A gateway may pass on the vendor's refusal, and serve only Chat Completions.
		m.lacksRoute.Store(true)
		return m.chat.Generate(ctx, req, onDelta)
	}
	if err == nil {
		m.moved.Store(true)
	}
	return reply, err
}

func (m *either) shouldMove(err error) bool { return pointsToResponses(err) && !m.lacksRoute.Load() }

func pointsToResponses(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	return ok && failure.Kind == llm.Invalid && strings.Contains(failure.Message, "v1/responses")
}
