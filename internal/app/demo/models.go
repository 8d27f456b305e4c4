package demo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/llm"
)

// A Writer is the text model. It finds its place in the script from the
// transcript, and reads the tools' real results, so it claims only what happened.
type Writer struct {
	// Pace is the wait before each word.
	Pace time.Duration

	stumbled atomic.Bool
}

// Name implements [llm.Model].
func (*Writer) Name() string { return providerName + ":" + modelName }

// Stumbled reports whether a tool failed where the script needed it to work.
func (w *Writer) Stumbled() bool { return w.stumbled.Load() }

// Generate implements [llm.Model].
func (w *Writer) Generate(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Reply, error) {
	reply := llm.Reply{Message: llm.Message{Role: llm.RoleAssistant}, Usage: free()}
	if len(req.Tools) == 0 { // the judge of commands, or a summary
		reply.Message.Content = "ASK\nThis is a demo, whose script judges and summarises nothing."
		return reply, nil
	}
	next := w.next(req.Messages)
	for word := range strings.SplitAfterSeq(next.text, " ") {
		if err := wait(ctx, w.Pace); err != nil {
			return llm.Reply{}, err
		}
		if onDelta != nil {
			onDelta(llm.Delta{Text: word})
		}
	}
	reply.Message.Content = next.text
	for _, c := range next.calls {
		reply.Message.ToolCalls = append(reply.Message.ToolCalls, llm.ToolCall{
			ID:        "demo-" + rand.Text(),
			Name:      c.tool,
			Arguments: json.RawMessage(c.arguments),
		})
	}
	return reply, nil
}

func (w *Writer) next(messages []llm.Message) line {
	var request string
	var results []llm.Message
	place := 0
	for _, m := range messages {
		switch m.Role {
		case llm.RoleUser:
			request = m.Content
			results = nil
			place = 0
		case llm.RoleAssistant:
			results, place = nil, place+1
		case llm.RoleTool:
			results = append(results, m)
		}
	}
	scenes := script()
	at := slices.IndexFunc(scenes, func(s scene) bool {
		return request == s.request || strings.EqualFold(strings.TrimSpace(request), s.cue)
	})
	if at < 0 || place >= len(scenes[at].beats) {
		return line{text: offScript}
	}
	s := scenes[at]
	for _, result := range results {
		switch {
		case !result.IsError:
			// The call worked, so the script goes on.
		case strings.Contains(result.Content, "declined:"):
			return line{text: "You said no, so that didn't run, and I stop here. Type `" + s.cue + "` to play this part again."}
		case !s.beats[place].afterFailure:
			w.stumbled.Store(true)
			return line{text: "That failed, and my script has no answer to it: " + plaintext.Line(result.Content, 300)}
		}
	}
	return s.beats[place].say(results)
}

// A Painter is the image model. It has a picture for each scene of the script, and paints it in any shape.
type Painter struct {
	// Pace is how long a picture takes.
	Pace time.Duration
}

// Name implements [llm.ImageModel].
func (Painter) Name() string { return providerName + ":" + modelName }

// Draw implements [llm.ImageModel].
func (p Painter) Draw(ctx context.Context, req llm.ImageRequest) (llm.ImageReply, error) {
	if err := wait(ctx, p.Pace); err != nil {
		return llm.ImageReply{}, err
	}
	all := shots()
	at := slices.IndexFunc(all, func(s shot) bool { return strings.Contains(req.Prompt, s.scene) })
	if at < 0 {
		return llm.ImageReply{}, errors.New("the demo can paint only the scenes of its script; for your own, run `rind` with an image model")
	}
	data, err := all[at].panel.paint(sizeFor(req.AspectRatio)).png()
	return llm.ImageReply{Image: llm.Image{MIME: "image/png", Data: data}, Usage: free()}, err
}

// sizeFor returns the size of a picture with a ratio such as "4:5", or of a square one.
func sizeFor(ratio string) image.Point {
	const longSide = 1350
	var width, height int
	_, err := fmt.Sscanf(ratio, "%d:%d", &width, &height)
	if err != nil || min(width, height) < 1 {
		return image.Pt(longSide, longSide)
	}
	return image.Pt(width, height).Mul(longSide).Div(max(width, height))
}

func free() llm.Usage { return llm.Usage{Cost: new(0.0)} }

func wait(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
