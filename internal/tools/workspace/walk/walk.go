// Package walk visits a tree's folders in parallel, leaving out what git
// ignores and what is protected.
package walk

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
)

// A Folder is what a walk found in one folder, in order of name. Links are
// among Files, and are never followed.
type Folder struct {
	Abs string
	// Prefix is the folder's path from the walk's start, with slashes. Unless
	// it is empty it ends in one, so that a name can be added.
	Prefix  string
	Files   []fs.DirEntry
	Folders []string
}

// Path returns the absolute path of a name in the folder.
func (f Folder) Path(name string) string {
	return strings.TrimSuffix(f.Abs, string(filepath.Separator)) + string(filepath.Separator) + name
}

// A Visitor gets each folder, from several goroutines at once, and returns the
// subfolders to enter.
type Visitor func(Folder) (enter []string)

// A pendingFolder is a folder that the walk has yet to read.
type pendingFolder struct {
	abs, prefix string
	rules       rules
	// named is set on a folder that was asked for, so that rules which hide all of it don't count.
	named bool
}

// Tree walks the folder start, a resolved path, shallow folders first. A file that
// git tracks is never ignored. Subfolders that can't be read are passed over.
// With workers at 0, every processor is used.
func Tree(ctx context.Context, p *policy.Policy, start string, workers int, visit Visitor) error {
	return pendingFolder{abs: start, rules: inherited(p.Root(), start, false)}.walk(ctx, p, workers, visit)
}

// Named is [Tree] for a folder that was asked for by name. It is walked though it, or all that it holds, is ignored.
func Named(ctx context.Context, p *policy.Policy, start string, workers int, visit Visitor) error {
	first := pendingFolder{abs: start, rules: inherited(p.Root(), start, true), named: start != p.Root()}
	return first.walk(ctx, p, workers, visit)
}

func (f pendingFolder) walk(ctx context.Context, p *policy.Policy, workers int, visit Visitor) error {
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	pending, err := f.run(p, visit)
	if err != nil {
		return err
	}
	q := &queue{pending: pending, open: len(pending)}
	q.ready.L = &q.mu
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for next, ok := q.take(); ok; next, ok = q.take() {
				var more []pendingFolder
				if ctx.Err() == nil {
					more, _ = next.run(p, visit)
				}
				q.finish(more)
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

func (f pendingFolder) run(p *policy.Policy, visit Visitor) ([]pendingFolder, error) {
	entries, err := os.ReadDir(f.abs)
	if err != nil {
		return nil, err
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	if has(".git") {
		f.rules = repositoryRules(f.abs)
	}
	if has(ignoreFile) {
		f.rules = f.rules.withFolder(f.abs)
	}
	if f.named && f.rules.ignoresAllIn(f.abs) {
		f.rules.lists = nil
	}
	folder := Folder{Abs: f.abs, Prefix: f.prefix, Files: entries[:0]}
	for _, entry := range entries {
		name := entry.Name()
		path := folder.Path(name)
		switch {
		case private(name) || f.rules.ignores(path, entry.IsDir()) && !f.rules.tracked.has(path):
			// Left out of the walk.
		case entry.IsDir():
			// A folder is protected if a file of any name in it is: "x.key/" is not.
			if !p.Protected(path + string(filepath.Separator) + "_") {
				folder.Folders = append(folder.Folders, name)
			}
		case !p.Protected(path):
			folder.Files = append(folder.Files, entry)
		}
	}
	var pending []pendingFolder
	for _, name := range visit(folder) {
		next := pendingFolder{abs: folder.Path(name), prefix: f.prefix + name + "/", rules: f.rules}
		next.rules.hidden = f.rules.ignores(next.abs, true)
		pending = append(pending, next)
	}
	return pending, nil
}

// private names hold git's and rind's own data.
func private(name string) bool {
	return name == ".git" || name == ".rind" || name == ".openmelon" || disk.IsTemp(name)
}

type queue struct {
	mu      sync.Mutex
	ready   sync.Cond
	pending []pendingFolder
	open    int // folders waiting or being read
}

func (q *queue) take() (pendingFolder, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.pending) == 0 {
		if q.open == 0 {
			return pendingFolder{}, false
		}
		q.ready.Wait()
	}
	next := q.pending[0]
	q.pending = q.pending[1:]
	return next, true
}

func (q *queue) finish(more []pendingFolder) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending = append(q.pending, more...)
	q.open += len(more) - 1
	if q.open == 0 || len(more) > 1 {
		q.ready.Broadcast()
	}
}
