package index

import (
	"path/filepath"
	"strings"
)

// Complete returns up to limit paths for what the user has typed after an @,
// best first, from what is known now. Images and other binaries are among
// them, and a folder ends in a slash.
func (x *Index) Complete(typed string, limit int) []string {
	x.freshen()
	if limit <= 0 {
		return nil
	}
	typed = strings.TrimPrefix(strings.ToLower(filepath.ToSlash(typed)), "./")
	best := newShortlist(limit)
	var path []byte
	for _, f := range x.snapshot() {
		prefix := strings.ToLower(f.prefix)
		worth := folderWorth(f.prefix)
		score := func(name string) (float64, bool) {
			path = append(append(path[:0], prefix...), strings.ToLower(name)...)
			quality := fit(string(path), len(prefix), typed)
			return 100*float64(quality) + worth - float64(len(name))/100, quality > 0
		}
		for i := range f.files {
			if s, fits := score(f.files[i].name); fits && s >= best.floor && !x.config.Policy.Protected(x.abs(f.prefix+f.files[i].name)) {
				best.offer(candidate{prefix: f.prefix, file: &f.files[i], score: s})
			}
		}
		for _, name := range f.subfolders {
			if s, fits := score(name + "/"); fits && string(path) != typed {
				best.offer(candidate{prefix: f.prefix, file: &file{name: name + "/"}, score: s})
			}
		}
	}
	var paths []string
	for _, c := range best.ranked() {
		paths = append(paths, c.path())
	}
	return paths
}

// fit grades how well typed stands for a path whose name starts at the offset. Zero is not at all.
func fit(path string, name int, typed string) int {
	switch {
	case strings.HasPrefix(path, typed) && len(typed) >= name:
		return 5
	case strings.HasPrefix(path[name:], typed):
		return 4
	case strings.Contains(path[name:], typed):
		return 3
	case strings.Contains(path, typed):
		return 2
	}
	for i := range len(typed) {
		at := strings.IndexByte(path, typed[i])
		if at < 0 {
			return 0
		}
		path = path[at+1:]
	}
	return 1
}
