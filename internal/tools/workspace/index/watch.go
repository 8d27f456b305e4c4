package index

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/rind/rind/internal/base/disk"
)

// settle lets a burst of changes, such as a checkout, be handled at once.
const settle = 100 * time.Millisecond

// maxWatched bounds the system's watches, which all of a user's programs
// share. On macOS each file takes one, and a file descriptor too.
const maxWatched = 4096

type watcher struct {
	*fsnotify.Watcher
	used int
}

// watch follows the shallowest folders, as many as it may. The rest are
// refreshed on use, as all are without it. The caller holds scanning.
func (x *Index) watch() {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return
	}
	x.watcher = &watcher{Watcher: notifier}
	// Each is looked at again, for what changed before its watch began.
	dirty := map[string]bool{}
	for _, f := range shallowFirst(x.snapshot()) {
		if x.follow(f) {
			dirty[f.prefix] = false
		}
	}
	x.group.Go(func() { x.listen(notifier, dirty) })
}

// follow reports whether it began to watch the folder.
func (x *Index) follow(f *folder) bool {
	cost := 1
	if runtime.GOOS == "darwin" {
		cost += len(f.files)
	}
	if x.watcher.used+cost > maxWatched || x.ctx.Err() != nil || x.watcher.Add(x.abs(f.prefix)) != nil {
		return false
	}
	x.watcher.used += cost
	return true
}

// listen gathers changed folders in dirty, where true means subfolders too.
func (x *Index) listen(notifier *fsnotify.Watcher, dirty map[string]bool) {
	defer notifier.Close()
	var due <-chan time.Time
	for {
		if due == nil && len(dirty) > 0 {
			due = time.After(settle)
		}
		select {
		case <-x.ctx.Done():
			return
		case <-notifier.Errors:
			dirty[""] = true // events were lost
		case event := <-notifier.Events:
			if dir, ok := disk.Inside(x.config.Policy.Root(), filepath.Dir(event.Name)); ok {
				prefix := strings.TrimPrefix(filepath.ToSlash(dir)+"/", "./")
				dirty[prefix] = dirty[prefix] || filepath.Base(event.Name) == ".gitignore"
				if event.Has(fsnotify.Create) { // perhaps a folder in place of a known one
					dirty[prefix+filepath.Base(event.Name)+"/"] = true
				}
			}
		case <-due:
			dirty = x.rescan(dirty)
			due = nil
			x.announce()
		}
	}
}

// rescan brings the dirty folders up to date. It returns those that it began to watch.
func (x *Index) rescan(dirty map[string]bool) map[string]bool {
	x.scanning.Lock()
	defer x.scanning.Unlock()
	var listed []string
	for _, prefix := range slices.Sorted(maps.Keys(dirty)) {
		if x.folder(prefix) != nil {
			more, _, _ := x.list(x.ctx, prefix, 1, dirty[prefix]) // if it is gone, its parent is dirty too
			listed = append(listed, more...)
		}
	}
	x.examineAll(x.ctx, listed, 1)
	watched := x.watcher.WatchList()
	slices.Sort(watched)
	if runtime.GOOS != "darwin" {
		x.watcher.used = len(watched)
	}
	added := map[string]bool{}
	for _, prefix := range listed {
		if _, has := slices.BinarySearch(watched, x.abs(prefix)); !has {
			if f := x.folder(prefix); f != nil && x.follow(f) {
				added[prefix] = false
			}
		}
	}
	return added
}
