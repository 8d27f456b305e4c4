package post

import (
	"fmt"
	"slices"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
)

// UnknownSpeakers has a note for each speaker who isn't in the library. One may
// be a passer-by, or a typo. A project with no characters gets none.
func UnknownSpeakers(home shelf.Home, shots []storyboard.Shot) (notes []string) {
	store := library.Store{Home: home}
	if !shelf.Occupied(store.Folder(library.Character)) {
		return nil
	}
	people := cast{store, map[string]library.Item{}}
	var told []string
	for _, shot := range shots {
		for _, line := range shot.Lines {
			if line.Speaker == "" || slices.Contains(told, line.Speaker) || people.find(line.Speaker).Dir != "" {
				continue
			}
			told = append(told, line.Speaker)
			const unknown = "shot %s: the speaker %q is no character of the library; check the spelling"
			notes = append(notes, fmt.Sprintf(unknown, shot.ID, line.Speaker))
		}
	}
	return notes
}

// outdatedTakes has a note for each picture that was drawn for another scene than its shot now has.
func outdatedTakes(home shelf.Home, shots []storyboard.Shot, episode string) (notes []string) {
	for _, shot := range shots {
		if kept, _ := (artifact.Store{Home: home}).At(home.Abs(shot.Image)); kept.Outdated(shot) {
			const changed = "shot %s has changed since its picture was drawn; `rind draw %s %[1]s` draws it again"
			notes = append(notes, fmt.Sprintf(changed, shot.ID, episode))
		}
	}
	return notes
}
