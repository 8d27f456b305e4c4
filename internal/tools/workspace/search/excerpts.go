package search

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// maxContext is the most lines that are shown on each side of a match.
const maxContext = 20

// A match is a matching line, in the block of whole lines that holds it.
type match struct {
	number, start int
	line, block   []byte
}

// A listing writes matches as grep does: name:number:text for a match,
// name-number-text for a line near one, and -- between runs.
type listing struct {
	strings.Builder
	context int
	name    string
	// last is the newest line written of this file, and after has the lines
	// that follow it, which wait because the next match may be among them.
	last  int
	after []string
}

func (l *listing) beginFile(name string) { l.name, l.last = name, 0 }

func (l *listing) endFile() { l.writeAfter(len(l.after)) }

func (l *listing) add(m match, text string) {
	l.writeAfter(m.number - l.last - 1)
	before := linesBefore(m.block[:m.start], min(l.context, m.number-l.last-1))
	first := m.number - len(before)
	if l.context > 0 && l.Len() > 0 && (l.last == 0 || first > l.last+1) {
		l.WriteString("--\n")
	}
	for i, line := range before {
		fmt.Fprintf(l, "%s-%d-%s\n", l.name, first+i, line)
	}
	fmt.Fprintf(l, "%s:%d:%s\n", l.name, m.number, text)
	l.last = m.number
	_, rest, _ := bytes.Cut(m.block[m.start:], []byte{'\n'})
	for line := range bytes.Lines(rest) {
		if len(l.after) == l.context {
			break
		}
		l.after = append(l.after, nearby(line))
	}
}

func (l *listing) writeAfter(most int) {
	for _, line := range l.after[:max(min(len(l.after), most), 0)] {
		l.last++
		fmt.Fprintf(l, "%s-%d-%s\n", l.name, l.last, line)
	}
	l.after = nil
}

func linesBefore(text []byte, count int) (lines []string) {
	for len(lines) < count && len(text) > 0 {
		start := bytes.LastIndexByte(text[:len(text)-1], '\n') + 1
		lines = append([]string{nearby(text[start:])}, lines...)
		text = text[:start]
	}
	return lines
}

func nearby(line []byte) string {
	text := string(bytes.TrimRight(line, "\r\n"))
	if len(text) > maxLineBytes {
		text = plaintext.Head(text, maxLineBytes) + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
