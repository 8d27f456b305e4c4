package tui

import (
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

type callState int

const (
	running callState = iota
	waiting
	stopped
	answered
)

// A toolCall is a call, and its result once there is one.
type toolCall struct {
	agent  string
	call   rind.ToolCall
	state  callState
	result rind.ToolResult
}

func (t *toolCall) draw(c *canvas) []string {
	const indent = "    "
	width := max(c.columns-len(indent), 1)
	dot, style, outcome := c.Muted, c.Muted, "running…"
	switch t.state {
	case waiting:
		dot, outcome = c.Warn, "waiting for approval"
	case stopped:
		outcome = "interrupted"
	case answered:
		dot, outcome = c.Good, caption.Result(t.result, width)
		if t.result.IsError {
			dot, style = c.Bad, c.Bad
		}
	}
	head := dot.Paint("⏺ ") + c.tag(t.agent) + c.Bold.Paint(plaintext.Line(t.call.Name, 80))
	head += c.Muted.Paint("(") + caption.Arguments(t.call, max(c.columns-c.Width(head)-2, 1)) + c.Muted.Paint(")")

	var body []string
	if c.expanded {
		body = t.detail(c, width)
	}
	if t.result.Diff != "" {
		body = append(body, drawDiff(c, t.result.Diff, width)...)
	}
	for _, path := range t.result.Images {
		body = append(body, c.gallery.draw(path, width, c.height)...)
		body = append(body, c.Break(c.Link.Paint(plaintext.Line(c.gallery.short(path), 1000)), width)...)
	}
	lines := []string{c.Clip(head, c.columns), c.Clip(c.Muted.Paint("  ⎿ ")+style.Paint(outcome), c.columns)}
	return append(lines, cells.Hang(indent, indent, body)...)
}

// detail is every argument and all that the model read.
func (t *toolCall) detail(c *canvas, width int) []string {
	var lines []string
	for _, field := range caption.Fields(t.call.Arguments) {
		lines = append(lines, c.Break(c.Type.Paint(field.Name+": ")+field.Value, width)...)
	}
	if content := strings.TrimRight(plaintext.Clean(t.result.Content), "\n"); content != "" {
		lines = append(lines, c.Break(c.Muted.Paint(content), width)...)
	}
	return lines
}
