// Package checkpoint records what each turn does to a project's files, so that
// it can be shown, undone, redone and rewound.
//
// The store keeps one picture of the project, the tree, and a list of steps.
// Every scan compares the project with the tree. While a span is open the
// difference becomes a step of its turn; otherwise it is the user's own.
package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
)

// A Store is a handle on a project's checkpoints. Any number of goroutines,
// handles and processes may use them at once.
type Store struct {
	policy   *policy.Policy
	stateDir string
	dir      string

	warming     sync.WaitGroup
	warmOnce    sync.Once
	background  context.Context
	stopWarming context.CancelFunc

	// mu is held with the folder's lock, and guards the rest.
	mu sync.Mutex
	// stamp tells this copy of the store from one that arrived with a clone.
	stamp string
	tree  *tree
	repos repositories
}

// Open returns a handle on the checkpoints in a project's state folder. It does no I/O.
func Open(p *policy.Policy, stateDir string) *Store {
	s := &Store{policy: p, stateDir: stateDir, dir: filepath.Join(stateDir, "checkpoints")}
	s.background, s.stopWarming = context.WithCancel(context.Background())
	return s
}

// Warm starts the first snapshot in the background, so that the first command needn't wait for it.
func (s *Store) Warm() {
	s.warmOnce.Do(func() {
		s.warming.Go(func() {
			// If this fails, so does the next Watch, which reports it.
			_ = s.locked(func() error { return s.checkpoint(s.background, scanOptions{}) })
		})
	})
}

// Close stops what [Store.Warm] started, and waits for it.
func (s *Store) Close() {
	s.stopWarming()
	s.warming.Wait()
}

// Recover finishes a write, undo, redo or rewind that a kill cut short, and
// closes the spans of killed processes. The notes are for the user.
func (s *Store) Recover() (notes []string, err error) {
	if !s.needsRecovery() {
		return nil, nil
	}
	err = s.exclusively(func() error {
		notes, err = s.mend()
		return err
	})
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return nil, nil // the next start that may write does it
	}
	return notes, err
}

func (s *Store) needsRecovery() bool {
	if disk.Exists(s.legacyIntentPath()) {
		return true
	}
	if !disk.Exists(s.pendingDir()) {
		return false
	}
	return disk.Exists(s.intentPath()) || len(abandoned(s.openSpans())) > 0
}

// pendingDir holds the open spans and the step being applied. It exists only while there are any.
func (s *Store) pendingDir() string { return filepath.Join(s.dir, "pending") }

// locked runs change under the store's lock, once all that a kill left has been mended.
func (s *Store) locked(change func() error) error {
	return s.exclusively(func() error {
		if _, err := s.mend(); err != nil {
			return err
		}
		return change()
	})
}

func (s *Store) exclusively(change func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return disk.Lock(s.dir, func() error {
		lock, err := lstat(filepath.Join(s.dir, disk.LockName))
		if err != nil {
			return fmt.Errorf("read the lock in %s: %w", s.dir, err)
		}
		s.stamp = fmt.Sprintf("%x-%x", lock.modified, lock.inode)
		defer os.Remove(s.pendingDir()) // it stays if it holds anything
		return change()
	})
}

func (s *Store) mend() (notes []string, err error) {
	if err := s.migrate(); err != nil {
		return nil, err
	}
	if !disk.Exists(s.pendingDir()) {
		return nil, nil
	}
	notes, err = s.finishIntent()
	if err != nil {
		return nil, err
	}
	closed, err := s.closeAbandoned()
	return append(notes, closed...), err
}

// isEmpty reports whether nothing was ever recorded, so that a reader needn't make the folder.
func (s *Store) isEmpty() bool { return !disk.Exists(s.dir) && !disk.Exists(s.legacyDir()) }

// abs returns where a recorded path is. One outside the project is absolute already.
func (s *Store) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.policy.Root(), filepath.FromSlash(path))
}

// shown returns a path of the store's for the user.
func (s *Store) shown(abs string) string {
	rel, _ := disk.Inside(s.policy.Root(), abs)
	return rel
}
