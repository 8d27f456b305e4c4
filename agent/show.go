package agent

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/rind/rind"
)

// The keys by which an [Amendment] names an event. It means the newest with that key.
func callKey(id string) string         { return "call:" + id }
func resultKey(id string) string       { return "result:" + id }
func approvalKey(id string) string     { return "approval:" + id }
func replyKey(task string) string      { return "reply:" + task }
func compactionKey(task string) string { return "compaction:" + task }

// show emits an event that a replay draws too, and stores what the interceptors
// made of it. Like [rind.Run.Deliver], it returns the event as the reader got it.
func (t *turn) show(key string, e rind.Event) (rind.Event, error) {
	sent, passed, err := t.run.Dispatch(e)
	return sent, cmp.Or(t.amend(amendment(key, e, sent, passed)), err)
}

// amendment returns nil for an event that reached the reader as it was.
func amendment(key string, original, sent rind.Event, passed bool) *Amendment {
	if !passed {
		return &Amendment{Of: key}
	}
	if original.Data == nil {
		original.Data = struct{}{} // as the runtime does
	}
	sameType := sent.Type == original.Type
	if sameType && reflect.DeepEqual(sent.Data, original.Data) {
		return nil
	}
	before, _ := json.Marshal(original.Data) // if it fails, the two differ
	after, err := json.Marshal(sent.Data)
	switch {
	case err != nil:
		return &Amendment{Of: key}
	case sameType && bytes.Equal(before, after):
		return nil
	}
	return &Amendment{Of: key, Event: &rind.Event{ID: original.ID, Type: sent.Type, Data: sent.Data}}
}

func (t *turn) amend(a *Amendment) error {
	if a == nil {
		return nil
	}
	return t.record(Entry{Amendment: a})
}

// storeAndShow stores an event for replays, and emits it.
func (t *turn) storeAndShow(e rind.Event) error {
	key := rand.Text()
	if err := t.record(Entry{Event: &e, EventKey: key}); err != nil {
		return err
	}
	_, err := t.show(key, e)
	return err
}

// emit sends an event that no replay draws, and whose fate doesn't matter to the
// loop. If the run was cancelled, the loop learns that from its context.
func (t *turn) emit(e rind.Event) { _ = t.run.Emit(e) }

func (t *turn) warn(message string) { t.emit(rind.Notice{Message: message, Warning: true}.Event()) }

func isRefusal(err error) bool {
	_, refused := errors.AsType[*rind.Refusal](err)
	return refused
}
