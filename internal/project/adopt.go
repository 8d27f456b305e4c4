package project

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

// adoptEarlierWork moves in the sessions and working data that the user's
// folder kept for this root before it was a project. Without them its
// conversations couldn't be resumed, nor their turns undone.
func (p *Project) adoptEarlierWork() error {
	loose := Project{Root: p.Root, Home: p.Home}
	if p.Dir == p.Home || !disk.Exists(loose.StateDir()) {
		return nil
	}
	sessions := filepath.Join(p.Home, "sessions")
	entries, _ := os.ReadDir(sessions) // there may be none
	for _, entry := range entries {
		type meta struct {
			Root string `json:"workspace_root"`
		}
		found, _ := disk.ReadJSON[meta](filepath.Join(sessions, entry.Name(), "meta.json")) // an unreadable one stays where it is
		if found.Root != p.Root {
			continue
		}
		if err := move(filepath.Join(sessions, entry.Name()), filepath.Join(p.Dir, "sessions", entry.Name())); err != nil {
			return err
		}
	}
	return move(loose.StateDir(), p.StateDir())
}

// move leaves a folder where it is if its new place is taken.
func move(from, to string) error {
	if disk.Exists(to) || os.Rename(from, to) == nil {
		return nil
	}
	// The two are on different file systems. Copies lose their modes, so the folder is closed to others.
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		_ = os.RemoveAll(to) // the original is whole
		return fmt.Errorf("move %s into the project: %w", from, err)
	}
	return os.RemoveAll(from)
}
