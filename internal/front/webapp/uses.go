package webapp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// episodesUsing returns the titles of the episodes whose storyboards use an item or, if look is given, that look of it.
// Broken records are left out: their own pages report them.
func (i itemRoutes) episodesUsing(slug, look string) (titles []string) {
	items, _ := i.site.library().List(i.kind)
	uses := func(shot storyboard.Shot) bool {
		named := library.Named(items, words.Split(namesIn(shot, i.kind, look)))
		return slices.ContainsFunc(named, func(it library.Item) bool { return it.Slug == slug })
	}
	spaces, boards := space.Store{Home: i.site.home()}, storyboard.Store{Home: i.site.home()}
	all, _ := spaces.List()
	for _, series := range all {
		episodes, _ := spaces.InOrder(series.ID)
		for _, episode := range episodes {
			board, _ := boards.Read(series.ID, episode.ID)
			if slices.ContainsFunc(board.Shots, uses) {
				titles = append(titles, cmp.Or(board.Title, episode.Title, episode.Topic, episode.ID))
			}
		}
	}
	return titles
}

// namesIn returns the text in which a shot names its references, its characters, or those who wear a look.
func namesIn(shot storyboard.Shot, kind library.Kind, look string) string {
	if kind == library.Reference {
		if shot.References == nil {
			return shot.Scene
		}
		return strings.Join(shot.References, "\n")
	}
	var names []string
	for _, member := range shot.Characters {
		name, worn := storyboard.SplitLook(member)
		if look == "" || strings.EqualFold(worn, look) {
			names = append(names, name)
		}
	}
	if look != "" {
		return strings.Join(names, "\n")
	}
	if shot.Characters == nil {
		names = append(names, shot.Scene)
	}
	for _, line := range shot.Lines {
		names = append(names, line.Speaker)
	}
	return strings.Join(names, "\n")
}
