// Package index knows a project's files and their top-level symbols, and gives
// a model a ranked map of them.
package index

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
)

// Config is what an Index is made from.
type Config struct {
	Policy *policy.Policy
	// StateDir is the project's state folder, for the cache.
	StateDir string
	// Watch follows changes as they happen. Without it, an index that has grown
	// old is refreshed when next used.
	Watch bool
	// Changed, if set, is called from a background goroutine after each refresh.
	Changed func()
}

// An Index lists the project's text files, except those that git ignores or
// that are protected. It is safe for concurrent use.
type Index struct {
	config Config
	limits limits
	ctx    context.Context
	stop   context.CancelFunc
	group  sync.WaitGroup
	// known is set once the whole tree has been read, or a cache of it.
	known atomic.Bool

	// scanning is held by the one scan that may run. It guards the fields below it.
	scanning sync.Mutex
	watcher  *watcher
	loaded   bool
	unsaved  bool

	mu sync.Mutex
	// folders is by prefix: "" for the root, else a path that ends in a slash.
	// A stored folder never changes; it is replaced.
	folders map[string]*folder
	// refreshed closes when the running background refresh ends. It is nil if none runs.
	refreshed  chan struct{}
	freshUntil time.Time
}

type folder struct {
	prefix     string
	files      []file // in order of name
	subfolders []string
}

type file struct {
	name           string
	size, modified int64
	kind           kind
	// symbols are names with spaces between them.
	symbols string
}

type kind uint8

const (
	unread kind = iota
	text
	binary
)

// New returns an empty index, and does no I/O. Call [Index.Close] when done with it.
func New(config Config) *Index {
	x := &Index{config: config, limits: limitsFor(config.Policy.Root()), folders: map[string]*folder{}}
	x.ctx, x.stop = context.WithCancel(context.Background())
	return x
}

// Start begins a refresh in the background, unless the index is fresh. Calling
// it early gives [Index.Map] a head start.
func (x *Index) Start() { x.freshen() }

// freshen returns a channel that closes when the index is fresh, or nil if it is already.
func (x *Index) freshen() <-chan struct{} {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.refreshed == nil && time.Now().After(x.freshUntil) && x.ctx.Err() == nil {
		x.refreshed = make(chan struct{})
		x.group.Go(x.refreshInBackground)
	}
	return x.refreshed
}

func (x *Index) refreshInBackground() {
	x.scanning.Lock()
	defer x.scanning.Unlock()
	began := time.Now()
	stats, err := x.scanAll(x.ctx, true)
	x.mu.Lock()
	close(x.refreshed)
	// However often it is used, refreshing takes at most a twentieth of the time.
	x.refreshed = nil
	x.freshUntil = time.Now().Add(20 * time.Since(began))
	x.mu.Unlock()
	x.announce()
	// A small tree is read sooner than a cache is written.
	if err == nil && stats.Files >= minCachedFiles {
		_ = x.save() // without a cache the next start is only slower
	}
	if err == nil && x.config.Watch && x.watcher == nil {
		x.watch()
	}
}

func (x *Index) announce() {
	if x.config.Changed != nil && x.ctx.Err() == nil {
		x.config.Changed()
	}
}

// Stats describes a refresh.
type Stats struct {
	// Files counts the text files in the index, and Symbols their symbols.
	Files   int `json:"files"`
	Symbols int `json:"symbols"`
	// Read counts the files that were new or had changed.
	Read int `json:"read"`
	// Partial is set if the tree has more than an index takes.
	Partial bool `json:"partial"`
}

// String is the description for people.
func (s Stats) String() string {
	text := fmt.Sprintf("Indexed %s with %s; %d new or changed.",
		plaintext.Count(s.Files, "text file"), plaintext.Count(s.Symbols, "symbol"), s.Read)
	if s.Partial {
		text += "\nThis folder holds more than the index takes, so the deepest files are left out of the map. Search still finds them."
	}
	return text
}

// Refresh brings the index and its cache up to date, and waits for that.
func (x *Index) Refresh(ctx context.Context) (Stats, error) {
	x.scanning.Lock()
	defer x.scanning.Unlock()
	stats, err := x.scanAll(ctx, false)
	if err != nil {
		return stats, err
	}
	return stats, x.save()
}

// Count returns how many files are known so far.
func (x *Index) Count() (count int) {
	for _, f := range x.snapshot() {
		for i := range f.files {
			if f.files[i].kind != binary {
				count++
			}
		}
	}
	return count
}

// Close stops the background work and waits for it.
func (x *Index) Close() {
	x.mu.Lock()
	x.stop()
	x.mu.Unlock()
	x.group.Wait()
}

func (x *Index) snapshot() []*folder {
	x.mu.Lock()
	defer x.mu.Unlock()
	folders := make([]*folder, 0, len(x.folders))
	for _, f := range x.folders {
		folders = append(folders, f)
	}
	return folders
}

func (x *Index) folder(prefix string) *folder {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.folders[prefix]
}

func (x *Index) abs(rel string) string { return filepath.Join(x.config.Policy.Root(), rel) }
