package shell

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
)

// maxHeld is how much an echo holds back before it gives up on the end of a line or a key.
const maxHeld = 64 << 10

// An echo passes output on in whole lines and whole private keys, since
// neither can be cleaned or redacted in halves.
type echo struct {
	to     io.Writer
	redact func(string) string
	// writing is set while a reader that may be slow, such as a pager, is given text.
	writing atomic.Bool

	mu   sync.Mutex
	held []byte
}

func (e *echo) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.held = append(e.held, p...)
	ready := bytes.LastIndexByte(e.held, '\n') + 1
	if marker := bytes.LastIndex(e.held[:ready], []byte("PRIVATE KEY")); marker >= 0 {
		line := bytes.LastIndexByte(e.held[:marker], '\n') + 1
		before := e.held[line:marker]
		opensKey := bytes.Contains(before, []byte("-BEGIN ")) && !bytes.Contains(before, []byte("-END "))
		if opensKey {
			ready = line
		}
	}
	if len(e.held)-ready > maxHeld {
		ready = bytes.LastIndexAny(e.held, " \t\n\",") + 1
		if len(e.held)-ready > cutSlack {
			ready = wholeCharacters(e.held)
		}
	}
	e.pass(ready)
	return len(p), nil
}

func (e *echo) flush() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.pass(len(e.held))
}

func (e *echo) pass(length int) {
	if length == 0 {
		return
	}
	e.writing.Store(true)
	defer e.writing.Store(false)
	_, _ = io.WriteString(e.to, e.redact(clean(string(e.held[:length])))) // the result has the output too
	e.held = e.held[:copy(e.held, e.held[length:])]
}

// discard drops what is held, which may be half a secret.
func (e *echo) discard() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.held = nil
}
