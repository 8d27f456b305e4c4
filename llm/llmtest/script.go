package llmtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/rind/rind/llm"
)

// A Script says how a [Server] behaves. The zero value is usable.
type Script struct {
	// Steps answer text requests, in order, whichever API they come by.
	Steps []Step `json:"steps"`
	// Images answer image requests, in order. When none is left, the server
	// draws a small PNG that differs every time.
	Images []Step `json:"images"`
	// Default answers a text request for which no step is left. If it is nil,
	// such a request is refused. It may be called from several goroutines.
	Default func(Request) Step `json:"-"`

	// Key, if set, is the only API key that is accepted.
	Key string `json:"key"`
	// Models, if set, are the only models that exist.
	Models []string `json:"models"`
	// Window, if set, is the context window, at four bytes of text a token.
	Window int `json:"window"`
	// TextOnly makes text models refuse images.
	TextOnly bool `json:"text_only"`
}

// A Step is one answer, which the server renders in the API that asked.
type Step struct {
	// Match keeps the step for a request whose system prompt or last message
	// (or image prompt) contains it. Other requests pass over the step.
	Match string `json:"match"`
	// Times is how many requests the step answers; zero is one, -1 is all.
	Times int `json:"times"`
	// Func, if set, makes the step from the request, and may block.
	Func func(Request) Step `json:"-"`

	// Reasoning comes with the API's signature, which must be sent back intact.
	Reasoning string `json:"reasoning"`
	// Text from an image model comes in place of a picture.
	Text  string `json:"text"`
	Calls []Call `json:"calls"`
	// Image is the picture that an image model returns.
	Image []byte `json:"image"`
	// Usage is counted from the bytes if it is nil.
	Usage *Usage `json:"usage"`
	// Truncated ends the reply at the token limit, halfway through its last call.
	Truncated bool `json:"truncated"`

	// Fail answers with the service's own error of this kind, such as "retry",
	// "out of credit" or "refused". Text is then the reason for a refusal.
	Fail llm.ErrorKind `json:"fail"`
	// Status and Body, if either is set, are sent as they are. A body with
	// status 200 or none is an event stream unless it starts with "{".
	Status int    `json:"status"`
	Body   string `json:"body"`
	// Header goes with any answer; "retry-after-ms": "1" makes a retry quick.
	Header map[string]string `json:"header"`

	// Break drops the connection before the stream's last piece of content.
	Break bool `json:"break"`
	// Silent stops at the same point, and keeps the connection open.
	Silent bool `json:"silent"`
	// Delay is the wait before the answer, and Pause the wait between events.
	Delay Duration `json:"delay"`
	Pause Duration `json:"pause"`
}

// A Call is a tool call. An empty ID is made up; empty Arguments are "{}".
type Call struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Usage is counted as [llm.Usage] is, and reported in each service's own way.
// Reasoning is the part of Output that was spent on thinking. Only OpenRouter
// reports Cost, and Gemini counts CacheWrite as Input.
type Usage struct {
	Input      int      `json:"input"`
	CacheRead  int      `json:"cache_read"`
	CacheWrite int      `json:"cache_write"`
	Output     int      `json:"output"`
	Reasoning  int      `json:"reasoning"`
	Cost       *float64 `json:"cost"`
}

func (u Usage) prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// A Duration is written in JSON as a string such as "250ms".
type Duration time.Duration

// UnmarshalText reads what [time.ParseDuration] does.
func (d *Duration) UnmarshalText(text []byte) error {
	value, err := time.ParseDuration(string(text))
	*d = Duration(value)
	return err
}

// MarshalText is the reverse of UnmarshalText.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// Say returns a step that replies with text.
func Say(text string) Step { return Step{Text: text} }

// Use returns a step that calls one tool with a JSON object.
func Use(tool, arguments string) Step {
	return Step{Calls: []Call{{Name: tool, Arguments: json.RawMessage(arguments)}}}
}

// ParseSteps reads steps from JSON objects that follow one another, usually
// one a line. An unknown field is an error.
func ParseSteps(data []byte) ([]Step, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var steps []Step
	for {
		var step Step
		if err := decoder.Decode(&step); errors.Is(err, io.EOF) {
			return steps, nil
		} else if err != nil {
			return nil, fmt.Errorf("step %d: %w", len(steps)+1, err)
		}
		steps = append(steps, step)
	}
}
