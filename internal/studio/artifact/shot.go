package artifact

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/storyboard"
)

// A Shot is what a storyboard said of a shot when a take of it was made.
type Shot struct {
	ID         string   `json:"id"`
	Scene      string   `json:"scene"`
	Characters []string `json:"characters,omitzero"`
	References []string `json:"references,omitzero"`
}

// ShotOf returns what a take records of its shot.
func ShotOf(shot storyboard.Shot) *Shot {
	return &Shot{ID: shot.ID, Scene: shot.Scene, Characters: shot.Characters, References: shot.References}
}

// Shows reports whether a shot still asks for the same picture. It ignores spacing, and the letter case of names.
func (s *Shot) Shows(shot storyboard.Shot) bool {
	sameScene := slices.Equal(strings.Fields(s.Scene), strings.Fields(shot.Scene))
	sameCast := (s.Characters == nil) == (shot.Characters == nil) && slices.EqualFunc(s.Characters, shot.Characters, strings.EqualFold)
	return sameScene && sameCast && slices.EqualFunc(s.References, shot.References, strings.EqualFold)
}

// Outdated reports whether this is a take that rind drew for a shot that has changed since.
func (a Artifact) Outdated(shot storyboard.Shot) bool {
	made := a.Provenance
	return made != nil && made.Model != "" && made.Shot != nil && !made.Shot.Shows(shot)
}
