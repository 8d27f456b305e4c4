package shots

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
)

// Redraw gives each of the shots a new take. If the same shots were asked for
// last time, and that was killed or failed in part, it draws only the rest.
func (e Episode) Redraw(ctx context.Context, call *agent.Call, shotIDs []string) ([]Outcome, error) {
	// The note has how many takes each shot had when the redraw began.
	note := filepath.Join(e.home.Dir, "state", "redraws", e.Space, e.ID+".json")
	had, _ := disk.ReadJSON[map[string]int](note) // without it, this is a new redraw
	if !slices.Equal(slices.Sorted(maps.Keys(had)), slices.Sorted(slices.Values(shotIDs))) {
		had = map[string]int{}
		for _, id := range shotIDs {
			had[id] = e.drawnCount(id)
		}
		text, err := humanjson.Indent(had)
		if err != nil {
			return nil, err
		}
		if err := disk.Write(note, text, 0o644); err != nil {
			return nil, err
		}
	}
	var orders []Order
	for _, id := range shotIDs {
		orders = append(orders, Order{Shot: id, Again: e.drawnCount(id) <= had[id]})
	}
	outcomes, err := e.Draw(ctx, call, orders)
	if err != nil || slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Err != nil }) {
		return outcomes, err
	}
	return outcomes, os.Remove(note)
}

func (e Episode) drawnCount(shotID string) (count int) {
	for _, take := range e.Takes(shotID) {
		if take.Provenance.Model != "" {
			count++
		}
	}
	return count
}
