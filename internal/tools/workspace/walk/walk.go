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

type job struct {
	abs, prefix string
	rules       rules
}

// Tree walks the folder start, a resolved path, shallow folders first. An
// ignored start is walked all the same. Subfolders that can't be read are
// passed over. With workers at 0, every processor is used.
func Tree(ctx context.Context, p *policy.Policy, start string, workers int, visit Visitor) error {
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	jobs, err := job{abs: start, rules: inherited(p.Root(), start)}.run(p, visit)
	if err != nil {
		return err
	}
	q := &queue{jobs: jobs, open: len(jobs)}
	q.ready.L = &q.mu
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			for next, ok := q.take(); ok; next, ok = q.take() {
				var more []job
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

func (j job) run(p *policy.Policy, visit Visitor) ([]job, error) {
	entries, err := os.ReadDir(j.abs)
	if err != nil {
		return nil, err
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	if has(".git") {
		j.rules = repositoryRules(j.abs)
	}
	if has(ignoreFile) {
		j.rules = j.rules.withFolder(j.abs)
	}
	folder := Folder{Abs: j.abs, Prefix: j.prefix, Files: entries[:0]}
	for _, entry := range entries {
		name := entry.Name()
		path := folder.Path(name)
		switch {
		case private(name) || j.rules.ignores(path, entry.IsDir()):
		case entry.IsDir():
			// A folder is protected if a file of any name in it is: "x.key/" is not.
			if !p.Protected(path + string(filepath.Separator) + "_") {
				folder.Folders = append(folder.Folders, name)
			}
		case !p.Protected(path):
			folder.Files = append(folder.Files, entry)
		}
	}
	var jobs []job
	for _, name := range visit(folder) {
		jobs = append(jobs, job{abs: folder.Path(name), prefix: j.prefix + name + "/", rules: j.rules})
	}
	return jobs, nil
}

// private names hold git's and rind's own data.
func private(name string) bool {
	return name == ".git" || name == ".rind" || name == ".openmelon" || disk.IsTemp(name)
}

type queue struct {
	mu    sync.Mutex
	ready sync.Cond
	jobs  []job
	open  int // jobs waiting or running
}

func (q *queue) take() (job, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.jobs) == 0 {
		if q.open == 0 {
			return job{}, false
		}
		q.ready.Wait()
	}
	next := q.jobs[0]
	q.jobs = q.jobs[1:]
	return next, true
}

func (q *queue) finish(more []job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.jobs = append(q.jobs, more...)
	if q.open += len(more) - 1; q.open == 0 || len(more) > 1 {
		q.ready.Broadcast()
	}
}
