package llmtest

import (
	"encoding/json"
	"time"

	"github.com/rind/rind/llm"
)

// A Script says how a [Server] behaves. The zero value is usable.
type Script struct {
	// Steps answer text requests, in order, whichever API they come by.
	Steps []Step
	// Images answer image requests, in order. When none is left, the server
	// draws a small PNG that differs every time.
	Images []Step
	// Speech answers speech requests, in order. When none is left, the server
	// sends a tone that is longer for a longer text. Its voices are some of Kokoro's, and Gemini's.
	Speech []Step
	// Default answers a text request for which no step is left. If it is nil,
	// such a request is refused. It may be called from several goroutines.
	Default func(Request) Step

	// Key, if set, is the only API key that is accepted.
	Key string
	// Cloud, if set, is "azure", "bedrock" or "vertex". The server then has only
	// that cloud's paths, and takes a key only in the header that each path reads.
	Cloud string
	// Workspace, if set, is the anthropic-workspace-id that Anthropic's API
	// demands, as it does of a key that isn't tied to a workspace.
	Workspace string
	// Models, if set, are the only models that exist.
	Models []string
	// Window, if set, is the context window, at four bytes of text a token.
	Window int
}

// A Step is one answer, which the server renders in the API that asked.
type Step struct {
	// Match keeps the step for a request whose system prompt or last message
	// (or image prompt) contains it. Other requests pass over the step.
	Match string
	// Times is how many requests the step answers; zero is one, -1 is all.
	Times int
	// Func, if set, makes the step from the request, and may block.
	Func func(Request) Step

	// Reasoning comes with the API's signature, which must be sent back intact.
	Reasoning string
	// Text from an image model comes in place of a picture.
	Text  string
	Calls []Call
	// Image is the picture that an image model returns.
	Image []byte
	// Usage is counted from the bytes if it is nil.
	Usage *Usage
	// Truncated ends the reply at the token limit, halfway through its last call.
	Truncated bool

	// Fail answers with the service's own error of this kind, such as "retry",
	// "out of credit" or "refused". Text is then the reason for a refusal.
	Fail llm.ErrorKind
	// Status and Body, if either is set, are sent as they are. A body with
	// status 200 or none is an event stream unless it starts with "{".
	Status int
	Body   string
	// Header goes with any answer; "retry-after-ms": "1" makes a retry quick.
	Header map[string]string

	// Break drops the connection before the stream's last piece of content.
	Break bool
	// Silent stops at the same point, and keeps the connection open.
	Silent bool
	// Delay is the wait before the answer.
	Delay time.Duration
}

// A Call is a tool call. An empty ID is made up; empty Arguments are "{}".
type Call struct {
	ID        string
	Name      string
	Arguments json.RawMessage
}

// Usage is counted as [llm.Usage] is, and reported in each service's own way.
// Reasoning is the part of Output that was spent on thinking. Only OpenRouter
// reports Cost, and Gemini counts CacheWrite as Input.
type Usage struct {
	Input      int
	CacheRead  int
	CacheWrite int
	Output     int
	Reasoning  int
	Cost       *float64
}

func (u Usage) prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Say returns a step that replies with text.
func Say(text string) Step { return Step{Text: text} }

// Use returns a step that calls one tool with a JSON object.
func Use(tool, arguments string) Step {
	return Step{Calls: []Call{{Name: tool, Arguments: json.RawMessage(arguments)}}}
}
