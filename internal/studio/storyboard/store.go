package storyboard

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/studio/shelf"
)

// A Store is a project's storyboards. It is safe for use by several goroutines and processes.
type Store struct{ shelf.Home }

// Path returns an episode's storyboard.json, which may not exist.
func (s Store) Path(spaceID, episodeID string) string {
	return filepath.Join(s.Dir, "spaces", spaceID, "episodes", episodeID, "storyboard.json")
}

// Read returns an episode's storyboard, tidied. If it has none, the error is [fs.ErrNotExist].
func (s Store) Read(spaceID, episodeID string) (Board, error) {
	if !shelf.Safe(spaceID) || !shelf.Safe(episodeID) {
		return Board{}, fs.ErrNotExist
	}
	path := s.Path(spaceID, episodeID)
	if _, err := disk.Stat(path, MaxBytes); err != nil {
		return Board{}, err
	}
	raw, err := disk.ReadJSON[json.RawMessage](path)
	if err != nil {
		return Board{}, withSyntaxHint(err)
	}
	board, err := parse(raw)
	if err != nil {
		short, _ := s.Rel(path)
		return Board{}, fmt.Errorf("%s: %w", short, err)
	}
	return board, nil
}

// Edit applies a change to an episode's storyboard, or to an empty one if it
// has none. A file with a mistake in it is never overwritten.
func (s Store) Edit(spaceID, episodeID string, change func(*Board) error) (Board, error) {
	if !shelf.Safe(spaceID) || !shelf.Safe(episodeID) {
		return Board{}, fmt.Errorf("%q/%q can't name an episode", spaceID, episodeID)
	}
	var board Board
	err := s.Lock("storyboards", func() (err error) {
		board, err = s.Read(spaceID, episodeID)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := change(&board); err != nil {
			return err
		}
		if err := board.Tidy(); err != nil {
			return err
		}
		text, err := humanjson.Indent(board)
		if err != nil {
			return err
		}
		if len(text) > MaxBytes {
			return fmt.Errorf("the storyboard would be over the limit of %d KB; shorten its scenes", MaxBytes>>10)
		}
		return disk.Write(s.Path(spaceID, episodeID), text, 0o644)
	})
	return board, err
}
