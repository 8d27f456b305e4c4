package space

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/shelf"
)

// Founding is the target of the decision that activated a space.
const Founding = "space_activation"

// A Decision is a rule that a person has confirmed.
type Decision struct {
	ID       string  `json:"id"`
	Scope    string  `json:"scope,omitempty"`
	Target   string  `json:"target,omitempty"`
	Decision string  `json:"decision"`
	Reason   string  `json:"reason,omitempty"`
	Weight   float64 `json:"weight,omitempty"`
	Status   string  `json:"status,omitempty"`
	// About is the target of the memory item that the decision was promoted from.
	About string `json:"about,omitempty"`
	// Supersedes is the id of the decision that this one replaced.
	Supersedes string    `json:"supersedes,omitempty"`
	CreatedAt  time.Time `json:"created_at,omitzero"`
}

func (d *Decision) identity() (*string, *time.Time) { return &d.ID, &d.CreatedAt }

// Check returns an error for a decision that the store would refuse.
func (d Decision) Check() error {
	return errors.Join(checkText("decision", d.Decision, d.Scope, d.Target, d.Reason), checkWeight(d.Weight))
}

// Subject is what the decision is about, as a person would name it.
func (d Decision) Subject() string {
	if d.Scope == "memory" { // its target is the item's id
		return d.About
	}
	return cmp.Or(d.About, d.Target)
}

// Concerns reports whether the decision's target is one of names, such as a
// character's slug, name and aliases.
func (d Decision) Concerns(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		want := words.Split(name)
		return len(want) > 1 && (words.Split(d.Target) == want || words.Split(d.About) == want)
	})
}

// Decisions returns all of a space's decisions, oldest first.
func (s Store) Decisions(id string) ([]Decision, error) {
	j, err := loadJournal[Decision](s, id, decisionsFile)
	for i, d := range j.records {
		j.records[i].Status = status(d.Status, Active)
		j.records[i].Weight = cmp.Or(d.Weight, 1)
	}
	s.settle(id, j)
	return j.records, err
}

// ActiveDecisions returns the decisions in force: the founding one, then by
// weight, then newest first. Given targets, it keeps those that concern one.
func (s Store) ActiveDecisions(id string, targets ...string) ([]Decision, error) {
	all, err := s.Decisions(id)
	all = slices.DeleteFunc(all, func(d Decision) bool { return d.Status != Active || len(targets) > 0 && !d.Concerns(targets...) })
	var founding []Decision
	if at := slices.IndexFunc(all, func(d Decision) bool { return d.Target == Founding }); at >= 0 {
		founding = append(founding, all[at])
		all = slices.Delete(all, at, at+1)
	}
	slices.Reverse(all)
	sorting.Stable(all, func(a, b Decision) int { return cmp.Compare(b.Weight, a.Weight) })
	return append(founding, all...), err
}

// Decision returns one decision, which must be in force.
func (s Store) Decision(id, decisionID string) (Decision, error) {
	found, _, err := s.inForce(id, decisionID)
	return found, err
}

func (s Store) inForce(id, decisionID string) (Decision, int, error) {
	all, err := s.Decisions(id)
	if err != nil {
		return Decision{}, 0, err
	}
	at := indexOf(all, decisionID)
	if at < 0 {
		return Decision{}, 0, &shelf.Missing{What: "decision", Name: decisionID, Known: idsOf(all)}
	}
	if all[at].Status != Active {
		return Decision{}, 0, fmt.Errorf("the decision %s is already %s; name one that is active", decisionID, all[at].Status)
	}
	return all[at], at, nil
}

// Decide records a decision. One that supersedes another ends it, and takes
// its scope, target and weight unless it has its own.
func (s Store) Decide(id string, d Decision) (Decision, error) {
	err := s.change(id, func(Space) error { return s.decide(id, &d) })
	return d, err
}

func (s Store) decide(id string, d *Decision) error {
	if d.Supersedes != "" && d.Target == "" {
		old, _, err := s.inForce(id, d.Supersedes)
		if err != nil {
			return err
		}
		d.Target, d.About = old.Target, old.About
	}
	return s.record(id, d)
}

// record stores a decision with the target that it has. The caller holds the lock.
func (s Store) record(id string, d *Decision) error {
	err := d.Check()
	old, at := Decision{}, -1
	if err == nil && d.Supersedes != "" {
		old, at, err = s.inForce(id, d.Supersedes)
	}
	if err != nil {
		return err
	}
	d.ID = ""
	d.Status = Active
	d.Decision = strings.TrimSpace(d.Decision)
	d.Scope = cmp.Or(d.Scope, old.Scope, "space")
	d.Weight = cmp.Or(d.Weight, old.Weight, 1)
	if at < 0 {
		return appendJournal(s, id, decisionsFile, "dec", d)
	}
	// Older programs go by the status alone, so mark all that has ended, a rival from another branch too.
	s.Warn = nil
	all, err := s.Decisions(id)
	if err != nil {
		return err
	}
	ended := []int{at}
	for i, other := range all {
		if other.Status == Superseded {
			ended = append(ended, i)
		}
	}
	if err := appendJournal(s, id, decisionsFile, "dec", d); err != nil {
		return err
	}
	return setStatus[Decision](s, id, decisionsFile, Superseded, ended...)
}

// Activate makes a space active, with the decision that founds it.
func (s Store) Activate(id string, d Decision) (Space, Decision, error) {
	var activated Space
	err := s.change(id, func(found Space) (err error) {
		activated, err = s.activate(found, &d)
		return err
	})
	return activated, d, err
}

func (s Store) activate(found Space, d *Decision) (Space, error) {
	d.Target = Founding
	if err := s.decide(found.ID, d); err != nil {
		return Space{}, err
	}
	if found.Status == Active {
		return found, nil // a new updated_at would only give two branches something to conflict over
	}
	found.Status, found.UpdatedAt = Active, d.CreatedAt
	return found, disk.EditJSON(filepath.Join(s.Folder(found.ID), "space.json"), 0o644, func(stored *Space) error {
		stored.Status, stored.UpdatedAt = Active, d.CreatedAt
		return nil
	})
}
