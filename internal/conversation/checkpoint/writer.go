package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/files"
)

// Writer returns what the file tools write through. Each write belongs to the turn that turn then names.
func (s *Store) Writer(turn func() string) files.Writer { return writer{store: s, turn: turn} }

type writer struct {
	store *Store
	turn  func() string
}

func (w writer) Write(target policy.Path, expected files.Version, data []byte) error {
	s := w.store
	turn := w.turn()
	return s.locked(func() error {
		_ = s.settleSpans() // the span reports its own failure
		now, held, err := readLikely(target.Abs, expected.Data)
		if err != nil {
			return err
		}
		if now.exists() && !now.isFile() || !expected.Equal(files.Version{Exists: now.exists(), Data: held}) {
			return files.ErrChanged
		}
		changes, err := s.changesToWrite(target, now, data)
		if err != nil {
			return err
		}
		store := s.objects()
		store.unsaved[identify(data).String()] = data
		if now.exists() {
			store.unsaved[now.ID] = held
		}
		failed, err := s.perform(&step{Turn: turn, Changes: changes}, store)
		switch {
		case failed == nil:
			return fmt.Errorf("it is unchanged, since no copy could be kept for undo: %w", err)
		case err != nil:
			return err
		case errors.Is(failed[target.Rel], errClash):
			return files.ErrChanged
		}
		if s.pruned().Loose > sweepEvery {
			s.sweep(nil)
		}
		return failed[target.Rel]
	})
}

// changesToWrite returns the folders to make for a file, and the file's own change.
func (s *Store) changesToWrite(target policy.Path, now entry, data []byte) ([]change, error) {
	if now.exists() {
		if now.Mode&0o222 == 0 {
			return nil, errors.New("it is read-only")
		}
		// A rename would get past the file's own permissions.
		file, err := os.OpenFile(target.Abs, os.O_WRONLY, 0)
		if err != nil {
			return nil, disk.Cause(err)
		}
		return []change{{Path: target.Rel, Before: now, After: entryOf(now.Mode, data), InPlace: true, Stamp: s.stamp}}, file.Close()
	}
	parent := path.Dir
	if target.Outside {
		parent = filepath.Dir
	}
	var missing []string
	dir := parent(target.Rel)
	for ; !disk.Exists(s.abs(dir)) && dir != parent(dir); dir = parent(dir) {
		missing = append(missing, dir)
	}
	folderMode, err := newFolderMode(s.abs(dir))
	if err != nil {
		return nil, disk.Cause(err)
	}
	var changes []change
	for _, dir := range slices.Backward(missing) {
		changes = append(changes, change{Path: dir, After: entry{Mode: folderMode}, Stamp: s.stamp})
	}
	return append(changes, change{Path: target.Rel, After: entryOf(folderMode&0o666, data), Stamp: s.stamp}), nil
}

// newFolderMode finds out what the umask, or a folder's own defaults, allow to new things in it.
func newFolderMode(dir string) (fs.FileMode, error) {
	probe := filepath.Join(dir, disk.TempName())
	if err := os.Mkdir(probe, 0o777); err != nil {
		return 0, err
	}
	defer os.Remove(probe)
	info, err := lstat(probe)
	return info.mode, err
}
