package places

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rind/rind/internal/base/disk"
)

// These bound a walk, which follows links: people link shared folders of rules into each project.
const (
	maxDepth   = 5
	maxEntries = 1000
)

// Files lists the files under a folder that have one of the extensions, less hidden ones and READMEs.
// A missing folder has none. With an error, the list holds what could be found.
func (p Place) Files(extensions ...string) ([]Place, error) {
	var found []Place
	var problem error
	seen := 0
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problem = fmt.Errorf("%w; check its permissions", disk.Cause(err))
		}
		for _, entry := range entries {
			seen++
			if seen > maxEntries {
				problem = fmt.Errorf("all past its first %d files is left out; move those that aren't needed", maxEntries)
				return
			}
			name := strings.ToLower(entry.Name())
			path := filepath.Join(dir, entry.Name())
			switch {
			case strings.HasPrefix(name, "."), name == "readme.md":
			case slices.Contains(extensions, filepath.Ext(name)) && !entry.IsDir():
				found = append(found, Place{Path: path, Base: p.Base, Own: p.Own})
			case !entry.Type().IsRegular() && depth < maxDepth:
				visit(path, depth+1)
			}
		}
	}
	visit(p.Path, 0)
	return found, problem
}
