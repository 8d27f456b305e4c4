package index

import (
	"context"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/tools/workspace/content"
	"github.com/rind/rind/internal/tools/workspace/walk"
)

type limits struct {
	// entries bounds files and folders together.
	entries int
	// home is set in a folder that is no project, but holds all of a user's things.
	home bool
}

func limitsFor(root string) limits {
	home, _ := os.UserHomeDir()
	if disk.Within(root, home) {
		return limits{entries: 5_000, home: true}
	}
	return limits{entries: 250_000}
}

func (l limits) skips(name string) bool {
	return l.home && (name[0] == '.' || name == "node_modules" || name == "Library" || name == "AppData")
}

// scanAll learns every name first, which is quick and is all that a map needs
// to begin with, and then reads the files that are new or changed.
func (x *Index) scanAll(ctx context.Context, background bool) (stats Stats, err error) {
	if !x.loaded {
		x.loaded = true
		x.load()
	}
	workers := runtime.GOMAXPROCS(0)
	if background {
		workers = min(max(workers/2, 1), 4)
	}
	listed, partial, err := x.list(ctx, "", workers, true)
	if err != nil {
		return stats, err
	}
	stats = Stats{Read: x.examineAll(ctx, listed, workers), Files: x.Count(), Partial: partial}
	for _, f := range x.snapshot() {
		for _, file := range f.files {
			if file.symbols != "" {
				stats.Symbols += 1 + strings.Count(file.symbols, " ")
			}
		}
	}
	if ctx.Err() == nil {
		x.known.Store(true)
	}
	return stats, ctx.Err()
}

// list stores the names in a folder and in its subfolders: all of them if deep
// is set, or else only the new ones. It returns the prefixes of the folders it stored.
func (x *Index) list(ctx context.Context, prefix string, workers int, deep bool) (listed []string, partial bool, err error) {
	room := x.limits.entries
	if prefix != "" || !deep {
		room -= x.entries(prefix, deep)
	}
	var changed atomic.Bool
	err = walk.Tree(ctx, x.config.Policy, x.abs(prefix), workers, func(found walk.Folder) []string {
		next := &folder{prefix: prefix + found.Prefix, files: make([]file, 0, len(found.Files))}
		x.mu.Lock()
		defer x.mu.Unlock()
		old := x.folders[next.prefix]
		if old == nil {
			old = &folder{}
		}
		for _, entry := range found.Files {
			if name := entry.Name(); entry.Type().IsRegular() && !x.limits.skips(name) {
				next.files = append(next.files, old.lookUp(name))
			}
		}
		next.subfolders = slices.DeleteFunc(found.Folders, x.limits.skips)
		if len(next.files)+len(next.subfolders) > room {
			partial = true
			next.subfolders = next.subfolders[:min(len(next.subfolders), max(room, 0))]
			next.files = slices.Clone(next.files[:max(room-len(next.subfolders), 0)])
		}
		room -= len(next.files) + len(next.subfolders)
		if !slices.Equal(old.files, next.files) || !slices.Equal(old.subfolders, next.subfolders) {
			changed.Store(true)
		}
		listed = append(listed, next.prefix)
		return x.store(old, next, deep)
	})
	x.unsaved = x.unsaved || changed.Load()
	return listed, partial, err
}

// entries counts what the index holds, apart from what listing prefix will count again.
func (x *Index) entries(prefix string, deep bool) (count int) {
	for _, f := range x.snapshot() {
		if f.prefix != prefix && (!deep || !strings.HasPrefix(f.prefix, prefix)) {
			count += len(f.files) + len(f.subfolders)
		}
	}
	return count
}

func (f *folder) lookUp(name string) file {
	if at, found := slices.BinarySearchFunc(f.files, name, func(f file, name string) int { return strings.Compare(f.name, name) }); found {
		return f.files[at]
	}
	return file{name: name}
}

// store replaces a folder and returns the subfolders to enter. The caller holds mu.
func (x *Index) store(old, next *folder, deep bool) (enter []string) {
	x.folders[next.prefix] = next
	for _, name := range old.subfolders {
		if _, kept := slices.BinarySearch(next.subfolders, name); !kept {
			x.remove(next.prefix + name + "/")
		}
	}
	for _, name := range next.subfolders {
		if deep || x.folders[next.prefix+name+"/"] == nil {
			enter = append(enter, name)
		}
	}
	return enter
}

func (x *Index) remove(prefix string) {
	if f := x.folders[prefix]; f != nil {
		delete(x.folders, prefix)
		for _, name := range f.subfolders {
			x.remove(prefix + name + "/")
		}
	}
}

// examineAll brings the files of the folders up to date, and returns how many it read.
func (x *Index) examineAll(ctx context.Context, prefixes []string, workers int) int {
	var next, read atomic.Int64
	var group sync.WaitGroup
	for range min(workers, len(prefixes)) {
		group.Go(func() {
			var r reader
			for i := int(next.Add(1)) - 1; i < len(prefixes) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				x.examineFolder(ctx, prefixes[i], &r)
			}
			read.Add(int64(r.count))
		})
	}
	group.Wait()
	x.unsaved = x.unsaved || read.Load() > 0
	return int(read.Load())
}

func (x *Index) examineFolder(ctx context.Context, prefix string, r *reader) {
	old := x.folder(prefix)
	if old == nil {
		return
	}
	next := &folder{prefix: prefix, subfolders: old.subfolders, files: make([]file, 0, len(old.files))}
	dir := walk.Folder{Abs: x.abs(prefix)}
	for _, known := range old.files {
		if ctx.Err() != nil {
			return
		}
		if now, exists := r.examine(dir.Path(known.name), known); exists {
			next.files = append(next.files, now)
		}
	}
	x.mu.Lock()
	x.folders[prefix] = next
	x.mu.Unlock()
}

// maxSourceBytes is how much of a file is read for symbols.
const maxSourceBytes = 256 << 10

// A reader examines files, for one goroutine.
type reader struct {
	buffer []byte
	count  int
}

// examine reads a file unless its size and time show that known still holds.
func (r *reader) examine(abs string, known file) (now file, exists bool) {
	info, err := os.Lstat(abs)
	if err != nil || !info.Mode().IsRegular() {
		return known, false
	}
	now = file{name: known.name, size: info.Size(), modified: info.ModTime().UnixNano(), kind: text}
	if known.kind != unread && known.size == now.size && known.modified == now.modified {
		return known, true
	}
	// Another write within the same tick of the clock would leave the time as
	// it is, so a time that is so recent can't vouch for the content.
	if time.Since(info.ModTime()).Abs() < 20*time.Millisecond {
		now.modified = 0
	}
	r.count++
	language := languageOf(known.name)
	size := min(now.size, 8000)
	if language != nil {
		size = min(now.size, maxSourceBytes)
	}
	source, err := disk.Open(abs)
	if err != nil {
		return now, true
	}
	defer source.Close()
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	n, _ := io.ReadFull(source, r.buffer)
	switch data := r.buffer[:n]; {
	case content.Binary(data):
		now.kind = binary
	case language != nil && n > 0 && data[0] >= 0xEF: // perhaps a byte order mark
		now.symbols = symbols(language, disk.Decode(data))
	case language != nil:
		now.symbols = symbols(language, data)
	}
	return now, true
}
