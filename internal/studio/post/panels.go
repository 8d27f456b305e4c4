package post

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/pages"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A take is a shot with its chosen picture.
type take struct {
	// shot has its speakers by the names that readers know.
	shot  storyboard.Shot
	panel pages.Panel
	// path is from the project's root, and kept is empty unless the picture is an artifact.
	path, sum string
	kept      artifact.Artifact
}

// Panels reads the shots' pictures, which must be unprotected files of the
// project. A panel's cast and speakers are slugs, where the library knows them.
// A shot that has only a clip gets no panel.
func Panels(home shelf.Home, guard *policy.Policy, shots []storyboard.Shot) ([]pages.Panel, error) {
	takes, err := readTakes(home, guard, shots)
	return panelsOf(pictured(takes)), err
}

// pictured returns the takes that go on pages.
func pictured(takes []take) []take {
	return slices.DeleteFunc(slices.Clone(takes), func(t take) bool { return t.path == "" })
}

func panelsOf(takes []take) []pages.Panel {
	var panels []pages.Panel
	for _, t := range takes {
		panels = append(panels, t.panel)
	}
	return panels
}

func readTakes(home shelf.Home, guard *policy.Policy, shots []storyboard.Shot) ([]take, error) {
	if err := allDrawn(shots, "SPACE/EPISODE"); err != nil {
		return nil, err
	}
	var takes []take
	people := cast{library.Store{Home: home}, map[string]library.Item{}}
	for _, shot := range shots {
		t, err := readTake(home, guard, shot)
		if err != nil {
			return nil, fmt.Errorf("shot %s: image: %w", shot.ID, err)
		}
		people.identify(&t)
		takes = append(takes, t)
	}
	return takes, nil
}

// allDrawn names every shot that has no picture, so that one command mends them all.
func allDrawn(shots []storyboard.Shot, episode string) error {
	var undrawn []string
	for _, shot := range shots {
		if shot.Image == "" && shot.Clip == "" {
			undrawn = append(undrawn, shot.ID)
		}
	}
	if len(undrawn) == 0 {
		return nil
	}
	label := "shot"
	if len(undrawn) > 1 {
		label = "shots"
	}
	return fmt.Errorf("%s %s: image: there is no picture yet; run `rind draw %s`, or name a picture of your own",
		label, strings.Join(undrawn, ", "), episode)
}

// findTake finds a shot's picture, if it has one, and doesn't read it.
func findTake(home shelf.Home, guard *policy.Policy, shot storyboard.Shot) (take, error) {
	t := take{shot: shot, panel: pages.Panel{Shot: shot.ID}}
	if shot.Image == "" {
		return t, nil
	}
	found, err := findInside(home, guard, shot.Image, "picture")
	t.path, t.panel.File = found.Rel, found.Abs
	if kept, ok := (artifact.Store{Home: home}).At(home.Abs(shot.Image)); ok {
		t.kept = kept
	}
	return t, err
}

func readTake(home shelf.Home, guard *policy.Policy, shot storyboard.Shot) (take, error) {
	t, err := findTake(home, guard, shot)
	if err != nil || shot.Image == "" {
		return t, err
	}
	data, err := picture.ReadFile(t.panel.File)
	if errors.Is(err, fs.ErrNotExist) {
		return take{}, fmt.Errorf("there is no file %s; give its path from the project's root, or redraw the shot with `rind draw`",
			shot.Image)
	}
	if err != nil {
		return take{}, fmt.Errorf("%s: %w", shot.Image, disk.Cause(err))
	}
	if _, _, ok := picture.Sniff(data); !ok {
		return take{}, fmt.Errorf("%s is not a picture that rind reads; save it as PNG, JPEG or WebP", shot.Image)
	}
	t.sum = artifact.Hash(data)
	return t, nil
}

// findInside resolves a path that a storyboard names. Nobody is asked about it, so it must be an unprotected one of the project.
func findInside(home shelf.Home, guard *policy.Policy, named, what string) (policy.Path, error) {
	found, err := guard.Find(home.Abs(named))
	if err == nil && found.Outside {
		err = fmt.Errorf("%s leads outside the project; copy the %s into it", named, what)
	}
	return found, err
}

// A cast finds characters by whatever a storyboard calls them, once each.
type cast struct {
	store library.Store
	known map[string]library.Item
}

// find returns a stranger as typed: a passer-by may speak without being in the library.
func (c cast) find(typed string) library.Item {
	if it, ok := c.known[typed]; ok {
		return it
	}
	name, _ := storyboard.SplitLook(typed)
	it, err := c.store.Get(library.Character, name)
	if err != nil {
		it = library.Item{Slug: name}
	}
	if it.Name == "" {
		it.Name = name
	}
	c.known[typed] = it
	return it
}

// identify gives a take's panel its cast and lines, and its shot the speakers' names.
func (c cast) identify(t *take) {
	members := t.shot.Characters
	if members == nil && t.kept.Provenance != nil {
		members = t.kept.Provenance.Characters
	}
	for _, member := range members {
		if slug := c.find(member).Slug; !slices.Contains(t.panel.Cast, slug) {
			t.panel.Cast = append(t.panel.Cast, slug)
		}
	}
	t.panel.Lines = slices.Clone(t.shot.Lines)
	t.shot.Lines = slices.Clone(t.shot.Lines)
	for i, line := range t.shot.Lines {
		if line.Speaker != "" {
			speaker := c.find(line.Speaker)
			t.panel.Lines[i].Speaker = speaker.Slug
			t.shot.Lines[i].Speaker = speaker.Name
		}
	}
}
