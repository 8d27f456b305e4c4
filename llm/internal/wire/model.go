package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/llm"
)

const (
	// maxResends bounds how often one call is sent again in another form.
	maxResends = 6
	// shortReply is the token limit of a reply when the window is nearly full.
	shortReply = 4096
	// maxReply bounds the text, reasoning and arguments of one reply. It is about a million tokens.
	maxReply = 4 << 20
)

// A Dialect is what is particular to one text API, whose request body is a B.
type Dialect[B any] struct {
	API    string
	Limits Limits
	Encode func(*Attempt) B
	Post   func(ctx context.Context, body []byte) (*http.Response, error)
	// Decode returns the reader of one stream.
	Decode func(*Reply) Decoder
	// HandsOver, if set, picks the failures that the caller deals with, in place of another attempt.
	HandsOver func(error) bool
}

// A Decoder reads the events of one stream into a [Reply].
type Decoder interface {
	// Event returns [io.EOF] after the last event, and a [StreamError] for an error
	// event. Any other error means that the event was malformed.
	Event(data []byte) error
	// End is called once, if the reply is complete.
	End()
}

// A StreamError is an error body that came inside a stream.
type StreamError []byte

func (e StreamError) Error() string { return string(e) }

// Limits are what a service takes in one request.
type Limits struct {
	Images, ImageBytes, BodyBytes int
}

// A Model is an [llm.Model] that speaks a dialect. Servers and models differ in
// what they accept, so it learns: when a rejection names a part of the request
// that can be left out, it sends the request again without, and remembers.
type Model[B any] struct {
	*Endpoint
	dialect Dialect[B]
	seed    maphash.Seed
	// stale holds hashes of replay data that the service has rejected.
	stale  sync.Map
	warned sync.Map

	mu      sync.Mutex
	learned lessons
}

// lessons are what rejections have taught about a model: the features to leave out, and its longest reply.
type lessons struct {
	dropped   []string
	maxTokens int
}

// NewModel returns a model that speaks the dialect.
func NewModel[B any](e *Endpoint, dialect Dialect[B]) *Model[B] {
	return &Model[B]{Endpoint: e, dialect: dialect, seed: maphash.MakeSeed()}
}

// An Attempt is one form of a request.
type Attempt struct {
	llm.Request
	// Warning is shown once for the model, if the attempt succeeds.
	Warning string

	lessons
	// affordable caps the reply of this call only, since credit and room in the window change between calls.
	affordable int
	tried      [][]string
	replays    func(*llm.Replay) bool
	replayed   bool
}

// Try reports whether to use an optional feature. It is true until the service
// rejects a request with a message that holds one of the lower-case fragments.
// The first fragment names the feature. If a message fits several features, the
// one that was tried first is dropped.
func (a *Attempt) Try(fragments ...string) bool {
	if slices.Contains(a.dropped, fragments[0]) {
		return false
	}
	if !slices.ContainsFunc(a.tried, func(tried []string) bool { return tried[0] == fragments[0] }) {
		a.tried = append(a.tried, slices.Clone(fragments))
	}
	return true
}

// NoEffort notes that the model has refused the reasoning effort that was asked for.
func (a *Attempt) NoEffort(effort string) {
	a.Warning = fmt.Sprintf("doesn't take reasoning effort %q here, and runs without it", effort)
}

// Cap returns the most tokens to ask for: the request's, else fallback, within
// what the service has said it allows. Zero is no limit.
func (a *Attempt) Cap(fallback int) int {
	limit := cmp.Or(a.MaxTokens, fallback)
	for _, other := range []int{a.maxTokens, a.affordable} {
		if other > 0 && (limit == 0 || other < limit) {
			limit = other
		}
	}
	return limit
}

// Parts returns an assistant message in the order it came, with its reasoning,
// if this model made it; else just its text and calls.
func (a *Attempt) Parts(m llm.Message) []Part {
	if a.replays(m.Replay) {
		if parts := replayParts(m); parts != nil {
			a.replayed = true
			return parts
		}
	}
	return plainParts(m)
}

// Key returns the request's cache key, short enough for every service.
func (a *Attempt) Key() string {
	return strings.ToValidUTF8(a.CacheKey[max(0, len(a.CacheKey)-64):], "")
}

func (m *Model[B]) replays(r *llm.Replay) bool {
	if r == nil || r.API != m.dialect.API || r.Model != m.Name() {
		return false
	}
	_, stale := m.stale.Load(maphash.Bytes(m.seed, r.Data))
	return !stale
}

// Generate implements [llm.Model].
func (m *Model[B]) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	if err := m.checkImages(req.Messages); err != nil {
		return llm.Reply{}, err
	}
	if n := len(req.Messages); n > 0 && req.Messages[n-1].Role == llm.RoleAssistant {
		// New models refuse to go on from their own words.
		req.Messages = append(slices.Clip(req.Messages), llm.Message{Role: llm.RoleUser, Content: "Continue."})
	}
	m.mu.Lock()
	a := &Attempt{Request: req, lessons: m.learned, replays: m.replays}
	m.mu.Unlock()
	for resends := 0; ; resends++ {
		shown := false
		reply, err := m.send(ctx, a, func(delta llm.Delta) {
			if delta != (llm.Delta{}) && onDelta != nil {
				shown = true
				onDelta(delta)
			}
		})
		if err == nil {
			if resends > 0 {
				m.mu.Lock()
				m.learned = a.lessons
				m.mu.Unlock()
			}
			_, warnedBefore := m.warned.LoadOrStore(a.Warning, true)
			if !warnedBefore && a.Warning != "" {
				reply.Warning = m.Name() + " " + a.Warning
			}
			return reply, nil
		}
		err = m.Failure(ctx, err)
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || shown || resends == maxResends {
			return llm.Reply{}, err
		}
		if m.dialect.HandsOver != nil && m.dialect.HandsOver(err) {
			return llm.Reply{}, err
		}
		if adjusted := m.adjust(a, failure); !adjusted {
			return llm.Reply{}, err
		}
	}
}

// adjust changes the attempt in the way that the failure suggests, and reports whether it suggested one.
func (m *Model[B]) adjust(a *Attempt, failure *llm.Error) bool {
	text := strings.ToLower(failure.Message)
	if n := numberAfter(text, "can only afford "); n >= 1000 && n != a.affordable { // OpenRouter
		a.affordable = n
		return true
	}
	if failure.Kind == llm.ContextFull {
		// Older Claude models and vLLM want room in the window for the longest reply that is allowed.
		countsReply := containsAny(text, []string{"exceed context limit", "in the completion)"})
		shortAlready := a.Cap(0) > 0 && a.Cap(0) <= shortReply
		if !countsReply || shortAlready {
			return false
		}
		a.affordable = shortReply
		return true
	}
	if failure.Kind != llm.Invalid && failure.Kind != llm.BadImage {
		return false
	}
	allowed := cmp.Or(numberAfter(text, " > "), numberAfter(text, "at most "))
	aboutReplyLength := containsAny(text, []string{"max_tokens", "completion tokens"})
	if aboutReplyLength && allowed > 0 && allowed != a.maxTokens {
		a.maxTokens = allowed
		return true
	}
	if containsAny(text, []string{
		"invalid `signature`", "bound to a different", "cannot be modified", "cannot contain `thinking`", // Anthropic
		"could not be verified", "required following item", "required 'reasoning' item", // OpenAI
		"corrupted thought signature", "signature is not valid", // Gemini
	}) {
		return m.dropReplays(a)
	}
	for _, fragments := range a.tried {
		if containsAny(text, fragments) {
			a.dropped = append(slices.Clip(a.dropped), fragments[0])
			return true
		}
	}
	return strings.Contains(text, "not persisted") && m.dropReplays(a)
}

// dropReplays stops the attempt's replay data from being sent again. It reports whether
// the attempt sent any, even if another call has dropped it since.
func (m *Model[B]) dropReplays(a *Attempt) bool {
	for _, message := range a.Messages {
		if m.replays(message.Replay) {
			m.stale.Store(maphash.Bytes(m.seed, message.Replay.Data), true)
		}
	}
	return a.replayed
}

func numberAfter(text, lead string) (n int) {
	_, rest, _ := strings.Cut(text, lead)
	_, _ = fmt.Sscanf(rest, "%d", &n)
	return n
}

func (m *Model[B]) send(ctx context.Context, a *Attempt, show func(llm.Delta)) (llm.Reply, error) {
	a.tried, a.replayed, a.Warning = nil, false, ""
	var body bytes.Buffer
	if err := encode(&body, m.dialect.Encode(a)); err != nil {
		return llm.Reply{}, m.Errorf(llm.Invalid, "a tool's schema or a call's arguments are not JSON: %v", err)
	}
	if limit := m.dialect.Limits.BodyBytes; body.Len() > limit {
		const tooLarge = "the request is %.1f MB, and the service takes %d MB"
		return llm.Reply{}, m.Errorf(llm.ContextFull, tooLarge, megabytes(body.Len()), limit/1e6)
	}
	res, err := m.dialect.Post(ctx, body.Bytes())
	if err != nil {
		return llm.Reply{}, err
	}
	defer res.Body.Close()
	reply := &Reply{}
	reply.Show = func(delta llm.Delta) {
		reply.size += len(delta.Text) + len(delta.Reasoning) + len(delta.Arguments)
		if reply.size <= maxReply {
			show(delta)
		}
	}
	decoder := m.dialect.Decode(reply)
	err = m.read(res.Body, decoder, reply)
	if err != nil || ctx.Err() != nil {
		return llm.Reply{}, cmp.Or(ctx.Err(), err)
	}
	decoder.End()
	if reply.size > maxReply {
		return llm.Reply{}, m.tooLong()
	}
	if reply.Refusal != "" {
		return llm.Reply{}, m.Errorf(llm.Refused, "%s", reply.Refusal)
	}
	if warning := truncationWarning(a.Request, reply.Usage.Prompt()); warning != "" {
		a.Warning = warning
	}
	return reply.assemble(a.Messages, m.Name(), m.dialect.API), nil
}

func (m *Model[B]) read(body io.Reader, decoder Decoder, reply *Reply) error {
	events := 0
	for event, err := range Events(body) {
		switch {
		case reply.size > maxReply, errors.Is(err, bufio.ErrTooLong):
			return m.tooLong()
		case err != nil && reply.Complete:
			return nil // Only the usage is lost.
		case err != nil:
			return err
		case event.Name == "error":
			return m.Classify(0, nil, event.Data)
		}
		err = decoder.Event(event.Data)
		errorBody, failed := errors.AsType[StreamError](err)
		events++
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case failed:
			return m.Classify(0, nil, errorBody)
		case event.Name == "body" && events == 1 && !reply.Complete:
			return fmt.Errorf("the reply is not a stream of the %s API: %.100s", m.dialect.API, event.Data)
		case err != nil && !reply.Complete && event.Name != "ping":
			return m.BrokeOff("the stream holds a malformed event: %.100s", event.Data)
		}
	}
	if !reply.Complete {
		return m.BrokeOff("the stream ended before the reply did")
	}
	return nil
}

func (m *Model[B]) tooLong() error {
	failure := m.Errorf(llm.Invalid, "the reply is over the limit of %d MB", maxReply>>20)
	failure.Advice = "the model may be repeating itself: ask for less, or use another model"
	return failure
}

// truncationWarning detects a server that cuts the prompt to fit a small window: it counts
// far fewer tokens than the text must hold, as few texts have over 5 bytes a token.
func truncationWarning(req llm.Request, counted int) string {
	if counted < 1000 || counted > 1<<15 {
		return ""
	}
	size := len(req.System)
	for _, tool := range req.Tools {
		size += len(tool.Description) + len(tool.Schema)
	}
	for _, m := range req.Messages {
		size += len(m.Context) + len(m.Content)
	}
	if size < 7*counted {
		return ""
	}
	return "read far less than was sent, so its server seems to be cutting the prompt (" + OllamaAdvice + ")"
}

func (m *Model[B]) checkImages(messages []llm.Message) error {
	count, limits := 0, m.dialect.Limits
	for _, message := range messages {
		count += len(message.Images)
		for _, image := range message.Images {
			if err := m.checkImage(image, limits.ImageBytes); err != nil {
				return err
			}
		}
	}
	if count > limits.Images {
		return m.Errorf(llm.ContextFull, "the request holds %d images, and the service takes %d", count, limits.Images)
	}
	return nil
}

// Decode is [json.Unmarshal], except that a field of another type than expected
// is left zero: look-alike servers differ in fields that often don't matter.
func Decode[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	return err
}

// Usage returns the usage of a service whose prompt count includes the cached tokens.
func Usage(prompt, cacheRead, cacheWrite, output int) llm.Usage {
	return llm.Usage{Input: max(0, prompt-cacheRead-cacheWrite), CacheRead: cacheRead, CacheWrite: cacheWrite, Output: output}
}

// ThinkingBudget returns the tokens for an effort, for models that think on a budget.
func ThinkingBudget(effort string) int {
	switch effort {
	case "none":
		return 0
	case "minimal":
		return 1024
	case "low":
		return 2048
	case "medium":
		return 8192
	case "high":
		return 16384
	}
	return 24576
}
