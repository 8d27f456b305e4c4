package policy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// sweep takes out of the project what has appeared under a forbidden name.
// A mount can guard only a name that exists.
func (p *Policy) sweep(before *census) (note string) {
	after := p.takeCensus(context.Background(), p.root)
	// A command may have closed a folder to hide what it put there.
	for reopened := true; reopened; {
		reopened = false
		for _, dir := range after.closed {
			if info, err := os.Lstat(dir); err == nil && info.Mode().Perm()&0o500 != 0o500 && !slices.Contains(before.closed, dir) {
				reopened = os.Chmod(dir, info.Mode()|0o700) == nil || reopened
			}
		}
		if reopened {
			after = p.takeCensus(context.Background(), p.root)
		}
	}
	guarded := map[string]bool{}
	for _, path := range slices.Concat(before.hidden, before.frozen, before.closed) {
		guarded[path] = true
	}
	var notes, moved []string
	var store string
	for _, path := range slices.Sorted(slices.Values(slices.Concat(after.hidden, after.frozen))) {
		if underAny(guarded, path) {
			continue
		}
		guarded[path] = true
		rel := p.locate(path).Rel
		if err := p.setAside(rel, &store); err != nil {
			notes = append(notes, fmt.Sprintf("%q may not be made here, and rind couldn't move it (%v); tell the user to check it", rel, err))
			continue
		}
		moved = append(moved, rel)
	}
	if len(moved) > 0 {
		notes = append(notes, fmt.Sprintf("a sandboxed command may not make protected files, .git or agents' settings, so rind moved "+
			"%d new (%q) to %s; tell the user, who can move them back", len(moved), moved[:min(len(moved), 10)], store))
	}
	if after.err != nil {
		notes = append(notes, "rind couldn't check all of the project for new protected files: "+after.err.Error())
	}
	return strings.Join(notes, "; ")
}

func underAny(set map[string]bool, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if set[path] {
			return true
		}
	}
	return false
}

// setAside moves a path of the project into *store, which it makes on first use.
func (p *Policy) setAside(rel string, store *string) (err error) {
	if *store == "" {
		*store, err = p.newStore()
		if err != nil {
			return err
		}
	}
	from, to := filepath.Join(p.root, rel), filepath.Join(*store, rel)
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	// Neither a folder that can't be written, nor what is in one, can be moved.
	for _, dir := range []string{filepath.Dir(from), from} {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Mode()&0o200 == 0 {
			_ = os.Chmod(dir, info.Mode()|0o700)
		}
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	if err := copyAll(from, to); err != nil {
		return err
	}
	return os.RemoveAll(from)
}

// newStore makes a folder in rind's user folder, which no command sees.
func (p *Policy) newStore() (string, error) {
	base := filepath.Join(p.home, ".rind")
	if i := slices.IndexFunc(p.ownDirs, func(dir string) bool { return !within(p.root, dir) }); i >= 0 {
		base = p.ownDirs[i]
	}
	base = filepath.Join(base, "set-aside")
	if err := os.MkdirAll(base, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(base, time.Now().Format("2006-01-02-150405-"))
}

// copyAll is for a store on another disk.
func copyAll(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return os.CopyFS(to, os.DirFS(from))
	case info.Mode()&os.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	return copyFile(from, to)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = target.ReadFrom(source)
	return errors.Join(err, target.Close())
}
