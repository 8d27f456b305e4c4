package space

import (
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
)

// None stands in for an id to say that no space is in use, not even the only one.
const None = "none"

// A choice is the content of state/space.json.
type choice struct {
	InUse string `json:"in_use"`
}

func (s Store) choiceFile() string { return filepath.Join(s.Dir, "state", "space.json") }

// Use makes a space, or [None], the one that later sessions work in.
func (s Store) Use(id string) error {
	text, err := humanjson.Indent(choice{id})
	if err != nil {
		return err
	}
	return disk.Write(s.choiceFile(), text, 0o600)
}

// Usual returns the space that a new session works in: the one last chosen, which
// may be [None], or else the only active one. It is empty if there is neither.
func (s Store) Usual() string {
	s.Warn = nil // whoever lists the spaces reports on them
	all, _ := s.List()
	chosen, _ := disk.ReadJSON[choice](s.choiceFile()) // a missing or broken choice is no choice
	stillThere := slices.ContainsFunc(all, func(sp Space) bool { return sp.ID == chosen.InUse && sp.Status != Archived })
	if stillThere || chosen.InUse == None {
		return chosen.InUse
	}
	active := slices.DeleteFunc(all, func(sp Space) bool { return sp.Status != Active })
	if len(active) == 1 {
		return active[0].ID
	}
	return ""
}

// InUse returns the id of the space in use, or "". chosen is an id or [None]
// that goes before the [Store.Usual] one, and may be empty.
func (s Store) InUse(chosen string) string {
	if chosen == "" {
		chosen = s.Usual()
	}
	if chosen == None {
		return ""
	}
	return chosen
}
