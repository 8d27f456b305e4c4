package video

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rind/rind/internal/base/disk"
)

// edition is part of every key. Raise it when the same film would come out differently.
const edition = 1

// cacheLife is how long a piece is kept after its last use.
const cacheLife = 7 * 24 * time.Hour

// A cache is a folder of finished pieces, each named by a hash of all that it depends on.
type cache string

// keyOf hashes a value's exported fields.
func keyOf[T any](value T) string {
	text, _ := json.Marshal(value) // only texts and finite numbers
	return fmt.Sprintf("%.16x", sha256.Sum256(append(text, edition)))
}

func (c cache) open() error { return os.MkdirAll(string(c), 0o755) }

func (c cache) path(name string) string { return filepath.Join(string(c), name) }

// piece has write make a file, unless it is there. A reader sees it whole or not at all.
func (c cache) piece(name string, write func(path string) error) error {
	now := time.Now()
	if os.Chtimes(c.path(name), now, now) == nil {
		return nil
	}
	temp := c.path(disk.TempName())
	defer os.Remove(temp)
	if err := write(temp); err != nil {
		return err
	}
	return disk.Rename(temp, c.path(name))
}

// prune removes old pieces, and what a killed render left. What can't be removed now goes next time.
func (c cache) prune() {
	entries, _ := os.ReadDir(string(c))
	for _, entry := range entries {
		life := cacheLife
		if disk.IsTemp(entry.Name()) {
			life = 6 * time.Hour
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > life {
			_ = os.RemoveAll(c.path(entry.Name()))
		}
	}
}
