package space

import (
	"cmp"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/shelf"
)

// InOrder returns a space's episodes by number, the first episode first.
// Two that share a number, as two branches can leave them, go by age.
func (s Store) InOrder(id string) ([]Episode, error) {
	parent, err := s.path(id, "episodes")
	if err != nil {
		return nil, err
	}
	all, err := shelf.ReadAll(s.Home, parent, func(name string) (Episode, error) { return s.storedEpisode(id, name) })
	sorting.Stable(all, byAge)
	number(all)
	sorting.Stable(all, func(a, b Episode) int { return cmp.Compare(a.Number, b.Number) })
	return all, err
}

// byAge puts undated episodes last, with "ep2" before "ep10". It doesn't ask
// for the times of files, which change with every edit and every clone.
func byAge(a, b Episode) int {
	switch {
	case a.CreatedAt.IsZero() && !b.CreatedAt.IsZero():
		return 1
	case b.CreatedAt.IsZero() && !a.CreatedAt.IsZero():
		return -1
	}
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(firstNumber(a.ID), firstNumber(b.ID)), cmp.Compare(a.ID, b.ID))
}

// firstNumber returns the first run of digits in a name, or 0.
func firstNumber(name string) int {
	value, begun := 0, false
	for _, r := range name {
		digit := '0' <= r && r <= '9'
		if begun && !digit {
			break
		}
		if digit {
			value, begun = value*10+int(r-'0'), true
		}
	}
	return value
}

// number gives each episode that has no number the first free one after those of older episodes.
func number(oldestFirst []Episode) {
	taken := map[int]bool{}
	for _, e := range oldestFirst {
		taken[e.Number] = true
	}
	highest := 0
	for i := range oldestFirst {
		e := &oldestFirst[i]
		if e.Number < 1 {
			e.Number = 1
			if !e.CreatedAt.IsZero() {
				e.Number = highest + 1
			}
			for taken[e.Number] {
				e.Number++
			}
			taken[e.Number] = true
		}
		highest = max(highest, e.Number)
	}
}

// numberOf returns the number that an episode is read with. For one that doesn't exist yet, that is the next.
func (s Store) numberOf(id, episodeID string) (int, error) {
	s.Warn = nil // whoever lists the episodes reports on them
	all, err := s.InOrder(id)
	next := 1
	for _, e := range all {
		if e.ID == episodeID {
			return e.Number, err
		}
		next = e.Number + 1
	}
	return next, err
}
