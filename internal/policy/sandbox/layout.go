package sandbox

import (
	"maps"
	"path/filepath"
	"slices"
)

// ordered returns the places, each after those that it lies in.
func (l Layout) ordered() []Place {
	return slices.SortedStableFunc(slices.Values(l.Places), func(a, b Place) int { return len(a.Path) - len(b.Path) })
}

// holders returns the folders above what is hidden or frozen, the deepest first.
// Renaming one would carry a file out from under a rule that goes by its path.
func (l Layout) holders() []string {
	paths := slices.Concat(l.Hidden, l.Frozen)
	for _, place := range l.Places {
		paths = append(paths, place.Path)
	}
	folders := map[string]bool{}
	for _, path := range paths {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir) && !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(folders))
	slices.Reverse(sorted)
	return sorted
}
