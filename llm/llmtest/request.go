package llmtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/llm"
)

// An API is one of the wire formats that a [Server] speaks.
type API string

// The APIs.
const (
	Chat            API = "chat"
	Responses       API = "responses"
	Anthropic       API = "anthropic"
	Gemini          API = "gemini"
	OpenAIImage     API = "openai-image"
	GeminiImage     API = "gemini-image"
	OpenRouterImage API = "openrouter-image"
	OpenAISpeech    API = "openai-speech"
	GeminiSpeech    API = "gemini-speech"
)

func (a API) isGemini() bool { return strings.HasPrefix(string(a), string(Gemini)) }

// A Request is one call of a model, as it came and decoded.
type Request struct {
	API    API
	Path   string
	Header http.Header
	Body   []byte
	// Refusal is why the server turned the request down by itself, as the real
	// service would have. Such a request takes no step.
	Refusal string

	Model string
	// System, Messages and Tools belong to a text request. A tool's images are
	// on its result, or on a user message after the results where the API
	// can't carry them there. Replay is set on a message whose reasoning came back.
	System   string
	Messages []llm.Message
	Tools    []llm.Tool

	// Prompt, References and Settings belong to an image request. Settings
	// holds the size and ratio fields by the service's names. A speech
	// request has its text in Prompt, and its voice in Settings.
	Prompt     string
	References []llm.Image
	Settings   map[string]string

	openRouter   bool
	usage        bool // a Chat request asked for usage
	encrypt      bool // a Responses request asked for its reasoning
	geminiLayer  bool // a Chat request came by Gemini's OpenAI-style path
	hideThinking bool // an Anthropic request gets signatures without their text
	// cloud is how the request came in, if the server plays one.
	cloud cloudRoute
	// bound is what an Anthropic thinking block in the reply is bound to.
	bound string
	// prefix is what a prompt cache sees, in order: the tools, the system
	// prompt, then each message or block.
	prefix []string
}

// IsImage reports whether the request is for a picture.
func (r Request) IsImage() bool { return strings.HasSuffix(string(r.API), "-image") }

// Last returns the last message, or the zero message.
func (r Request) Last() llm.Message {
	if len(r.Messages) == 0 {
		return llm.Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// HasTool reports whether the request offers the named tool.
func (r Request) HasTool(name string) bool {
	return slices.ContainsFunc(r.Tools, func(t llm.Tool) bool { return t.Name == name })
}

// Extends returns nil if r repeats the model, tools, system prompt and messages
// of earlier byte for byte, cache markers aside, so that a prompt cache would
// hold. Otherwise it describes the first difference.
func (r Request) Extends(earlier Request) error {
	if r.API != earlier.API || r.Model != earlier.Model {
		return fmt.Errorf("the model changed from %s %s to %s %s", earlier.API, earlier.Model, r.API, r.Model)
	}
	for i, was := range earlier.prefix {
		if i == len(r.prefix) {
			return fmt.Errorf("the request lost its end, from %.200s", was)
		}
		now := r.prefix[i]
		if now == was {
			continue
		}
		at := 0
		for at < len(now) && at < len(was) && now[at] == was[at] {
			at++
		}
		at = max(0, at-60)
		return fmt.Errorf("part %d of the request changed\nwas: %.200s\nnow: %.200s", i, was[at:], now[at:])
	}
	return nil
}

// A quote inside a JSON string is escaped, so this can't match within one.
var cacheMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`,\s*"cache_control":\s*\{[^{}]*\}|"cache_control":\s*\{[^{}]*\},`)
})

func (r *Request) addPrefix(role string, part []byte) {
	if bytes.Contains(part, []byte(`"cache_control"`)) {
		part = cacheMarker().ReplaceAll(part, nil)
	}
	r.prefix = append(r.prefix, role+string(part))
}

// addUser adds to the user's message, or starts one.
func (r *Request) addUser(start bool, text string, images ...llm.Image) {
	if start || r.Last().Role != llm.RoleUser {
		r.Messages = append(r.Messages, llm.Message{Role: llm.RoleUser})
	}
	m := &r.Messages[len(r.Messages)-1]
	if m.Content != "" && text != "" {
		m.Content += "\n\n"
	}
	m.Content += text
	m.Images = append(m.Images, images...)
}

// assistant returns the assistant's message at the end, and starts one if need be.
func (r *Request) assistant() *llm.Message {
	if r.Last().Role != llm.RoleAssistant {
		r.Messages = append(r.Messages, llm.Message{Role: llm.RoleAssistant})
	}
	return &r.Messages[len(r.Messages)-1]
}

// turn returns the messages after the user's last one: the tool loop that is under way.
func (r *Request) turn() []llm.Message {
	start := len(r.Messages)
	for start > 0 && r.Messages[start-1].Role != llm.RoleUser {
		start--
	}
	return r.Messages[start:]
}

func (r *Request) replayed(data json.RawMessage) *llm.Replay {
	return &llm.Replay{Model: r.Model, API: string(r.API), Data: data}
}

func (r *Request) images() []llm.Image {
	var images []llm.Image
	for _, m := range r.Messages {
		images = append(images, m.Images...)
	}
	return images
}

// tokens counts the prompt at four bytes a token and 800 tokens an image.
func (r *Request) tokens() int {
	size := len(r.System) + len(r.Prompt)
	for _, t := range r.Tools {
		size += len(t.Name) + len(t.Description) + len(t.Schema)
	}
	for _, m := range r.Messages {
		size += 16 + len(m.Content) + 3200*len(m.Images)
		for _, call := range m.ToolCalls {
			size += len(call.Name) + len(call.Arguments)
		}
	}
	return size/4 + 1
}
