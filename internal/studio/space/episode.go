package space

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/shelf"
)

// An Episode is one instalment of a series.
type Episode struct {
	ID string `json:"id"`
	// Number is the episode's place in its series, from 1.
	Number int    `json:"number,omitempty"`
	Title  string `json:"title,omitempty"`
	// Summary says what happened, for later episodes to follow on from.
	Summary string `json:"summary,omitempty"`
	Topic   string `json:"topic,omitempty"`
	Status  string `json:"status,omitempty"`
	Brief   string `json:"brief,omitempty"`
	// Shots are the pictures planned, in order, each as a description.
	Shots []string `json:"shots,omitempty"`
	// Outputs are the files made, in order, as stored paths: see [shelf.Home.Abs].
	Outputs   []string  `json:"outputs,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

func (e Episode) check() error {
	return checkSize(append([]string{e.Title, e.Summary, e.Topic, e.Status, e.Brief}, e.Shots...)...)
}

// member returns the JSON file of an episode or an asset that exists.
func (s Store) member(id, kind, name string) (string, error) {
	parent, err := s.path(id, kind+"s")
	if err != nil {
		return "", err
	}
	if !shelf.Safe(name) || !shelf.Occupied(filepath.Join(parent, name)) {
		return "", shelf.NotIn(parent, kind, name)
	}
	return filepath.Join(parent, name, kind+".json"), nil
}

// newMember returns the folder for a new episode or asset: the one asked for,
// or a free one named after text. The caller holds the lock.
func (s Store) newMember(id, kind, name, text string) (string, error) {
	parent := filepath.Join(s.Folder(id), kind+"s")
	taken := func(name string) bool { return shelf.Occupied(filepath.Join(parent, name)) }
	if name == "" {
		name = slug.Free(slug.From(text), taken)
	} else if err := slug.Check(kind+" id", name); err != nil {
		return "", err
	} else if taken(name) {
		return "", fmt.Errorf("the %s %s exists; update it, or choose another id", kind, name)
	}
	return filepath.Join(parent, name), nil
}

// Episode returns one episode.
func (s Store) Episode(id, episodeID string) (Episode, error) {
	e, err := s.storedEpisode(id, episodeID)
	if err == nil && e.Number < 1 {
		e.Number, err = s.numberOf(id, episodeID)
	}
	return e, err
}

// storedEpisode returns an episode as its file has it, perhaps without a number.
func (s Store) storedEpisode(id, episodeID string) (Episode, error) {
	path, err := s.member(id, "episode", episodeID)
	if err != nil {
		return Episode{}, err
	}
	e, err := disk.ReadJSON[Episode](path)
	if errors.Is(err, fs.ErrNotExist) && disk.Exists(filepath.Join(filepath.Dir(path), "storyboard.json")) {
		err = nil // a storyboard written by hand is an episode by itself
	}
	e.ID = episodeID
	return e, err
}

// Locate finds the episode that a person means by "SPACE/EPISODE", or by its id
// alone in the space inUse or, if that is empty, in the only space that has it.
func (s Store) Locate(typed, inUse string) (Space, Episode, error) {
	typed = strings.Trim(strings.ReplaceAll(typed, `\`, "/"), "/")
	spaceName, episodeID, named := strings.Cut(typed, "/")
	if !named {
		spaceName, episodeID = inUse, typed
	}
	episodeID = strings.TrimSpace(episodeID)
	if spaceName == "" {
		all, err := s.List()
		all = slices.DeleteFunc(all, func(in Space) bool { return !disk.Exists(filepath.Join(s.Folder(in.ID), "episodes", episodeID)) })
		if err != nil || len(all) != 1 {
			unclear := fmt.Errorf("%d spaces have an episode %q; give it as SPACE/EPISODE", len(all), episodeID)
			return Space{}, Episode{}, cmp.Or(err, unclear)
		}
		spaceName = all[0].ID
	}
	in, err := s.Called(spaceName)
	if err != nil {
		return Space{}, Episode{}, err
	}
	e, err := s.Episode(in.ID, episodeID)
	if errors.Is(err, fs.ErrNotExist) {
		e, err = s.Episode(in.ID, strings.ToLower(episodeID))
	}
	return in, e, err
}

// Episodes returns a space's episodes, the last changed first.
func (s Store) Episodes(id string) ([]Episode, error) {
	all, err := s.InOrder(id)
	slices.Reverse(all)
	sorting.Stable(all, func(a, b Episode) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return all, err
}

// AddEpisode makes the next episode of an active space. Without an id it gets a free one from its topic.
func (s Store) AddEpisode(id string, e Episode) (Episode, error) {
	err := s.change(id, func(found Space) error {
		if found.Status == Draft {
			return fmt.Errorf("the space %s is a draft; activate it before adding episodes", id)
		}
		dir, err := s.newMember(id, "episode", e.ID, e.Topic)
		if err = errors.Join(err, checkText("topic", e.Topic), e.check()); err != nil {
			return err
		}
		e.ID = filepath.Base(dir)
		e.Number, err = s.numberOf(id, e.ID)
		if err != nil {
			return err
		}
		e.Status = status(e.Status, Draft)
		e.CreatedAt = time.Now().UTC()
		e.UpdatedAt = e.CreatedAt
		files := map[string][]byte{}
		e.Outputs, err = s.keep(dir, nil, e.Outputs, files)
		if err != nil {
			return err
		}
		files["episode.json"], err = humanjson.Indent(e)
		if err != nil {
			return err
		}
		if e.Brief != "" {
			files["brief.md"] = briefFile(e.Brief)
		}
		return shelf.Put(dir, files)
	})
	return e, err
}

func briefFile(brief string) []byte { return []byte(strings.TrimSpace(brief) + "\n") }

// UpdateEpisode sets the fields of the episode change.ID that change has.
// Shots replace the list; outputs are added to it, once each.
func (s Store) UpdateEpisode(id string, change Episode) (Episode, error) {
	var updated Episode
	err := s.change(id, func(Space) error {
		path, err := s.member(id, "episode", change.ID)
		if err != nil {
			return err
		}
		before, err := s.Episode(id, change.ID)
		if err != nil {
			return err
		}
		dir := filepath.Dir(path)
		return disk.EditJSON(path, 0o644, func(e *Episode) error {
			files := map[string][]byte{}
			if change.Brief != "" && change.Brief != e.Brief {
				e.Brief = change.Brief
				files["brief.md"] = briefFile(change.Brief)
			}
			if change.Shots != nil {
				e.Shots = change.Shots
			}
			e.ID = change.ID
			e.Number = before.Number
			e.Title = cmp.Or(change.Title, e.Title)
			e.Summary = cmp.Or(change.Summary, e.Summary)
			e.Topic = cmp.Or(change.Topic, e.Topic)
			e.Status = status(change.Status, e.Status)
			e.UpdatedAt = time.Now().UTC()
			e.Outputs, err = s.keep(dir, e.Outputs, change.Outputs, files)
			if err = errors.Join(err, change.check()); err != nil {
				return err
			}
			for name, data := range files {
				if err := disk.Write(filepath.Join(dir, name), data, 0o644); err != nil {
					return err
				}
			}
			updated = *e
			return nil
		})
	})
	return updated, err
}

// AddOutput adds a file, absolute or from the root, to what an episode made.
func (s Store) AddOutput(id, episodeID, path string) error {
	_, err := s.UpdateEpisode(id, Episode{ID: episodeID, Outputs: []string{path}})
	return err
}
