package batch

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A place is an episode of a space, which need not have been made yet.
type place struct {
	Space   string `json:"space"`
	Episode string `json:"episode"`
}

func (p place) String() string { return p.Space + "/" + p.Episode }

// claims says which episode each unfinished row has. All of a project's batches
// share one file, written before the episode is, so neither a kill nor a
// second process can leave an episode with no row or with two.
type claims struct {
	home shelf.Home
	// dir is the batch's folder, whose name is the first part of its rows' names.
	dir string
	// rows has the name of every row that is in the file now.
	rows map[string]bool
}

func newClaims(home shelf.Home, dir string, rows []Row) claims {
	c := claims{home: home, dir: dir, rows: map[string]bool{}}
	for _, row := range rows {
		c.rows[c.name(row)] = true
	}
	return c
}

func (c claims) prefix() string      { return filepath.Base(c.dir) + "/" }
func (c claims) name(row Row) string { return c.prefix() + row.key }
func (c claims) path() string        { return filepath.Join(filepath.Dir(c.dir), "episodes.json") }

func (c claims) read() (map[string]place, error) {
	all, err := disk.ReadJSON[map[string]place](c.path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if all == nil {
		all = map[string]place{}
	}
	return all, nil
}

func (c claims) edit(change func(all map[string]place)) error {
	return disk.Lock(filepath.Dir(c.path()), func() error {
		all, err := c.read()
		if err != nil {
			return err
		}
		before := maps.Clone(all)
		change(all)
		if maps.Equal(all, before) {
			return nil
		}
		text, err := humanjson.Indent(all)
		if err != nil {
			return err
		}
		return disk.Write(c.path(), text, 0o644)
	})
}

// take gives a row the episode that it wants, or else a free one named after it.
func (c claims) take(row Row, wanted place) (place, error) {
	got := wanted
	err := c.edit(func(all map[string]place) {
		delete(all, c.name(row))
		for name, held := range all {
			// A failed row that was reworded has a new name, and goes on with its episode.
			if held == wanted && strings.HasPrefix(name, c.prefix()) && !c.rows[name] {
				delete(all, name)
				all[c.name(row)] = wanted
				return
			}
		}
		held := slices.Collect(maps.Values(all))
		if slices.Contains(held, wanted) || !c.onlyPlanned(wanted) {
			got.Episode = slug.Free(wanted.Episode, func(id string) bool {
				return slices.Contains(held, place{wanted.Space, id}) || c.exists(place{wanted.Space, id})
			})
		}
		all[c.name(row)] = got
	})
	return got, err
}

func (c claims) release(row Row) error {
	return c.edit(func(all map[string]place) { delete(all, c.name(row)) })
}

func (c claims) releaseAll() error {
	return c.edit(func(all map[string]place) {
		maps.DeleteFunc(all, func(name string, _ place) bool { return strings.HasPrefix(name, c.prefix()) })
	})
}

func (c claims) boardPath(p place) string {
	return storyboard.Store{Home: c.home}.Path(p.Space, p.Episode)
}

func (c claims) exists(p place) bool {
	return shelf.Safe(p.Episode) && shelf.Occupied(filepath.Dir(c.boardPath(p)))
}

// onlyPlanned reports whether an episode exists with nothing in it that a row could write over.
func (c claims) onlyPlanned(p place) bool {
	episode, err := space.Store{Home: c.home}.Episode(p.Space, p.Episode)
	return err == nil && len(episode.Outputs) == 0 && !disk.Exists(c.boardPath(p))
}
