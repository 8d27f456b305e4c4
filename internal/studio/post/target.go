package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

// A Target is what a person asked to export: artifacts if Space has no id, else
// the whole space if Episode has none.
type Target struct {
	Space   space.Space
	Episode space.Episode
}

// Find reads names as artifacts, else as an episode, else as a space. With
// inSpace they are an episode of that space, or none for all of it.
func (x Exporter) Find(names []string, inSpace string) (t Target, err error) {
	spaces := space.Store{Home: x.Home}
	typed := strings.Trim(strings.ReplaceAll(strings.Join(names, "/"), `\`, "/"), "/")
	if len(names) == 0 {
		t.Space, err = spaces.Called(inSpace)
		return t, err
	}
	var notArtifacts error
	for _, name := range names {
		_, err := x.artifacts().Get(name)
		notArtifacts = cmp.Or(notArtifacts, err)
	}
	if notArtifacts == nil && inSpace == "" {
		return Target{}, nil
	}
	t.Space, t.Episode, err = spaces.Locate(typed, inSpace)
	if err == nil || inSpace != "" {
		return t, err
	}
	first, _, several := strings.Cut(typed, "/")
	in, notSpace := spaces.Called(first)
	switch {
	case notSpace == nil && !several:
		return Target{Space: in}, nil
	case notSpace == nil && len(names) <= 2, several && len(names) == 1:
		return Target{}, err
	case !errors.Is(notSpace, fs.ErrNotExist) && notSpace != nil:
		return Target{}, notSpace
	}
	holders := x.holders(typed)
	switch {
	case len(holders) > 1:
		return Target{}, fmt.Errorf("several spaces have an episode %s; give it as %s", typed, strings.Join(holders, " or "))
	case len(holders) == 1:
		return Target{}, err
	}
	return Target{}, notArtifacts
}

// holders returns "SPACE/EPISODE" for each space that has an episode with that id.
func (x Exporter) holders(episodeID string) []string {
	spaces := space.Store{Home: x.Home}
	all, _ := spaces.List() // only a hint
	var names []string
	for _, in := range all {
		if shelf.Safe(episodeID) && shelf.Occupied(filepath.Join(spaces.Folder(in.ID), "episodes", episodeID)) {
			names = append(names, in.ID+"/"+episodeID)
		}
	}
	return names
}

// Space exports a series' episodes in order, with Out as the parent of their
// folders. An error names its episode, and the rest go on.
func (x Exporter) Space(ctx context.Context, in space.Space, o Options) iter.Seq2[Export, error] {
	return func(yield func(Export, error) bool) {
		spaces := space.Store{Home: x.Home}
		episodes, err := inOrder(spaces, in.ID)
		if err != nil {
			yield(Export{}, err)
			return
		}
		for _, listed := range episodes {
			each := o
			if o.Out != "" {
				each.Out = filepath.Join(o.Out, listed.ID)
			}
			var done Export
			e, err := spaces.Episode(in.ID, listed.ID)
			if err == nil {
				done, err = x.Episode(ctx, in, e, each)
			}
			if err != nil {
				done = Export{Episode: in.ID + "/" + listed.ID}
				err = fmt.Errorf("%s: %w", done.Episode, err)
			}
			if !yield(done, err) || ctx.Err() != nil {
				return
			}
		}
	}
}

// inOrder lists a broken episode too, so that it is reported in its turn.
func inOrder(spaces space.Store, id string) ([]space.Episode, error) {
	parent := filepath.Join(spaces.Folder(id), "episodes")
	names, err := shelf.Names(parent)
	if err != nil {
		return nil, err
	}
	var episodes []space.Episode
	for _, name := range names {
		if shelf.Occupied(filepath.Join(parent, name)) {
			e, _ := spaces.Episode(id, name)
			e.ID = name
			episodes = append(episodes, e)
		}
	}
	if len(episodes) == 0 {
		return nil, fmt.Errorf("the space %s has no episodes yet; ask the agent for one", id)
	}
	// Those without a number were made before numbers were, or by hand: "ep-2" then comes before "ep-10".
	stem := func(e space.Episode) string { return strings.TrimRight(e.ID, "0123456789") }
	sorting.Stable(episodes, func(a, b space.Episode) int {
		return cmp.Or(a.Number-b.Number, a.CreatedAt.Compare(b.CreatedAt), strings.Compare(stem(a), stem(b)), len(a.ID)-len(b.ID))
	})
	return episodes, nil
}
