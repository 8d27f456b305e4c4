package batch

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/storyboard"
)

// A paidShot is a shot that an earlier try drew, and its place in the storyboard.
type paidShot struct {
	storyboard.Shot
	position int
}

// keepPaidShots puts the paid shots' pictures back into the arguments of
// write_storyboard. A model that tries again words its scenes anew, and each
// would be drawn again. It returns a note for the model, if it changed any.
func keepPaidShots(args arguments, paid []paidShot) (note string) {
	var shots []arguments
	listed := args.text("shots") // some models send the list in quotes
	if json.Unmarshal([]byte(listed), &shots) != nil {
		return ""
	}
	var kept []string
	for at, old := range matchShots(shots, paid) {
		shot := shots[at]
		if shot == nil {
			continue
		}
		if shot.text("id") != old.ID || shot.text("scene") != old.Scene {
			kept = append(kept, old.ID)
		}
		shot.set("id", old.ID)
		shot.set("scene", old.Scene)
		shot.set("characters", old.Characters)
		shot.set("references", old.References)
	}
	args.set("shots", shots)
	if len(kept) == 0 {
		return ""
	}
	slices.Sort(kept)
	return "\nAn earlier try paid for the shots " + strings.Join(kept, ", ") + ", so they keep their ids, scenes and pictures. " +
		"See that the words fit them; edit_shot changes one."
}

// matchShots pairs new shots, by their index, with paid ones: by id, or else by position.
func matchShots(shots []arguments, paid []paidShot) map[int]paidShot {
	pairs := map[int]paidShot{}
	var renamed []paidShot
	for _, old := range paid {
		at := slices.IndexFunc(shots, func(shot arguments) bool { return strings.EqualFold(shot.text("id"), old.ID) })
		if at >= 0 {
			pairs[at] = old
		} else {
			renamed = append(renamed, old)
		}
	}
	for _, old := range renamed {
		_, taken := pairs[old.position]
		if !taken && old.position < len(shots) {
			pairs[old.position] = old
		}
	}
	return pairs
}
