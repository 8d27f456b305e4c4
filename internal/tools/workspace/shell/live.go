package shell

import (
	"bytes"
	"sync"
	"time"
)

const (
	// liveEvery is the time between pieces of live output. A quicker command has only its result.
	liveEvery = 150 * time.Millisecond
	liveBytes = 16 << 10
)

// A live holds the newest lines that have not been shown yet, so a slow reader never holds a command up.
type live struct {
	mu      sync.Mutex
	lines   []byte
	skipped bool
}

func (l *live) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, p...)
	if extra := len(l.lines) - liveBytes; extra > 0 {
		_, whole, _ := bytes.Cut(l.lines[extra:], []byte("\n"))
		l.lines = l.lines[:copy(l.lines, whole)]
		l.skipped = true
	}
	return len(p), nil
}

func (l *live) take() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := string(l.lines)
	if text != "" && text[len(text)-1] != '\n' {
		text += "\n"
	}
	if l.skipped {
		text = "[lines left out]\n" + text
	}
	l.lines, l.skipped = nil, false
	return text
}

// follow gives show the lines as they come, until stop is called. Once it has shown any, it shows the last ones too.
func (l *live) follow(show func(string)) (stop func()) {
	done := make(chan struct{})
	var following sync.WaitGroup
	shown := false
	pass := func() {
		if text := l.take(); text != "" {
			shown = true
			show(text)
		}
	}
	following.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(liveEvery):
				pass()
			}
		}
	})
	return func() {
		close(done)
		following.Wait()
		if shown {
			pass()
		}
		l.take() // the result has these
	}
}
