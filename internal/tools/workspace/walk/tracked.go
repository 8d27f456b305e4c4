package walk

import (
	"crypto/sha1"
	"crypto/sha256"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/gitindex"
)

const maxIndex = 256 << 20

// tracked is the files in a repository's index, which no rule ignores.
type tracked struct {
	// base is the length of the repository's path, with its separator.
	base int
	// paths reads the index when first called, which is when a rule first matches.
	paths func() []string
}

func trackedIn(top, gitDir, objectFormat string) tracked {
	idSize := sha1.Size
	if objectFormat == "sha256" {
		idSize = sha256.Size
	}
	read := func() []string {
		data, _ := disk.ReadFile(filepath.Join(gitDir, "index"), maxIndex) // with no index, the rules alone decide
		paths := make([]string, 0, gitindex.Count(data))
		for path := range gitindex.Entries(data, idSize) {
			paths = append(paths, path)
		}
		return paths
	}
	return tracked{base: len(Folder{Abs: top}.Path("")), paths: sync.OnceValue(read)}
}

// has reports whether git tracks the file or submodule at abs, or a file under it.
func (t tracked) has(abs string) bool {
	if t.paths == nil {
		return false
	}
	paths, rel := t.paths(), filepath.ToSlash(abs[t.base:])
	if _, found := slices.BinarySearch(paths, rel); found {
		return true
	}
	at, _ := slices.BinarySearch(paths, rel+"/")
	return at < len(paths) && strings.HasPrefix(paths[at], rel+"/")
}
