package shell

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/plaintext"
)

const (
	headBytes = 8 << 10
	tailBytes = 16 << 10
	// cutSlack is how far a cut may move to fall between lines or words, and so not inside a key.
	cutSlack = 512
)

// output keeps the start and the end of what a job has written since it was last read.
type output struct {
	mu         sync.Mutex
	head, tail []byte
	dropped    int
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	room := min(headBytes-len(o.head), len(p))
	o.head = append(o.head, p[:room]...)
	o.tail = append(o.tail, p[room:]...)
	if extra := len(o.tail) - tailBytes; extra > 0 {
		o.dropped += extra
		o.tail = o.tail[:copy(o.tail, o.tail[extra:])]
	}
	return len(p), nil
}

// take returns clean text. Unless it is the last, half a character stays for next time.
func (o *output) take(last bool) (text string, cut bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	head, tail, dropped := o.head, o.tail, o.dropped
	o.head, o.tail, o.dropped = nil, nil, 0
	if dropped == 0 {
		tail = append(head, tail...)
		head = nil
	}
	if !last {
		whole := wholeCharacters(tail)
		o.head = bytes.Clone(tail[whole:])
		tail = tail[:whole]
	}
	if dropped == 0 {
		return clean(string(tail)), false
	}
	end := wholeCharacters(head)
	start := 0
	for start < utf8.UTFMax && !utf8.RuneStart(tail[start]) {
		start++
	}
	for _, breaks := range []string{" \t\"'=,", "\n"} {
		if i := bytes.LastIndexAny(head[headBytes-cutSlack:], breaks); i >= 0 {
			end = headBytes - cutSlack + i
		}
		if i := bytes.IndexAny(tail[:cutSlack], breaks); i >= 0 {
			start = i + 1
		}
	}
	dropped += len(head) - end + start
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", clean(string(head[:end])), dropped, clean(string(tail[start:]))), true
}

// wholeCharacters returns the length of data without a character that it cuts short.
func wholeCharacters(data []byte) int {
	for i := len(data) - 1; i >= max(len(data)-utf8.UTFMax, 0); i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) {
				return i
			}
			break
		}
	}
	return len(data)
}

// clean makes a command's output safe to show. Of a line that was redrawn, as
// a progress bar is, it keeps the last drawing.
func clean(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		body, newline := strings.CutSuffix(line, "\n")
		drawn := ""
		for drawing := range strings.SplitSeq(body, "\r") {
			drawing = plaintext.Clean(drawing)
			if drawing != "" {
				drawn = drawing
			}
		}
		kept.WriteString(drawn)
		if newline {
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}
