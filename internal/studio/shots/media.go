package shots

import (
	"slices"

	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/storyboard"
)

// mediaOnlyIn returns the user's clips, recordings and music that one board names, and another doesn't.
func mediaOnlyIn(board, other storyboard.Board) []string {
	others := other.Media()
	return slices.DeleteFunc(board.Media(), func(path string) bool { return slices.Contains(others, path) })
}

// checkMedia refuses a new file that a video could not use.
func (c *change) checkMedia() error {
	for _, path := range mediaOnlyIn(c.board, c.before) {
		if _, err := post.FindMedia(c.home, c.images.Policy, path); err != nil {
			return err
		}
	}
	return nil
}

func (c *change) droppedMedia() (notes []string) {
	for _, path := range mediaOnlyIn(c.before, c.board) {
		notes = append(notes, "the user's "+path+" is no longer in the storyboard; if they didn't ask for that, tell them")
	}
	return notes
}
