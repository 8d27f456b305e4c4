package script

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// places returns where a path leads from each folder that the shell may be in.
func (a *analyzer) places(path string) []Place {
	if filepath.IsAbs(path) {
		return []Place{a.place(path)}
	}
	if strings.HasPrefix(path, "/") { // on Windows, a path of the shell's own
		return []Place{{Abs: path, Outside: true}}
	}
	places := make([]Place, len(a.dirs))
	for i, dir := range a.dirs {
		places[i] = a.place(dir + string(filepath.Separator) + path)
	}
	return places
}

// place doesn't follow a path through /proc/self, which leads elsewhere for the command than for rind.
func (a *analyzer) place(path string) Place {
	end := 0
	for name := range strings.SplitSeq(path, "/") {
		end += len(name) + 1
		if oneOf(name, "self thread-self fd") && strings.HasPrefix(a.Locate(path[:end-1]).Abs, "/proc/") {
			return Place{Abs: path, Outside: true, Protected: a.Locate(path).Protected}
		}
	}
	return a.Locate(path)
}

func (a *analyzer) show(abs string) string {
	if rel, ok := disk.Inside(a.Root, abs); ok {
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

// changes checks a path that the part may change. Consent to run a program doesn't
// cover the files that say what may run, or the program could allow itself more.
func (a *analyzer) changes(part *Part, w word) {
	if !w.dynamic && slices.ContainsFunc(a.places(w.value), func(place Place) bool { return place.Governs }) {
		part.exceed(w.source, w.value+" says what git or rind may run")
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
	a.reads(part, w)
	if part.Class > ReadOnly || a.SkipSlowChecks || isStream(w.value) {
		return
	}
	for _, place := range a.places(w.value) {
		_ = filepath.WalkDir(place.Abs, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // the command can't read it either
			}
			a.entries++
			switch {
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

// ripgrepReads is [analyzer.readsTree] for ripgrep, which skips hidden and
// ignored files by rules of its own, and so is asked what it would search.
func (a *analyzer) ripgrepReads(part *Part, w word, args arguments) {
	program, _ := a.lookPath("rg")
	if program == "" {
		a.readsTree(part, w, search{})
		return
	}
	a.reads(part, w)
	if part.Class > ReadOnly || a.SkipSlowChecks || isStream(w.value) {
		return
	}
	probe := []string{"--files", "--null", "--no-messages"}
	for _, o := range args.options {
		option := strings.Repeat("-", min(len(o.name), 2)) + o.name
		if oneOf(o.name, "u . hidden no-ignore") {
			probe = append(probe, option)
		} else if oneOf(o.name, "g t T d glob iglob type type-not max-depth") {
			probe = append(probe, option+"="+o.value.value)
		}
	}
	ctx, cancel := context.WithTimeout(a.ctx, probeTimeout)
	defer cancel()
	places := a.places(w.value)
	for i, dir := range a.dirs {
		place := places[min(i, len(places)-1)] // an absolute path has only one
		cmd := exec.CommandContext(ctx, program, append(probe, "--", w.value)...)
		cmd.Dir, cmd.Env = dir, a.Env
		names, err := cmd.Output()
		if exit, _ := errors.AsType[*exec.ExitError](err); err != nil && (exit == nil || exit.ExitCode() != 1) { // 1 is for no files
			a.readsTree(part, w, search{})
			return
		}
		for name := range strings.SplitSeq(string(names), "\x00") {
			rel, err := filepath.Rel(w.value, name)
			if path := filepath.Join(place.Abs, rel); name != "" && (err != nil || a.Protected(path)) {
				part.exceed(w.source, "it would read "+a.show(path)+", which is protected")
				return
			}
		}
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
