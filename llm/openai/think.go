package openai

import (
	"bytes"
	"strings"
)

const (
	openTag  = "<think>"
	closeTag = "</think>"
	space    = " \t\r\n"
	// maxIndent is how much space is held back in case a tag follows.
	maxIndent = 64
)

// thinkTags separates the reasoning that opens a reply, between <think> tags, from
// the text, wherever the stream cuts the tags.
type thinkTags struct {
	state int
	// held may turn out to be the start of a tag.
	held string
}

const (
	undecided = iota
	thinking
	justClosed
	speaking
)

func (t *thinkTags) split(piece string) (thought, text string) {
	rest := t.held + piece
	t.held = ""
	if t.state == undecided {
		start := strings.TrimLeft(rest, space)
		switch {
		case len(rest)-len(start) > maxIndent:
			t.state = speaking
		case strings.HasPrefix(start, openTag):
			t.state, rest = thinking, start[len(openTag):]
		case strings.HasPrefix(openTag, start):
			t.held = rest
			return "", ""
		default:
			t.state = speaking
		}
	}
	if t.state == thinking {
		var closed bool
		thought, rest, closed = strings.Cut(rest, closeTag)
		if !closed {
			if at := strings.LastIndexByte(thought, '<'); at >= 0 && strings.HasPrefix(closeTag, thought[at:]) {
				thought, t.held = thought[:at], thought[at:]
			}
			return thought, ""
		}
		t.state = justClosed
	}
	if t.state == justClosed {
		rest = strings.TrimLeft(rest, space)
		if rest != "" {
			t.state = speaking
		}
	}
	return thought, rest
}

func (t *thinkTags) flush() (thought, text string) {
	if t.state == thinking {
		return t.held, ""
	}
	return "", t.held
}

// afterLoneClosingTag drops the reasoning of a model whose template opened the tag for it.
// A tag is ordinary text if it was opened, is in a code block, doesn't end its line,
// or has neither text nor calls after it.
func afterLoneClosingTag(text []byte, hasCalls bool) []byte {
	if !bytes.Contains(text, []byte(closeTag)) {
		return text
	}
	rest, fence := text, ""
	for raw := range bytes.Lines(text) {
		rest = rest[len(raw):]
		line := string(bytes.Trim(raw, space))
		indented := bytes.HasPrefix(raw, []byte("    ")) || raw[0] == '\t'
		switch {
		case fence != "":
			if strings.HasPrefix(line, fence) {
				fence = ""
			}
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			fence = strings.TrimSuffix(line, strings.TrimLeft(line, line[:1]))
		case strings.Contains(line, openTag):
			return text
		case strings.HasSuffix(line, closeTag) && !indented:
			answer := bytes.TrimLeft(rest, space)
			if len(answer) > 0 || hasCalls {
				return answer
			}
		}
	}
	return text
}
