package llmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/rind/rind/llm"
)

func (s *Server) answer(ctx context.Context, w http.ResponseWriter, r *Request, step Step) {
	if !sleep(ctx, step.Delay) {
		return
	}
	for name, value := range step.Header {
		w.Header().Set(name, value)
	}
	switch {
	case step.Status != 0 || step.Body != "":
		if step.Status > http.StatusOK || strings.HasPrefix(step.Body, "{") {
			writeJSON(w, cmp.Or(step.Status, http.StatusOK), step.Body)
			return
		}
		out := stream{events: []string{step.Body}, cut: 1}
		out.send(ctx, w, step)
	case step.Fail != "" && (step.Fail != llm.Refused || r.API != Anthropic && !r.API.isGemini()):
		failureOf(r, step.Fail, step.Text).write(w, r) // The others refuse with status 200.
	case r.isSpeech():
		interrupt(ctx, step)
		speak(w, r, step)
	case r.IsImage():
		interrupt(ctx, step)
		draw(w, r, step, s.complete(r, &step))
	default:
		out := render(r, &step, s.complete(r, &step))
		out.send(ctx, w, step)
	}
}

func render(r *Request, step *Step, serial string) (out stream) {
	switch r.API {
	case Responses:
		streamResponses(&out, r, *step, serial)
	case Anthropic:
		streamAnthropic(&out, r, *step, serial)
	case Gemini:
		streamGemini(&out, r, *step)
	default:
		streamChat(&out, r, *step, serial)
	}
	return out
}

// complete fills in what a step left out, and returns a name for the reply.
func (s *Server) complete(r *Request, step *Step) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	// The count of messages keeps ids apart when a conversation moves to a new server.
	serial := fmt.Sprintf("%d_%d", s.serial, len(r.Messages))
	size := len(step.Text) + len(step.Reasoning)
	step.Calls = slices.Clone(step.Calls)
	for i := range step.Calls {
		call := &step.Calls[i]
		if call.ID == "" && r.mistral() {
			call.ID = fmt.Sprintf("%04d%03d%02d", s.serial%1e4, len(r.Messages)%1e3, i%1e2)
		}
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%s_%d", serial, i))
		if len(call.Arguments) == 0 {
			call.Arguments = json.RawMessage("{}")
		}
		if step.Truncated && i == len(step.Calls)-1 {
			call.Arguments = call.Arguments[:len(call.Arguments)/2]
		}
		size += len(call.Arguments)
	}
	if step.Usage == nil {
		step.Usage = &Usage{Input: r.tokens(), Output: size/4 + 1}
		if r.IsImage() {
			step.Usage.Output = 1290
		}
	}
	return serial
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}
