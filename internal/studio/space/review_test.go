package space_test

import (
	"errors"
	"testing"

	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/studiotest"
)

func TestRewordingKeepsADecisionsLineAndItsMemoryItem(t *testing.T) {
	s := space.Open(studiotest.Empty(t))
	must(s.Create(space.Space{ID: "market"}, ""))
	item := must(s.Remember("market", space.MemoryItem{Content: "A red apron", Target: "mei"}))
	if err := s.Accept("market", item.ID); err != nil {
		t.Fatal(err)
	}
	first := must(s.ActiveDecisions("market"))[0]
	last := first
	for _, subject := range []string{"mei", "bao", ""} {
		last = must(s.Reword("market", space.Decision{Decision: "A blue apron", Target: subject, Supersedes: last.ID}))
		if last.Subject() != subject || last.Target != item.ID {
			t.Errorf("reworded to be about %q: %+v", subject, last)
		}
	}
	if origin := space.Origins(must(s.Decisions("market")))[last.ID]; origin != first.ID {
		t.Errorf("it stems from %s, want %s", origin, first.ID)
	}

	// Withdrawing the last brings back neither an earlier wording nor the proposal.
	err := s.Withdraw("market", last.ID)
	if whole := must(s.Whole("market")); err != nil || len(whole.Decisions)+len(whole.MemoryItems) > 0 {
		t.Fatalf("withdrawn: %+v: %v", whole, err)
	}
	err = s.Reinstate("market", last.ID)
	active, readErr := s.ActiveDecisions("market")
	if errors.Join(err, readErr) != nil || len(active) != 1 || active[0].ID != last.ID {
		t.Errorf("reinstated: %+v: %v", active, err)
	}
}
