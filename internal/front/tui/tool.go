package tui

import (
	"slices"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/output"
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
	// own marks the user's own command, whose output is what they asked to see.
	own bool
	// live has the newest lines of a running command.
	live []string
	// looks is the run of reads and searches that the call is in, if any.
	looks    *looks
	searches bool
}

func (t *toolCall) draw(c *canvas) []string {
	if lines, folded := t.looks.draw(c, t); folded {
		return lines
	}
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
	body = append(body, t.output(c, width)...)
	if t.result.Diff != "" {
		body = append(body, drawDiff(c, t.result.Diff, width)...)
	}
	for _, path := range t.result.Images {
		body = append(body, c.gallery.draw(path, width, c.height)...)
		body = append(body, c.Break(c.Link.Paint(plaintext.Line(c.gallery.short(path), 1000)), width)...)
	}
	if status, _, _ := strings.Cut(outcome, ": "); t.quotesLastLine(c) {
		outcome = status
	}
	lines := []string{c.Clip(head, c.columns), c.Clip(c.Muted.Paint("  ⎿ ")+style.Paint(outcome), c.columns)}
	if t.own {
		lines = lines[1:] // the line that the user typed is just above
	}
	return append(lines, cells.Hang(indent, indent, body)...)
}

// detail is every argument and all that the model read.
func (t *toolCall) detail(c *canvas, width int) []string {
	var lines []string
	for _, field := range caption.Fields(t.call.Arguments) {
		lines = append(lines, c.Break(c.Type.Paint(field.Name+": ")+field.Value, width)...)
	}
	if _, isCommand := output.Of(t.result); isCommand {
		return lines
	}
	if content := strings.TrimRight(plaintext.Clean(t.result.Content), "\n"); content != "" {
		lines = append(lines, c.Break(c.Muted.Paint(content), width)...)
	}
	return lines
}

// How many lines of a command's output show: while it runs, after it failed, and when it is the user's own.
const (
	liveLines    = 5
	tellingLines = 8
	ownLines     = 30
)

func (t *toolCall) wrote(text string) {
	lines := slices.Concat(t.live, output.Lines(text))
	t.live = lines[max(len(lines)-ownLines, 0):]
}

// shownLines picks what to show of a command's output.
func (t *toolCall) shownLines(c *canvas) []string {
	lines, _ := output.Of(t.result)
	switch {
	case t.state != answered && (t.own || c.expanded):
		return t.live
	case t.state != answered:
		return t.live[max(len(t.live)-liveLines, 0):]
	case c.expanded, t.own && len(lines) <= ownLines:
		return lines
	case t.own && t.result.IsError:
		return output.Telling(lines, ownLines)
	case t.own:
		hidden := len(lines) - ownLines
		return append([]string{"… " + plaintext.Count(hidden, "line") + " (ctrl+o)"}, lines[hidden:]...)
	case t.result.IsError && len(lines) > 1:
		return output.Telling(lines, tellingLines)
	}
	return nil
}

// quotesLastLine reports whether the summary only repeats a line that is shown below it.
func (t *toolCall) quotesLastLine(c *canvas) bool {
	lines := t.shownLines(c)
	return len(lines) > 0 && strings.HasSuffix(t.result.Summary, ": "+plaintext.Line(lines[len(lines)-1], 160))
}

func (t *toolCall) output(c *canvas, width int) []string {
	style := c.Muted
	if t.own || t.result.IsError {
		style = ""
	}
	var drawn []string
	for _, line := range t.shownLines(c) {
		if c.expanded || t.own && t.state == answered {
			drawn = append(drawn, c.Break(style.Paint(line), width)...)
		} else {
			drawn = append(drawn, c.Clip(style.Paint(line), width))
		}
	}
	return drawn
}
