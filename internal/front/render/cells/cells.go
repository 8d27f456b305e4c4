// Package cells lays text out in terminal cells. The text may be painted by
// package highlight, and must hold no other escape sequences.
package cells

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind/internal/front/render/highlight"
)

// Tab is what a tab is drawn as.
const Tab = "    "

// A Look is how one terminal shows text.
type Look struct {
	highlight.Theme
	// Method is how the terminal measures emoji made of several code points.
	Method ansi.Method
}

// Next returns the first character of text, as a person counts them, and its width.
func (l *Look) Next(text string) (string, int) {
	if text[0] == '\t' {
		return "\t", len(Tab)
	}
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], 1
	}
	return ansi.FirstGraphemeCluster(text, l.Method)
}

// Width returns how many cells a line takes.
func (l *Look) Width(line string) int {
	return l.Method.StringWidth(strings.ReplaceAll(line, "\t", Tab))
}

// Widest returns the width of the widest line.
func (l *Look) Widest(lines []string) int {
	widest := 0
	for _, line := range lines {
		widest = max(widest, l.Width(line))
	}
	return widest
}

// Split divides a line after as many characters as fit in width cells. Each part
// keeps its styles. Package ansi's own cuts measure by one method only.
func (l *Look) Split(line string, width int) (head, tail string) {
	for i := 0; i < len(line); {
		if line[i] == '\x1b' {
			i += styleLength(line[i:])
			continue
		}
		char, w := l.Next(line[i:])
		width -= w
		if width < 0 {
			if style := openStyle(line[:i]); style != "" {
				return line[:i] + highlight.Reset, style + line[i:]
			}
			return line[:i], line[i:]
		}
		i += len(char)
	}
	return line, ""
}

// Cut returns the characters from one cell up to another.
func (l *Look) Cut(line string, from, to int) string {
	line, _ = l.Split(line, to)
	_, line = l.Split(line, from)
	return line
}

// Clip cuts a line to at most width cells, and marks the cut.
func (l *Look) Clip(line string, width int) string {
	if width <= 0 {
		return ""
	}
	if _, tail := l.Split(line, width); tail == "" {
		return line
	}
	head, _ := l.Split(line, width-1)
	return head + "…"
}

// Fit clips or pads a line to exactly width cells.
func (l *Look) Fit(line string, width int) string {
	used := l.Width(line)
	if used > width {
		line = l.Clip(line, width)
		used = l.Width(line)
	}
	return line + Blank(width-used)
}

// Spread puts left and right at the ends of a line. Left is clipped to make room.
func (l *Look) Spread(left, right string, width int) string {
	if right == "" {
		return l.Clip(left, width)
	}
	return l.Clip(l.Fit(left, width-l.Width(right)-1)+" "+right, width)
}

// Blank returns n spaces, or none if n is negative.
func Blank(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Rule returns a horizontal line.
func Rule(n int) string { return strings.Repeat("─", max(n, 0)) }

// Hang returns lines with first before the first of them and rest before the others.
func Hang(first, rest string, lines []string) []string {
	hung := make([]string, len(lines))
	for i, line := range lines {
		hung[i], first = first+line, rest
	}
	return hung
}

// FrameInset is how far in from each side [Look.Frame] puts its lines.
const FrameInset = 2

// Frame draws a border of the given width around lines, with a title in its top edge.
func (l *Look) Frame(border highlight.Style, title string, lines []string, width int) []string {
	top := border.Paint("╭" + Rule(width-2) + "╮")
	if title != "" {
		title = l.Clip(title, width-6)
		top = border.Paint("╭─ ") + title + border.Paint(" "+Rule(width-5-l.Width(title))+"╮")
	}
	framed := append(make([]string, 0, len(lines)+2), top)
	side := border.Paint("│")
	for _, line := range lines {
		framed = append(framed, side+" "+l.Fit(line, width-2*FrameInset)+" "+side)
	}
	return append(framed, border.Paint("╰"+Rule(width-2)+"╯"))
}
