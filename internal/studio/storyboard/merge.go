package storyboard

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/shelf"
)

// An Edit is a person's change to a storyboard that others may be changing too.
type Edit struct {
	// Base is the board as they saw it, and Board is what they made of it.
	Base  Board `json:"base"`
	Board Board `json:"board"`
	// Prevail lets their change replace another to the same thing, which they have been told of.
	Prevail bool `json:"prevail,omitempty"`
	// Yield drops those of their changes that clash, and keeps the rest.
	Yield bool `json:"yield,omitempty"`
}

// Onto returns the current board with the edit's changes. It fails with [shelf.ErrChanged] if
// someone else has changed one of the same things: a field, a shot's lines, or the shots' order.
func (e Edit) Onto(current Board) (Board, error) {
	if len(e.Base.Shots) > 0 {
		if err := e.Base.Tidy(); err != nil {
			return current, err
		}
	}
	if err := e.Board.Tidy(); err != nil {
		return current, err
	}
	m := &merger{yields: e.Yield}
	merged := Board{
		Title:    choose(m, "the title", e.Base.Title, e.Board.Title, current.Title),
		Caption:  choose(m, "the caption", e.Base.Caption, e.Board.Caption, current.Caption),
		Hashtags: choose(m, "the hashtags", e.Base.Hashtags, e.Board.Hashtags, current.Hashtags),
		Music:    choose(m, "the music", e.Base.Music, e.Board.Music, current.Music),
	}
	for _, id := range m.order(e.Base.ids(), e.Board.ids(), current.ids()) {
		if shot := m.shot(id, e.Base.find(id), e.Board.find(id), current.find(id)); shot != nil {
			merged.Shots = append(merged.Shots, *shot)
		}
	}
	if len(m.clashes) > 0 && !e.Prevail && !e.Yield {
		return current, clashError(strings.Join(m.clashes, ", and "))
	}
	return merged, merged.Tidy()
}

// A clashError names what both sides changed.
type clashError string

func (e clashError) Error() string {
	return "the agent, or another window, has meanwhile changed " + string(e)
}

func (clashError) Unwrap() error { return shelf.ErrChanged }

func (b Board) ids() (ids []string) {
	for _, shot := range b.Shots {
		ids = append(ids, shot.ID)
	}
	return ids
}

func (b Board) find(id string) *Shot {
	at := slices.Index(b.ids(), id)
	if at < 0 {
		return nil
	}
	return &b.Shots[at]
}

// A merger notes the things that both sides changed.
type merger struct {
	yields  bool
	clashes []string
}

// choose returns the side that changed something, and mine if both did, unless mine yields.
func choose[T any](m *merger, what string, base, mine, theirs T) T {
	if reflect.DeepEqual(mine, base) {
		return theirs
	}
	if reflect.DeepEqual(theirs, base) || reflect.DeepEqual(theirs, mine) {
		return mine
	}
	m.clashes = append(m.clashes, what)
	if m.yields {
		return theirs
	}
	return mine
}

// order returns every id of either side. Each that the prevailing order lacks follows the one that it followed.
func (m *merger) order(base, mine, theirs []string) []string {
	shared := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return !slices.Contains(base, id) || !slices.Contains(mine, id) || !slices.Contains(theirs, id)
		})
	}
	ordered := choose(m, "the order of the shots", shared(base), shared(mine), shared(theirs))
	for _, side := range [][]string{theirs, mine} {
		next := 0
		for _, id := range side {
			if !slices.Contains(ordered, id) {
				ordered = slices.Insert(ordered, next, id)
			}
			next = slices.Index(ordered, id) + 1
		}
	}
	return ordered
}

// shot merges one that may be missing from any of the boards.
func (m *merger) shot(id string, base, mine, theirs *Shot) *Shot {
	if base == nil || mine == nil || theirs == nil {
		return choose(m, "shot "+id, base, mine, theirs)
	}
	of := " of shot " + id
	said := cmp.Or(strings.Join(theirs.Script(), " / "), "none")
	return &Shot{
		ID:         id,
		Scene:      choose(m, "the scene"+of, base.Scene, mine.Scene, theirs.Scene),
		Characters: choose(m, "the cast"+of, base.Characters, mine.Characters, theirs.Characters),
		References: choose(m, "the references"+of, base.References, mine.References, theirs.References),
		Image:      choose(m, "the picture"+of, base.Image, mine.Image, theirs.Image),
		Lines:      choose(m, fmt.Sprintf("the lines%s to “%.300s”", of, said), base.Lines, mine.Lines, theirs.Lines),
		Seconds:    choose(m, "the length"+of, base.Seconds, mine.Seconds, theirs.Seconds),
		Motion:     choose(m, "the motion"+of, base.Motion, mine.Motion, theirs.Motion),
		Transition: choose(m, "the transition"+of, base.Transition, mine.Transition, theirs.Transition),
		Clip:       choose(m, "the clip"+of, base.Clip, mine.Clip, theirs.Clip),
	}
}
