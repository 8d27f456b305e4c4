package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrProtected is wrapped by the error for a protected path.
var ErrProtected = errors.New("protected")

// A Path is a place that a tool may touch.
type Path struct {
	// Abs has its links resolved.
	Abs string
	// Rel is relative to the project, with slashes. Outside it, Rel is Abs.
	Rel     string
	Outside bool
}

// Resolve finds where a path leads. It may be relative to the project, start
// with ~, or not exist yet. A protected path is an error, by its own name or
// by that of its target.
func (p *Policy) Resolve(path string) (Path, error) {
	if strings.ContainsRune(path, 0) {
		return Path{}, fmt.Errorf("%q: a path can't hold a NUL character", path)
	}
	given := p.absolute(path)
	abs, err := follow(given)
	if err != nil {
		return Path{}, fmt.Errorf("%s: %w", path, err)
	}
	if p.Protected(abs) || p.Protected(filepath.Clean(given)) {
		return Path{}, fmt.Errorf("%s is %w: it may hold secrets, so no tool reads or changes it; "+
			"ask the user for what you need from it", path, ErrProtected)
	}
	return p.locate(abs), nil
}

func (p *Policy) locate(abs string) Path {
	rel, inside := relative(p.root, abs)
	if !inside {
		return Path{Abs: abs, Rel: abs, Outside: true}
	}
	return Path{Abs: abs, Rel: filepath.ToSlash(rel)}
}

// ResolveWrite is [Policy.Resolve] for a path to be changed. It also refuses
// the files that configure git and rind.
func (p *Policy) ResolveWrite(path string) (Path, error) {
	resolved, err := p.Resolve(path)
	if err != nil {
		return Path{}, err
	}
	for _, place := range []Path{resolved, p.locate(filepath.Clean(p.absolute(path)))} {
		if remedy := p.reserved(place); remedy != "" {
			return Path{}, fmt.Errorf("%s can't be changed by a file tool; %s", path, remedy)
		}
	}
	return resolved, nil
}

const useGit = "use git"

// reserved says how else to change a path that file tools can't write.
func (p *Policy) reserved(path Path) string {
	const own = "rind's folders change only through its own tools and commands"
	for name := range strings.SplitSeq(filepath.ToSlash(path.Rel), "/") {
		switch canonicalName(name) {
		case ".git", "git~1":
			return useGit
		case ".mcp.json", ".openmind.json":
			return "it sets what rind may do, so ask the user to edit it"
		case ".rind", ".openmelon":
			return own
		}
	}
	for _, dir := range p.ownDirs {
		if within(strings.ToLower(dir), strings.ToLower(path.Abs)) {
			return own
		}
	}
	return ""
}

// governs reports whether a path is part of git's or rind's configuration. What
// lies deeper in rind's folders is content.
func (p *Policy) governs(path Path) bool {
	switch p.reserved(path) {
	case "":
		return false
	case useGit:
		return true
	}
	grandparent := p.locate(filepath.Dir(filepath.Dir(path.Abs)))
	return p.reserved(grandparent) == ""
}

// Attach lets tools read a file or folder that the user attached, though it is
// outside the project. A protected path stays protected.
func (p *Policy) Attach(path string) {
	if resolved, err := p.Resolve(path); err == nil {
		p.attached.Store(resolved.Abs, true)
	}
}

func (p *Policy) isAttached(abs string) bool {
	for {
		if _, ok := p.attached.Load(abs); ok {
			return true
		}
		parent := filepath.Dir(abs)
		if parent == abs {
			return false
		}
		abs = parent
	}
}

// absolute doesn't clean: "link/.." is the parent of the link's target.
func (p *Policy) absolute(path string) string {
	path = filepath.FromSlash(path)
	switch {
	case p.home != "" && (path == "~" || strings.HasPrefix(path, "~"+separator)):
		return p.home + path[1:]
	case filepath.IsAbs(path):
		return path
	}
	return p.root + separator + path
}

const (
	separator = string(filepath.Separator)
	maxLinks  = 40
	maxPath   = 4096
)

// follow resolves the links of an absolute path as far as it exists. A link
// whose target is missing counts too, since writing to it creates the target.
func follow(path string) (string, error) {
	if len(path) > maxPath {
		return "", fmt.Errorf("the path is longer than %d bytes", maxPath)
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real, nil
	}
	volume := filepath.VolumeName(path)
	done, rest := volume+separator, path[len(volume):]
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(done, name)
		info, err := os.Lstat(next)
		if err != nil || info.Mode()&fs.ModeSymlink == 0 {
			done = next
			continue
		}
		links++
		if links > maxLinks {
			return "", errors.New("its links form a loop")
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", err
		}
		if filepath.IsAbs(target) {
			volume = filepath.VolumeName(target)
			done, target = volume+separator, target[len(volume):]
		}
		rest = target + separator + rest
	}
	return done, nil
}

// relative is disk.Inside for clean absolute paths, quick enough for every file of a walk.
func relative(dir, path string) (string, bool) {
	if path == dir {
		return ".", true
	}
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	if !ok {
		return "", false
	}
	return strings.CutPrefix(rest, separator)
}

func within(dir, path string) bool {
	_, inside := relative(dir, path)
	return inside
}

// canonicalName folds the spellings that some file systems take for one name.
func canonicalName(name string) string {
	if runtime.GOOS == "windows" {
		name, _, _ = strings.Cut(name, ":")
		name = strings.TrimRight(name, ". ")
	}
	return strings.ToLower(name)
}
