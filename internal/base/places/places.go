// Package places says where a developer's set-up for agents may be, and records what became of each part of it.
package places

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
)

// Places are the folders that a project's set-up comes from.
type Places struct {
	// Folders run from the top of the repository down to the project's root.
	Folders []string
	// Home is the user's home, and User is rind's user folder. Either may be empty.
	Home, User string
	Trusted    bool
}

// Find takes a root whose links are resolved.
func Find(root, user string, trusted bool) Places {
	p := Places{Folders: []string{root}, User: resolved(user), Trusted: trusted}
	if home, err := os.UserHomeDir(); err == nil {
		p.Home = resolved(home)
	}
	var climbed []string
	// A home that is kept in git is not the repository of every folder in it.
	for at := root; at != p.Home && at != filepath.Dir(at); at = filepath.Dir(at) {
		climbed = append(climbed, at)
		if disk.Exists(filepath.Join(at, ".git")) {
			slices.Reverse(climbed)
			p.Folders = climbed
			break
		}
	}
	return p
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil && dir != "" {
		return target
	}
	return dir
}

// Root returns the project's folder.
func (p Places) Root() string { return p.Folders[len(p.Folders)-1] }

// ErrOutside is the error for a project's file that [Places.Admits] refuses.
var ErrOutside = errors.New("it is outside the repository, and this folder is not trusted; run `rind trust` if you trust it")

// Admits reports whether a project's file may lead to target, whose links are resolved.
func (p Places) Admits(target string) bool { return p.Trusted || disk.Within(p.Folders[0], target) }

// A Place is a file or folder of the set-up.
type Place struct {
	Path string
	// Base is the folder that its paths and globs start from.
	Base string
	// Own is set for the user's own, which needs no trust.
	Own bool
}

// Claude lists where a name may be in a .claude folder, weakest first: the user's, then the repository's from its top down.
func (p Places) Claude(name string) []Place {
	var list []Place
	if p.Home != "" {
		list = append(list, Place{Path: filepath.Join(p.Home, ".claude", name), Base: p.Root(), Own: true})
	}
	for _, dir := range p.Folders {
		if dir != p.Home {
			list = append(list, Place{Path: filepath.Join(dir, ".claude", name), Base: dir})
		}
	}
	return list
}

// InUser lists where a name may be in rind's user folder.
func (p Places) InUser(name string) []Place {
	if p.User == "" {
		return nil
	}
	return []Place{{Path: filepath.Join(p.User, name), Base: p.Root(), Own: true}}
}

// Name returns a path as people and the model are shown it.
func (p Places) Name(path string) string {
	if rel, err := filepath.Rel(p.Root(), path); err == nil && disk.Within(p.Folders[0], path) {
		return filepath.ToSlash(rel)
	}
	if rel, inside := disk.Inside(p.Home, path); inside && p.Home != "" {
		return "~/" + filepath.ToSlash(rel)
	}
	return filepath.ToSlash(path)
}
