package webapp

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
)

// beforeLastRun returns the events that the thread showed when its last,
// unfinished run began. They hold what no session does: answered questions,
// errors and notices. An answer that began the run is kept with them.
func (c *sessionClaim) beforeLastRun(ctx context.Context) ([]json.RawMessage, error) {
	var shown []json.RawMessage
	settled := 0
	for line, err := range c.store.Events(ctx, c.id, 0) {
		if err != nil {
			return nil, err
		}
		shown = append(shown, line)
		switch typeOf(line) {
		case control.TypeCleared:
			shown, settled = nil, 0
		case rind.TypeRunFinished:
			settled = len(shown)
		case rind.TypeApprovalResponse:
			if settled == len(shown)-1 {
				settled++
			}
		}
	}
	return shown[:settled], nil
}

// rewindReport returns the notice that followed a rewind, if the thread hasn't been drawn again since.
func (c *sessionClaim) rewindReport(ctx context.Context) (report []rind.Event) {
	previous := ""
	for line, err := range c.store.Events(ctx, c.id, 0) {
		var e rind.Event
		if err != nil || json.Unmarshal(line, &e) != nil {
			return nil // the conversation can be drawn without it
		}
		if e.Type == control.TypeCleared {
			report = nil
		}
		if previous == control.TypeRewound && e.Type == rind.TypeNotice {
			report = []rind.Event{e}
		}
		previous = e.Type
	}
	return report
}

func typeOf(line json.RawMessage) string {
	var event struct{ Type string }
	_ = json.Unmarshal(line, &event) // the server encoded it
	return event.Type
}

func hasRewind(lines []json.RawMessage) bool {
	return slices.ContainsFunc(lines, func(line json.RawMessage) bool { return typeOf(line) == control.TypeRewound })
}
