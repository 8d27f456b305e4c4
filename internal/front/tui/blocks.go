package tui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
	"github.com/rind/rind/internal/front/render/markdown"
)

// foldedLines is how much of a long message or diff shows until it is expanded.
const foldedLines = 16

// fold cuts lines short, unless the page is expanded.
func (c *canvas) fold(lines []string) []string {
	if !c.folds(len(lines)) {
		return lines
	}
	return append(lines[:foldedLines:foldedLines], c.foldMark(len(lines)-foldedLines))
}

func (c *canvas) folds(lines int) bool { return !c.expanded && lines > foldedLines+1 }

func (c *canvas) foldMark(hidden int) string {
	return c.Muted.Paint(fmt.Sprintf("… %d more lines (ctrl+o)", hidden))
}

// tag names a worker before what it says or does.
func (c *canvas) tag(agent string) string {
	if agent == "" {
		return ""
	}
	return c.Link.Paint(plaintext.Line(agent, 24)) + c.Muted.Paint(" › ")
}

// A message is what the user sent.
type message struct {
	text        string
	attachments []rind.Attachment
}

func (m *message) draw(c *canvas) []string {
	width := c.columns - gutter
	lines := c.fold(c.Wrap(plaintext.Clean(strings.TrimSpace(m.text)), width-1))
	for _, a := range m.attachments {
		lines = append(lines, c.Muted.Paint(plaintext.Line("+ "+cmp.Or(a.Name, a.Path, "attachment"), max(width, 1))))
	}
	lines = cells.Hang((c.Accent + c.Bold).Paint("❯ "), "  ", lines)
	for i, line := range lines {
		if c.Panel == "" {
			lines[i] = c.Bold.Paint(line)
		} else {
			lines[i] = c.Panel.Paint(c.Fit(line, c.columns))
		}
	}
	return lines
}

// A reply is a model's words. Reasoning, and all that a worker says, is folded.
type reply struct {
	agent     string
	reasoning bool
	streaming bool
	text      strings.Builder
	// stream was begun for this version of the canvas.
	stream  markdown.Stream
	version int
}

func (r *reply) finish() { r.streaming, r.stream = false, markdown.Stream{} }

func (r *reply) draw(c *canvas) []string {
	text, width := r.text.String(), c.columns-gutter
	if text == "" {
		return nil
	}
	if r.reasoning || r.agent != "" {
		return r.aside(c, text, width)
	}
	if !r.streaming {
		return cells.Hang("⏺ ", "  ", markdown.Render(&c.Look, text, width))
	}
	if r.version != c.version {
		r.stream, r.version = markdown.Stream{}, c.version
	}
	return cells.Hang("⏺ ", "  ", r.stream.Render(&c.Look, text, width))
}

func (r *reply) aside(c *canvas, text string, width int) []string {
	head, style := c.Muted.Paint("✻ ")+c.tag(r.agent), c.Muted+c.Italic
	if r.reasoning {
		head += c.Muted.Paint("Thinking  ")
	}
	text = strings.TrimSpace(text)
	if c.expanded {
		return append([]string{c.Clip(head, c.columns)}, cells.Hang("  ", "  ", c.Wrap(style.Paint(plaintext.Clean(text)), width))...)
	}
	if r.streaming {
		text = text[strings.LastIndexByte(text, '\n')+1:]
	}
	text = strings.ReplaceAll(plaintext.Line(text, max(width, 1)), "**", "")
	return []string{c.Clip(head+style.Paint(text), c.columns)}
}

// A note is a line from the program itself.
type note struct {
	text string
	// detail shows when the page is expanded.
	detail string
	// answer is set for a command's output, which is there to be read.
	answer, warning, failure bool
}

func (n *note) draw(c *canvas) []string {
	style, mark := c.Muted, "• "
	switch {
	case n.failure:
		style, mark = c.Bad, "✗ "
	case n.warning:
		style, mark = c.Warn, "! "
	case n.answer:
		style, mark = "", "  "
	}
	text := n.text
	if c.expanded {
		text += "\n" + n.detail
	}
	text = strings.TrimRight(plaintext.Clean(text), "\n")
	return cells.Hang(style.Paint(mark), "  ", c.Wrap(style.Paint(text), c.columns-gutter))
}
