package script

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// places returns where a path leads from each folder that the shell may be in.
func (a *analyzer) places(path string) []Place {
	if filepath.IsAbs(path) {
		return []Place{a.Locate(path)}
	}
	if strings.HasPrefix(path, "/") { // on Windows, a path of the shell's own
		return []Place{{Abs: path, Outside: true}}
	}
	places := make([]Place, len(a.dirs))
	for i, dir := range a.dirs {
		places[i] = a.Locate(dir + string(filepath.Separator) + path)
	}
	return places
}

func (a *analyzer) show(abs string) string {
	if rel, err := filepath.Rel(a.Root, abs); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return abs
}

// names checks a path whose name or size the part looks at, but not its content.
func (a *analyzer) names(part *Part, w word) {
	if w.dynamic {
		part.exceed(w.source, w.source+" is only known when it runs")
		return
	}
	if isStream(w.value) {
		return
	}
	for _, place := range a.places(w.value) {
		if place.Outside {
			part.exceed(w.source, place.Abs+" is outside the project")
		}
	}
}

// reads checks a path whose content the part reads.
func (a *analyzer) reads(part *Part, w word) {
	a.secret(part, w)
	a.names(part, w)
}

func (a *analyzer) secret(part *Part, w word) {
	if w.dynamic || isStream(w.value) {
		return
	}
	for _, place := range a.places(w.value) {
		if place.Protected {
			part.exceed(w.source, w.value+" is protected")
		}
	}
}

// mentions checks the arguments of a program whose options are not known, for
// anything that may name a protected file or one outside the project.
func (a *analyzer) mentions(part *Part, args []word) {
	for _, arg := range args {
		if arg.dynamic {
			part.Outside = true
			if part.Class == Unknown {
				part.raise(Other, arg.source+" is only known when it runs")
			}
			continue
		}
		candidates := []string{arg.value}
		if i := strings.LastIndexAny(arg.value, "=@"); i >= 0 {
			candidates = append(candidates, arg.value[i+1:])
		} else if arg.isOption() && len(arg.value) > 2 {
			candidates = append(candidates, arg.value[2:])
		}
		for _, path := range candidates {
			if len(path) > 1024 || isStream(path) {
				continue
			}
			for _, place := range a.places(path) {
				if _, err := os.Lstat(place.Abs); place.Protected && (err == nil || !strings.Contains(path, " ")) {
					part.exceed(arg.source, path+" is protected")
				} else if place.Outside {
					part.Outside = true
					part.raise(Other, place.Abs+" is outside the project")
				}
			}
		}
	}
}

// A search says which files under a folder a program reads.
type search struct {
	followLinks               bool
	include, exclude, skipDir []string
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

// skips is sure only of the simple cases: the order of mixed filters matters.
func (s search) skips(name string) bool {
	switch {
	case slices.ContainsFunc(slices.Concat(s.include, s.exclude), func(p string) bool { return strings.ContainsAny(p, `[\/`) }):
		return false
	case len(s.include) == 0:
		return matchesAny(s.exclude, name)
	}
	return len(s.exclude) == 0 && !matchesAny(s.include, name)
}

// readsTree checks a path that the part reads with all that is under it.
func (a *analyzer) readsTree(part *Part, w word, s search) {
	if a.reads(part, w); part.Class > ReadOnly || a.Hasty || isStream(w.value) {
		return
	}
	for _, place := range a.places(w.value) {
		_ = filepath.WalkDir(place.Abs, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // the command can't read it either
			}
			switch a.entries++; {
			case a.entries > maxEntries || a.ctx.Err() != nil:
				part.exceed(w.source, w.value+" holds too many files to check")
			case entry.IsDir():
				if path != place.Abs && !strings.Contains(strings.Join(s.skipDir, ""), "[") && matchesAny(s.skipDir, entry.Name()) {
					return fs.SkipDir
				}
			case entry.Type()&fs.ModeSymlink != 0:
				if s.followLinks {
					a.followed(part, w, path)
				}
			case a.Protected(path) && !s.skips(entry.Name()):
				part.exceed(w.source, "it would read "+a.show(path)+", which is protected")
			}
			if part.Class > ReadOnly {
				return fs.SkipAll
			}
			return nil
		})
	}
}

func (a *analyzer) followed(part *Part, w word, link string) {
	place := a.Locate(link)
	if info, err := os.Stat(link); err == nil && (info.IsDir() || place.Outside || place.Protected) {
		part.exceed(w.source, "it would follow the link "+a.show(link))
	}
}

// lookPath finds the program that a name starts, as the shell would. It also reports
// whether the project could have supplied it.
func (a *analyzer) lookPath(name string) (path string, ours bool) {
	search, _ := a.getenv("PATH")
	for _, dir := range filepath.SplitList(search) {
		for _, place := range a.places(filepath.Join(dir, name)) {
			if info, err := os.Stat(place.Abs); err == nil && !info.IsDir() {
				return place.Abs, !place.Outside || !a.places(dir)[0].Outside || !filepath.IsAbs(dir)
			}
		}
	}
	return "", false
}
