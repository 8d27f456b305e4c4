package llmtest

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A stream is the server-sent events of one reply.
type stream struct {
	events []string
	// cut is how many events an interrupted stream still sends.
	cut int
}

// data adds an event without a name.
func (s *stream) data(format string, args ...any) {
	s.events = append(s.events, "data: "+fmt.Sprintf(format, args...)+"\n\n")
}

// event adds an event whose name is repeated as the type of its data.
func (s *stream) event(name, fields string, args ...any) {
	if fields != "" {
		fields = "," + fmt.Sprintf(fields, args...)
	}
	s.events = append(s.events, fmt.Sprintf("event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fields))
}

// each calls add with each piece of text, quoted: a word at a time, and at least two pieces.
func (s *stream) each(text string, add func(piece string)) {
	pieces := strings.SplitAfter(text, " ")
	if runes := []rune(text); len(pieces) == 1 {
		pieces = []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
	}
	for _, piece := range pieces {
		if piece != "" {
			s.cut = len(s.events)
			add(quote(piece))
		}
	}
}

func (s *stream) send(ctx context.Context, w http.ResponseWriter, step Step) {
	w.Header().Set("Content-Type", "text/event-stream")
	flusher := http.NewResponseController(w)
	events := s.events
	if step.Break || step.Silent {
		events = events[:s.cut]
	}
	for _, event := range events {
		_, _ = io.WriteString(w, event)
	}
	_ = flusher.Flush()
	interrupt(ctx, step)
}

// interrupt doesn't return if the step breaks off or goes silent.
func interrupt(ctx context.Context, step Step) {
	if step.Silent {
		<-ctx.Done()
	}
	if step.Silent || step.Break {
		panic(http.ErrAbortHandler)
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

// sign needs no state, so a conversation can move from one server to another.
func sign(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return base64.StdEncoding.EncodeToString(hash.Sum(nil)[:18])
}
