package tui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/render/cells"
)

// An editor is text with a caret, which moves by whole characters.
type editor struct {
	*cells.Look
	text string
	// caret is a byte offset.
	caret     int
	multiline bool
	secret    bool
	// width and top are those of the last drawing.
	width, top int
}

func (e *editor) set(text string) {
	e.text = plaintext.Clean(text)
	e.caret = len(e.text)
}

// lineFeeds returns pasted text with every line ending as a line feed.
func lineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (e *editor) insert(text string) {
	text = plaintext.Clean(lineFeeds(text))
	if !e.multiline {
		text = strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " ")
	}
	e.replace(e.caret, e.caret, text)
}

func (e *editor) replace(from, to int, text string) {
	e.text, e.caret = e.text[:from]+text+e.text[to:], from+len(text)
}

// key edits, and reports whether the key was one for editing.
func (e *editor) key(msg tea.KeyPressMsg) bool {
	if text := typed(msg); text != "" {
		e.insert(text)
		return true
	}
	switch keyName(msg) {
	case "left", "ctrl+b":
		e.caret = e.before()
	case "right":
		e.caret = e.after()
	case "ctrl+left", "alt+left", "alt+b":
		e.caret = e.wordStart()
	case "ctrl+right", "alt+right", "alt+f":
		e.caret = e.wordEnd()
	case "home", "ctrl+a":
		e.caret = e.lineStart()
	case "end", "ctrl+e":
		e.caret = e.lineEnd()
	case "up":
		return e.climb(-1)
	case "down":
		return e.climb(1)
	case "backspace", "shift+backspace", "ctrl+h":
		e.replace(e.before(), e.caret, "")
	case "delete", "ctrl+d":
		e.replace(e.caret, e.after(), "")
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		e.replace(e.wordStart(), e.caret, "")
	case "alt+d":
		e.replace(e.caret, e.wordEnd(), "")
	case "ctrl+u":
		e.replace(e.lineStart(), e.caret, "")
	case "ctrl+k":
		e.replace(e.caret, max(e.lineEnd(), e.after()), "")
	case "shift+enter", "ctrl+j", "alt+enter":
		e.insert("\n")
	default:
		return false
	}
	return true
}

func (e *editor) lineStart() int { return strings.LastIndexByte(e.text[:e.caret], '\n') + 1 }

func (e *editor) lineEnd() int {
	line, _, _ := strings.Cut(e.text[e.caret:], "\n")
	return e.caret + len(line)
}

func (e *editor) before() int {
	start := max(e.caret-1, 0)
	for at := e.lineStart(); at < e.caret; {
		char, _ := e.Next(e.text[at:])
		start, at = at, at+len(char)
	}
	return start
}

func (e *editor) after() int {
	if e.caret == len(e.text) {
		return e.caret
	}
	char, _ := e.Next(e.text[e.caret:])
	return e.caret + len(char)
}

func notSpace(r rune) bool { return !unicode.IsSpace(r) }

func (e *editor) wordStart() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.text[:e.caret], unicode.IsSpace), notSpace))
}

func (e *editor) wordEnd() int {
	return len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(e.text[e.caret:], unicode.IsSpace), notSpace))
}

// A row is the byte range of the text that one screen line shows.
type row struct{ from, to int }

// rows wraps the text, and finds the caret's row.
func (e *editor) rows() (rows []row, current int) {
	offset := 0
	for line := range strings.SplitSeq(e.text, "\n") {
		from := offset
		for _, cut := range e.Cuts(line, e.width-1) { // the last cell is the caret's
			if from <= e.caret {
				current = len(rows)
			}
			rows, from = append(rows, row{from, offset + cut}), offset+cut
		}
		offset += len(line) + 1
	}
	return rows, current
}

// climb moves the caret up or down a row, if there is one.
func (e *editor) climb(by int) bool {
	rows, current := e.rows()
	if current+by < 0 || current+by >= len(rows) {
		return false
	}
	column, target := e.Width(e.text[rows[current].from:e.caret]), rows[current+by]
	wraps := target.to < len(e.text) && e.text[target.to] != '\n'
	for e.caret = target.from; e.caret < target.to; {
		char, width := e.Next(e.text[e.caret:])
		column -= width
		if column < 0 || wraps && e.caret+len(char) == target.to {
			break
		}
		e.caret += len(char)
	}
	return true
}

// draw returns at most height lines around the caret, and the caret's place in them.
func (e *editor) draw(width, height int) ([]string, tea.Position) {
	e.width = width
	if e.secret {
		dots := min(utf8.RuneCountInString(e.text), max(width-1, 0))
		return []string{strings.Repeat("•", dots)}, tea.Position{X: min(utf8.RuneCountInString(e.text[:e.caret]), dots)}
	}
	rows, current := e.rows()
	e.top = max(min(e.top, current, len(rows)-height), current-height+1, 0)
	var lines []string
	for _, r := range rows[e.top:min(e.top+height, len(rows))] {
		lines = append(lines, e.Cut(strings.ReplaceAll(e.text[r.from:r.to], "\t", cells.Tab), 0, width))
	}
	return lines, tea.Position{X: min(e.Width(e.text[rows[current].from:e.caret]), max(width-1, 0)), Y: current - e.top}
}
