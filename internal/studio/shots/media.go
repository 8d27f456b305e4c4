package shots

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/ffmpeg"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/video"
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

// AddMedia keeps a clip of the user's, or else a sound, beside the storyboard. It returns the path by which that can name it.
func (e Episode) AddMedia(ctx context.Context, name string, data []byte, clip bool) (string, error) {
	if _, err := e.spaces.Episode(e.Space, e.ID); err != nil {
		return "", err
	}
	if err := ffmpeg.Check(ctx); err != nil {
		return "", err
	}
	extension := filepath.Ext(name)
	stored := fmt.Sprintf("%s-%.8s.%s", slug.From(strings.TrimSuffix(name, extension)), artifact.Hash(data), slug.From(extension))
	path := filepath.Join(filepath.Dir(e.boards.Path(e.Space, e.ID)), "media", stored)
	isNew := !disk.Exists(path)
	if err := disk.Write(path, data, 0o644); err != nil {
		return "", err
	}
	probe := video.ProbeSound
	if clip {
		probe = video.ProbeClip
	}
	if _, err := probe(ctx, path); err != nil {
		if isNew {
			_ = os.Remove(path) // the refusal matters more
		}
		return "", fmt.Errorf("%.80q: %w", name, err)
	}
	short, _ := e.home.Rel(path)
	return short, nil
}
