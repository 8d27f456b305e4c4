// Package shelf keeps records that are each a folder inside a project's own folder.
package shelf

import (
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// A Home is where a store's files are.
type Home struct {
	// Root is the project, and Dir its own folder: .rind or .openmelon. Both are absolute.
	Root, Dir string
	// Warn, if set, is told of each broken record that a listing leaves out.
	Warn func(error)
}

// Skip reports a record that was left out.
func (h Home) Skip(err error) {
	if h.Warn != nil {
		h.Warn(err)
	}
}

// Lock runs change while no other process or goroutine changes the named shelf.
func (h Home) Lock(name string, change func() error) error {
	return disk.Lock(filepath.Join(h.Dir, "state", "locks", name), change)
}

// Rel returns a path as it is stored: from the root, with forward slashes.
// A path outside the project stays absolute, and inside is false.
func (h Home) Rel(path string) (stored string, inside bool) {
	stored, inside = disk.Inside(h.Root, h.Abs(path))
	if inside {
		stored = filepath.ToSlash(stored)
	}
	return stored, inside
}

// Abs returns the file that a stored path means. A path into the project's own
// folder still leads there after the project has moved or the folder was renamed.
func (h Home) Abs(stored string) string {
	slashed := "/" + strings.ReplaceAll(stored, `\`, "/")
	for _, own := range []string{"/.openmelon/", "/.rind/"} {
		if at := strings.LastIndex(slashed, own); at >= 0 {
			rest := filepath.FromSlash(slashed[at+len(own):])
			if here := filepath.Join(h.Dir, rest); filepath.IsLocal(rest) && disk.Exists(here) {
				return here
			}
		}
	}
	if filepath.IsAbs(stored) {
		return filepath.Clean(stored)
	}
	return filepath.Join(h.Root, filepath.FromSlash(stored))
}
