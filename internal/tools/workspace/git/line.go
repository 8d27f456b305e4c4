package git

import (
	"context"
	"sync/atomic"
	"time"
)

// A Line keeps the repository's one-line summary for a sidebar, which can't wait for git.
type Line struct {
	summary func(context.Context) string
	changed func()
	text    atomic.Pointer[string]
	fresh   atomic.Bool
}

// NewLine asks git nothing yet. changed is called each time that git has answered.
func NewLine(summary func(context.Context) string, changed func()) *Line {
	return &Line{summary: summary, changed: changed}
}

// Expire has the next [Line.String] ask git again.
func (l *Line) Expire() { l.fresh.Store(false) }

// String returns git's last answer at once, and asks again in the background if that has expired.
func (l *Line) String() string {
	if l.fresh.CompareAndSwap(false, true) {
		go l.refresh()
	}
	if text := l.text.Load(); text != nil {
		return *text
	}
	return ""
}

func (l *Line) refresh() {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	l.text.Store(new(l.summary(ctx)))
	l.changed()
}
