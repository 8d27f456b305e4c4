package space

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/shelf"
)

// A MemoryItem is something noticed. It binds no one until it is promoted.
type MemoryItem struct {
	ID      string  `json:"id"`
	Kind    string  `json:"kind,omitempty"`
	Scope   string  `json:"scope,omitempty"`
	Target  string  `json:"target,omitempty"`
	Content string  `json:"content"`
	Source  string  `json:"source,omitempty"`
	Weight  float64 `json:"weight,omitempty"`
	Status  string  `json:"status,omitempty"`
	// Supersedes is the decision that promoting the item would replace, or an item that it replaces.
	Supersedes string    `json:"supersedes,omitempty"`
	CreatedAt  time.Time `json:"created_at,omitzero"`
	UpdatedAt  time.Time `json:"updated_at,omitzero"`
}

func (m *MemoryItem) identity() (*string, *time.Time) { return &m.ID, &m.CreatedAt }

// Open reports whether the item is still to be promoted or rejected.
func (m MemoryItem) Open() bool {
	return !slices.Contains([]string{Promoted, Rejected, Superseded}, m.Status)
}

// Memory returns a space's memory items, oldest first.
func (s Store) Memory(id string) ([]MemoryItem, error) {
	j, err := loadJournal[MemoryItem](s, id, memoryFile)
	all := j.records
	if err != nil || len(all) == 0 {
		return nil, err
	}
	for i, m := range all {
		all[i].Status = status(m.Status, Provisional)
	}
	for i, m := range all {
		at := slices.Index(j.ids, m.Supersedes)
		if at >= 0 && at != i && m.Status != Rejected && all[at].Open() {
			all[at].Status = Superseded
		}
	}
	s.Warn = nil // whoever reads the decisions reports on them
	decisions, err := s.Decisions(id)
	for _, d := range decisions {
		// OpenMelon leaves a promoted item as it was.
		if at, _ := j.meant(d.Target, Promoted); at >= 0 && d.Scope == "memory" {
			all[at].Status = Promoted
		}
	}
	return all, err
}

// memoryItem returns an item, and its place in the file.
func (s Store) memoryItem(id, itemID string) (MemoryItem, int, error) {
	all, err := s.Memory(id)
	if err != nil {
		return MemoryItem{}, 0, err
	}
	at := indexOf(all, itemID)
	if at < 0 {
		return MemoryItem{}, 0, &shelf.Missing{What: "memory item", Name: itemID, Known: idsOf(all)}
	}
	return all[at], at, nil
}

func (s Store) unpromoted(id, itemID string) (MemoryItem, int, error) {
	item, at, err := s.memoryItem(id, itemID)
	if err == nil && item.Status == Promoted {
		return MemoryItem{}, 0, fmt.Errorf("the memory item %s is already promoted; supersede its decision to change it", itemID)
	}
	return item, at, err
}

// Remember records a memory item.
func (s Store) Remember(id string, m MemoryItem) (MemoryItem, error) {
	m.Kind = status(m.Kind, "observation")
	m.Status = status(m.Status, Provisional)
	m.Weight = cmp.Or(m.Weight, 0.5)
	m.CreatedAt = time.Now().UTC()
	m.UpdatedAt = m.CreatedAt
	err := errors.Join(checkText("content", m.Content, m.Kind, m.Scope, m.Target, m.Source), checkWeight(m.Weight),
		checkChoice("status", m.Status, Provisional, Active, Promoted, Rejected))
	if err == nil && m.ID != "" {
		err = slug.Check("memory id", m.ID)
	}
	if err == nil {
		err = s.change(id, func(Space) error { return appendJournal(s, id, memoryFile, "mem", &m) })
	}
	return m, err
}

// Promotion returns the decision that [Store.Promote] would record.
func (s Store) Promotion(id, itemID string, d Decision) (Decision, error) {
	d, _, err := s.promotion(id, itemID, d)
	return d, err
}

func (s Store) promotion(id, itemID string, d Decision) (Decision, int, error) {
	item, at, err := s.unpromoted(id, itemID)
	if err != nil {
		return d, 0, err
	}
	d.Decision = cmp.Or(d.Decision, item.Content)
	decisions, err := s.Decisions(id)
	if err != nil {
		return d, 0, err
	}
	if replaced := successor(decisions, item.Supersedes); replaced != "" {
		d.Supersedes = replaced
	} else {
		d.Scope = "memory"
		d.Target = cmp.Or(d.Target, itemID)
		d.About = item.Target
	}
	return d, at, nil
}

// Promote makes a decision of a memory item, in the item's words if d has none.
func (s Store) Promote(id, itemID string, d Decision) (Decision, error) {
	err := s.change(id, func(Space) (err error) {
		var at int
		d, at, err = s.promotion(id, itemID, d)
		if err != nil {
			return err
		}
		if err := s.decide(id, &d); err != nil {
			return err
		}
		return setStatus[MemoryItem](s, id, memoryFile, Promoted, at)
	})
	return d, err
}

// Reject takes a memory item out of the context packet.
func (s Store) Reject(id, itemID string) error {
	return s.change(id, func(Space) error {
		_, at, err := s.unpromoted(id, itemID)
		if err != nil {
			return err
		}
		return setStatus[MemoryItem](s, id, memoryFile, Rejected, at)
	})
}
