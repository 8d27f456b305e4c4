package space

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rind/rind/internal/studio/shelf"
)

// This file has the changes that a person makes while looking at a space. Each
// fails with [shelf.ErrChanged] if its record is no longer as they saw it.

// Found is [Store.Activate] for a space that is still a draft.
func (s Store) Found(id string, d Decision) error {
	return s.change(id, func(found Space) error {
		if found.Status != Draft {
			return fmt.Errorf("the space %s is no longer a draft: %w", id, shelf.ErrChanged)
		}
		_, err := s.activate(found, &d)
		return err
	})
}

// Reword replaces the decision d.Supersedes, if that is still in force. Unlike [Store.Decide], it can clear the target.
func (s Store) Reword(id string, d Decision) (Decision, error) {
	err := s.change(id, func(Space) error {
		all, at, err := s.decisionThatIs(id, d.Supersedes, Active)
		if err != nil {
			return err
		}
		old := all[at]
		if d.Target == old.Subject() {
			d.Target, d.About = old.Target, old.About
		} else if cmp.Or(d.Scope, old.Scope) == "memory" {
			d.Target, d.About = old.Target, d.Target
		}
		return s.record(id, &d)
	})
	return d, err
}

// Withdraw ends a decision, and puts none in its place.
func (s Store) Withdraw(id, decisionID string) error {
	return s.change(id, func(Space) error {
		_, at, err := s.decisionThatIs(id, decisionID, Active)
		if err != nil {
			return err
		}
		return setStatus[Decision](s, id, decisionsFile, Superseded, at)
	})
}

// Reinstate undoes [Store.Withdraw].
func (s Store) Reinstate(id, decisionID string) error {
	return s.change(id, func(Space) error {
		all, at, err := s.decisionThatIs(id, decisionID, Superseded)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(all, func(d Decision) bool { return d.Supersedes == decisionID }) {
			return fmt.Errorf("another decision has replaced %s: %w", decisionID, shelf.ErrChanged)
		}
		return setStatus[Decision](s, id, decisionsFile, Active, at)
	})
}

func (s Store) decisionThatIs(id, decisionID, state string) (all []Decision, at int, err error) {
	all, err = s.Decisions(id)
	if err != nil {
		return nil, 0, err
	}
	at = indexOf(all, decisionID)
	if at < 0 {
		return nil, 0, &shelf.Missing{What: "decision", Name: decisionID, Known: idsOf(all)}
	}
	if all[at].Status != state {
		return nil, 0, fmt.Errorf("the decision is now %s: %w", all[at].Status, shelf.ErrChanged)
	}
	return all, at, nil
}

// Origins gives, for each decision's id, the id of the first in its line of replacements.
func Origins(oldestFirst []Decision) map[string]string {
	origins := map[string]string{}
	for _, d := range oldestFirst {
		origins[d.ID] = d.ID
		if first, replaces := origins[d.Supersedes]; replaces {
			origins[d.ID] = first
		}
	}
	return origins
}

// Accept is [Store.Promote] for an item that is still open. One that proposes to found a draft space activates it.
func (s Store) Accept(id, itemID string) error {
	return s.change(id, func(found Space) error {
		item, at, err := s.memoryItemThatIs(id, itemID, MemoryItem.Open)
		if err != nil {
			return err
		}
		d, _, err := s.promotion(id, itemID, Decision{})
		if err != nil {
			return err
		}
		if item.Target == Founding && found.Status == Draft {
			_, err = s.activate(found, &Decision{Decision: item.Content})
		} else {
			err = s.decide(id, &d)
		}
		if err != nil {
			return err
		}
		return setStatus[MemoryItem](s, id, memoryFile, Promoted, at)
	})
}

// Decline is [Store.Reject] for an item that is still open.
func (s Store) Decline(id, itemID string) error {
	return s.markMemoryItem(id, itemID, MemoryItem.Open, Rejected)
}

// Reopen undoes [Store.Decline].
func (s Store) Reopen(id, itemID string) error {
	return s.markMemoryItem(id, itemID, func(m MemoryItem) bool { return m.Status == Rejected }, Provisional)
}

func (s Store) markMemoryItem(id, itemID string, asSeen func(MemoryItem) bool, state string) error {
	return s.change(id, func(Space) error {
		_, at, err := s.memoryItemThatIs(id, itemID, asSeen)
		if err != nil {
			return err
		}
		return setStatus[MemoryItem](s, id, memoryFile, state, at)
	})
}

func (s Store) memoryItemThatIs(id, itemID string, asSeen func(MemoryItem) bool) (MemoryItem, int, error) {
	item, at, err := s.memoryItem(id, itemID)
	if err == nil && !asSeen(item) {
		return MemoryItem{}, 0, fmt.Errorf("the proposal is now %s: %w", item.Status, shelf.ErrChanged)
	}
	return item, at, err
}

// MarkAsset takes an asset from one status to another.
func (s Store) MarkAsset(id, assetID, from, to string) error {
	return s.change(id, func(Space) error {
		a, err := s.Asset(id, assetID)
		if err != nil {
			return err
		}
		if a.Status != from {
			return fmt.Errorf("the asset %s is now %s: %w", assetID, a.Status, shelf.ErrChanged)
		}
		return s.weigh(id, assetID, a.Weight, to)
	})
}
