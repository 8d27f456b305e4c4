// Package shots keeps a storyboard's pictures in step with its scenes. It draws
// only what changed, keeps every take, and gives a model the tools to do so.
package shots

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A Studio works on one project's storyboards, for one conversation.
type Studio struct {
	images    *images.Studio
	home      shelf.Home
	boards    storyboard.Store
	spaces    space.Store
	artifacts artifact.Store

	// sight is set with the tools.
	sight *Sight
}

// New does no I/O.
func New(drawing *images.Studio) *Studio {
	home := shelf.Home{Root: drawing.Policy.Root(), Dir: drawing.Dir}
	return &Studio{
		images: drawing, home: home,
		boards: storyboard.Store{Home: home}, spaces: space.Store{Home: home}, artifacts: artifact.Store{Home: home},
	}
}

// An Episode is where a storyboard is, and the format of its series.
type Episode struct {
	*Studio
	Space, ID string
	format    pages.Format
}

// Episode opens an episode of a space, which need not have been made yet.
func (s *Studio) Episode(spaceName, id string) (Episode, error) {
	in, err := s.spaces.Called(spaceName)
	if err != nil {
		return Episode{}, err
	}
	format, err := post.FormatOf(s.home, in)
	return Episode{Studio: s, Space: in.ID, ID: id, format: format}, err
}

// Board reads the episode's storyboard.
func (e Episode) Board() (storyboard.Board, error) {
	board, err := e.boards.Read(e.Space, e.ID)
	if !errors.Is(err, fs.ErrNotExist) {
		return board, err
	}
	if _, missing := e.spaces.Episode(e.Space, e.ID); missing != nil {
		return board, missing
	}
	return board, fmt.Errorf("the episode %s has no storyboard; have the agent write one, or write %s: %w", e.ID, e.path(), fs.ErrNotExist)
}

func (e Episode) path() string { return e.artifacts.Short(e.boards.Path(e.Space, e.ID)) }

// takeSlug names the artifact whose versions are a shot's takes.
func (e Episode) takeSlug(shotID string) string {
	return slug.From(e.Space + " " + e.ID + " " + shotID)
}

// Takes returns every picture that a shot has had, oldest first.
func (e Episode) Takes(shotID string) []artifact.Artifact {
	takes := slices.DeleteFunc(e.artifacts.Versions(e.takeSlug(shotID)), func(a artifact.Artifact) bool {
		// Long names are cut to one slug.
		made := a.Provenance
		return made == nil || made.Shot == nil || made.Space != e.Space || made.Episode != e.ID || !strings.EqualFold(made.Shot.ID, shotID)
	})
	slices.Reverse(takes)
	return takes
}

// drawnTake returns the take that is a shot's picture, if rind drew that.
func (e Episode) drawnTake(shot storyboard.Shot) (artifact.Artifact, bool) {
	take, ok := e.artifacts.At(e.home.Abs(shot.Image))
	return take, ok && shot.Image != "" && take.Provenance != nil && take.Provenance.Model != ""
}

// Outdated reports whether a shot's scene, cast or references have changed since
// rind drew its picture. The user's own picture never is.
func (e Episode) Outdated(shot storyboard.Shot) bool {
	take, _ := e.drawnTake(shot)
	return take.Outdated(shot)
}

// paidTake returns the newest take of a shot as it is described now.
func (e Episode) paidTake(shot storyboard.Shot) (artifact.Artifact, bool) {
	for _, take := range slices.Backward(e.Takes(shot.ID)) {
		if take.Provenance.Model != "" && take.Provenance.Shot.Shows(shot) {
			return take, true
		}
	}
	return artifact.Artifact{}, false
}

// styleFor returns the picture whose style a shot is to match: another of this
// episode's, else one of the nearest episode before it. It is "" for a series' first picture.
func (e Episode) styleFor(board storyboard.Board, shotID string) string {
	for _, shot := range board.Shots {
		if _, drawn := e.drawnTake(shot); drawn && shot.ID != shotID {
			return shot.Image
		}
	}
	episodes, _ := e.spaces.InOrder(e.Space) // a picture can be drawn without one
	if own := slices.IndexFunc(episodes, func(other space.Episode) bool { return other.ID == e.ID }); own >= 0 {
		episodes = episodes[:own]
	}
	for _, earlier := range slices.Backward(episodes) {
		if picture := e.firstDrawn(earlier); picture != "" {
			return picture
		}
	}
	return ""
}

func (e Episode) firstDrawn(episode space.Episode) string {
	board, _ := e.boards.Read(e.Space, episode.ID) // an older episode has only outputs
	for _, output := range episode.Outputs {
		board.Shots = append(board.Shots, storyboard.Shot{Image: output})
	}
	for _, shot := range board.Shots {
		if take, drawn := e.drawnTake(shot); drawn && take.Kind == artifact.Image {
			return take.Path
		}
	}
	return ""
}

// keepOwnPicture makes a shot's picture one of its takes before another replaces
// it, so that it can be gone back to. One that has gone is no loss.
func (e Episode) keepOwnPicture(shot storyboard.Shot) error {
	path, gated, err := e.images.Locate(shot.Image)
	if _, inside := e.home.Rel(path); shot.Image == "" || err != nil || len(gated) > 0 && !inside {
		return nil
	}
	for _, take := range e.Takes(shot.ID) {
		if e.artifacts.File(take) == path || take.Provenance.Source == shot.Image && e.artifacts.Holds(take, path) {
			return nil
		}
	}
	_, err = e.images.KeepAsTake(path, e.takeSlug(shot.ID), images.Brief{Space: e.Space, Episode: e.ID, Shot: shot})
	return err
}

// inUse returns the space that a call names, or else the one in use.
func (s *Studio) inUse(named string) string {
	if s.images.Space == nil {
		return named
	}
	return cmp.Or(named, s.images.Space())
}
