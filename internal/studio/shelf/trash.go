package shelf

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
)

const (
	trashLife = 30 * 24 * time.Hour
	// originsFile lists where each numbered entry of a removal was, from the project's own folder.
	originsFile = "origins.json"
)

func (h Home) trash(receipt string) string { return filepath.Join(h.Dir, "state", "trash", receipt) }

// Discard moves files or folders of the project's own folder to the trash, which keeps
// them for 30 days. The receipt is for [Home.Restore]. The caller holds their lock.
func (h Home) Discard(paths ...string) (receipt string, err error) {
	h.emptyOldTrash()
	origins := make([]string, len(paths))
	for i, path := range paths {
		origins[i], _ = disk.Inside(h.Dir, path)
	}
	text, err := humanjson.Indent(origins)
	if err != nil {
		return "", err
	}
	receipt = rand.Text()
	if err := disk.Write(filepath.Join(h.trash(receipt), originsFile), text, 0o644); err != nil {
		return "", err
	}
	for i, path := range paths {
		if err := disk.Rename(path, filepath.Join(h.trash(receipt), strconv.Itoa(i))); err != nil {
			return "", err
		}
	}
	return receipt, nil
}

// Restore puts back what was discarded, unless something has taken its place. The caller holds its lock.
func (h Home) Restore(receipt string) error {
	dir := h.trash(receipt)
	if !Safe(receipt) || !disk.Exists(dir) {
		return fmt.Errorf("that removal was undone already, or is too old to undo: %w", fs.ErrNotExist)
	}
	origins, err := disk.ReadJSON[[]string](filepath.Join(dir, originsFile))
	if err != nil {
		return err
	}
	for _, origin := range origins {
		path := filepath.Join(h.Dir, origin)
		switch {
		case !filepath.IsLocal(origin):
			return fmt.Errorf("%s names a place outside the project's folder", filepath.Join(dir, originsFile))
		case disk.Exists(path):
			return fmt.Errorf("there is a new %s; remove that, and undo again", filepath.ToSlash(origin))
		case !disk.Exists(filepath.Dir(path)):
			return fmt.Errorf("%s is gone; put that back first", filepath.ToSlash(filepath.Dir(origin)))
		}
	}
	for i, origin := range origins {
		if err := disk.Rename(filepath.Join(dir, strconv.Itoa(i)), filepath.Join(h.Dir, origin)); err != nil {
			return err
		}
	}
	return os.RemoveAll(dir)
}

// emptyOldTrash leaves what it can't delete for the next time.
func (h Home) emptyOldTrash() {
	entries, _ := os.ReadDir(h.trash(""))
	for _, entry := range entries {
		old := h.trash(entry.Name())
		info, err := os.Lstat(filepath.Join(old, originsFile))
		if err == nil && entry.IsDir() && time.Since(info.ModTime()) > trashLife {
			_ = os.RemoveAll(old)
		}
	}
}
