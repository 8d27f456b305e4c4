package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
)

// spinEvery is the time between frames of the spinner, which turns only during a run.
const spinEvery = 100 * time.Millisecond

type spinMsg struct{}

func spin() tea.Cmd { return tea.Tick(spinEvery, func(time.Time) tea.Msg { return spinMsg{} }) }

func spinner(elapsed time.Duration) string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[int(max(elapsed, 0)/spinEvery)%len(frames)])
}

// An activity is the status line: what the turn in progress is doing.
type activity struct {
	began   time.Time
	doing   string
	in, out int
	// retry is the last one, until its request says something; it is sent at retryAt.
	retry      *rind.Retry
	retryAt    time.Time
	cancelling bool
	// sentSince counts the inputs that were queued while cancelling.
	sentSince int
}

func (a *activity) apply(e rind.Event, now time.Time) {
	var doing string
	switch data := e.Data.(type) {
	case rind.UserText, rind.ToolResult:
		doing = "Working"
	case rind.ReasoningDelta:
		doing = "Thinking"
	case rind.TextDelta:
		doing = "Writing"
	case rind.ToolCall:
		doing = "Running " + data.Name
	case rind.Retry:
		a.retry, a.retryAt = &data, now.Add(time.Duration(data.WaitMS)*time.Millisecond)
	case rind.Usage:
		a.in += data.InputTokens + data.CachedTokens + data.CacheWriteTokens
		a.out += data.OutputTokens
	}
	if doing != "" {
		a.doing, a.retry = doing, nil
		if e.Meta.Agent != "" {
			a.doing = e.Meta.Agent + " › " + doing
		}
	}
}

func (a *activity) draw(t *terminal, now time.Time, width int) []string {
	elapsed := now.Sub(a.began)
	style, doing := t.Accent, plaintext.Line(a.doing, 80)+"…"
	facts := caption.Elapsed(elapsed)
	if a.in+a.out > 0 {
		facts += " · ↑" + caption.Tokens(a.in) + " ↓" + caption.Tokens(a.out)
	}
	facts = t.Muted.Paint("  " + facts + " · esc to cancel")
	switch {
	case a.cancelling:
		style, doing, facts = t.Warn, "Cancelling…", ""
	case a.retry != nil:
		// The cause gets a line of its own, so that a narrow window still shows it.
		cause := t.Warn.Paint("! " + caption.Retry(*a.retry, a.retryAt.Sub(now)))
		return []string{t.Clip(cause, width), t.Clip(t.Warn.Paint(spinner(elapsed)+" Waiting…")+facts, width)}
	}
	return []string{t.Clip(style.Paint(spinner(elapsed)+" "+t.Clip(doing, max(width-t.Width(facts)-2, 8)))+facts, width)}
}
