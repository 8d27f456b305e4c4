package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/caption"
	"github.com/rind/rind/internal/highlight"
	"github.com/rind/rind/internal/plaintext"
	"github.com/rind/rind/internal/render/cells"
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
		if dot, outcome = c.Good, caption.Result(t.result, width); t.result.IsError {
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
		body = append(body, c.fold(drawDiff(&c.Look, plaintext.Clean(t.result.Diff), width, false))...)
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

// drawDiff numbers and tints a unified diff. Long lines wrap: nothing is cut.
func drawDiff(look *cells.Look, diff string, width int, named bool) []string {
	parsed := look.DiffLines(diff)
	digits, files := 1, 0
	for _, line := range parsed {
		if digits = max(digits, len(fmt.Sprint(line.Number))); line.Kind == highlight.NewFile {
			files++
		}
	}
	var lines []string
	for i, line := range parsed {
		switch line.Kind {
		case highlight.OldFile:
		case highlight.NewFile:
			name := strings.TrimPrefix(line.Text[4:], "b/")
			if name == "/dev/null" && i > 0 {
				name = strings.TrimPrefix(strings.TrimPrefix(parsed[i-1].Text, "--- "), "a/") + " (deleted)"
			}
			if named || files > 1 {
				lines = append(lines, look.Break(look.Bold.Paint(name), width)...)
			}
		case highlight.Hunk:
			if i > 0 && parsed[i-1].InHunk() {
				lines = append(lines, look.Muted.Paint(cells.Blank(digits-1)+"⋮"))
			}
		case highlight.Other:
			lines = append(lines, look.Break(look.Muted.Paint(line.Text), width)...)
		default:
			lines = append(lines, drawDiffLine(look, line, digits, width)...)
		}
	}
	return lines
}

func drawDiffLine(look *cells.Look, line highlight.DiffLine, digits, width int) []string {
	ink, tint := look.Muted, highlight.Style("")
	switch line.Kind {
	case highlight.Added:
		ink, tint = look.Good, look.Added
	case highlight.Removed:
		ink, tint = look.Bad, look.Removed
	}
	if tint == "" && line.Kind != highlight.Context {
		line.Text = ink.Paint(ansi.Strip(line.Text))
	}
	margin := fmt.Sprintf("%*d %c ", digits, line.Number, line.Kind)
	lines := cells.Hang(ink.Paint(margin), cells.Blank(len(margin)), look.Break(line.Text, width-len(margin)))
	if tint != "" {
		for i := range lines {
			lines[i] = tint.Paint(look.Fit(lines[i], width))
		}
	}
	return lines
}
