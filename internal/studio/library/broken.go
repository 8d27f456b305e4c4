package library

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/shelf"
)

// Broken returns why each item that [Store.List] leaves out can't be read, by slug.
func (s Store) Broken(kind Kind) map[string]error {
	folder := s.Folder(kind)
	names, _ := shelf.Names(folder) // List reports a folder that can't be read
	broken := map[string]error{}
	for _, name := range names {
		_, err := read(folder, kind, name)
		if err != nil && shelf.Occupied(filepath.Join(folder, name)) {
			broken[name] = err
		}
	}
	return broken
}

// notFound is the error for a name that no sound item has. A broken item may be the one meant, so its fault is told.
func (s Store) notFound(kind Kind, name string) error {
	broken := s.Broken(kind)
	if err := broken[words.Kebab(name)]; err != nil {
		return err
	}
	missing := shelf.NotIn(s.Folder(kind), string(kind), name)
	if len(broken) == 0 {
		return missing
	}
	first := slices.Min(slices.Collect(maps.Keys(broken)))
	return fmt.Errorf("%w. It may be %s, which can't be read: %w", missing, first, broken[first])
}

// checkMerged refuses the text of a file that a merge left unfinished.
func checkMerged(path, text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>") {
			return fmt.Errorf("%s has a merge conflict at line %d; keep one version and delete the markers", path, number)
		}
	}
	return nil
}

// readMerged is [disk.ReadJSON], which would call a conflict marker a syntax error.
func readMerged[T any](path string) (T, error) {
	value, err := disk.ReadJSON[T](path)
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return value, err
	}
	text, _ := disk.ReadText(path) // if this fails too, err says why
	if conflict := checkMerged(path, text); conflict != nil {
		return value, conflict
	}
	return value, err
}
