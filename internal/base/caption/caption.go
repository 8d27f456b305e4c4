// Package caption words events for people, the same way in both terminal front
// ends. What it returns is safe to print.
package caption

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/plaintext"
)

// Demo is what the screen says while the model's replies are scripted.
const Demo = "DEMO: replies and pictures are scripted"

// A Field is one member of a JSON object.
type Field struct {
	Name string
	// Value is a string's own text, and JSON for anything else.
	Value string
	// Nested is set for an object or an array.
	Nested bool
}

// Fields returns an object's members in order, or nil if it isn't an object.
func Fields(object []byte) []Field {
	members, ok := humanjson.Members(object)
	if !ok {
		return nil
	}
	fields := []Field{}
	for _, m := range members {
		var text string
		if json.Unmarshal(m.Value, &text) != nil {
			text = string(m.Value)
		}
		if text != "" {
			fields = append(fields, Field{plaintext.Line(m.Name, 80), plaintext.Clean(text), m.Value[0] == '{' || m.Value[0] == '['})
		}
	}
	return fields
}

// Arguments returns, on one line, the arguments that say what a call is about.
func Arguments(call rind.ToolCall, width int) string {
	fields := Fields(call.Arguments)
	var subjects []string
	telling := [...]string{
		"agent", "task", "command", "url", "pattern", "query", "prompt", "path", "glob", "slug", "episode_id", "shot", "space_id",
		"id", "message", "title",
	}
	for _, name := range telling {
		for _, field := range fields {
			if field.Name == name && !field.Nested && len(subjects) < 2 {
				subjects = append(subjects, plaintext.Line(field.Value, width))
			}
		}
	}
	if subjects == nil && call.Name != "finish" {
		subjects = pairs(fields, width)
	}
	return plaintext.Line(strings.Join(subjects, ", "), width)
}

func pairs(fields []Field, width int) []string {
	var parts []string
	for _, field := range fields {
		var items []json.RawMessage
		if !field.Nested {
			parts = append(parts, field.Name+": "+plaintext.Line(field.Value, width))
		} else if json.Unmarshal([]byte(field.Value), &items) == nil {
			parts = append(parts, fmt.Sprintf("%d %s", len(items), field.Name))
		}
	}
	return parts
}

// Result returns one readable line for a call's outcome.
func Result(result rind.ToolResult, width int) string {
	if result.Summary != "" {
		return plaintext.Line(result.Summary, width)
	}
	content := strings.TrimSpace(result.Content)
	var items []json.RawMessage
	if fields := Fields([]byte(content)); fields != nil {
		return cmp.Or(plaintext.Line(strings.Join(pairs(fields, width), ", "), width), "done")
	} else if json.Unmarshal([]byte(content), &items) == nil {
		return plaintext.Count(len(items), "item")
	}
	first, rest, more := strings.Cut(content, "\n")
	if !more {
		return cmp.Or(plaintext.Line(first, width), "done")
	}
	tail := " (+" + plaintext.Count(strings.Count(rest, "\n")+1, "line") + ")"
	return plaintext.Line(first, max(width-len(tail), 1)) + tail
}

// Retry says why a request is sent again, and when.
func Retry(retry rind.Retry, left time.Duration) string {
	return fmt.Sprintf("Retry %d in %s: %s", retry.Attempt, Elapsed(left+time.Second-1), plaintext.Line(retry.Cause, 200))
}

// Compaction says how much of the conversation was summarised.
func Compaction(c rind.Compaction) string {
	return "Summarised " + plaintext.Count(c.Messages, "earlier message") + " to make room"
}

// Elapsed returns whole seconds, as in "7s" or "2m05s".
func Elapsed(d time.Duration) string {
	seconds := int(max(d, 0) / time.Second)
	if seconds < 60 {
		return fmt.Sprintf("%ds", seconds)
	}
	return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
}

// Tokens returns a short count, as in "950", "12.3k" or "1.2M".
func Tokens(n int) string {
	switch {
	case n < 1000:
		return strconv.Itoa(n)
	case n < 999_950:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1e3), ".0") + "k"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1e6), ".0") + "M"
}

// Box returns the mark for a task's status.
func Box(item rind.TodoItem) string {
	switch item.Status {
	case "completed":
		return "✓"
	case "in_progress":
		return "▸"
	}
	return "○"
}

// Cost writes what is known to be spent, which may be nothing. It never calls
// a request free because its price is unknown.
func Cost(known *float64, unpriced int) string {
	switch {
	case known == nil:
		return "unknown"
	case unpriced > 0:
		return Dollars(*known) + " + unknown"
	}
	return Dollars(*known)
}

// Dollars writes an amount of money, with more places when it is small.
func Dollars(amount float64) string {
	if amount > 0 && amount < 0.1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}
