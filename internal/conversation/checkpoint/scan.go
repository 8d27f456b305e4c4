package checkpoint

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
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

// maxUntracked is how many files and folders are covered besides those that the project's repository tracks.
const maxUntracked = 20_000

const separator = string(filepath.Separator)

type scanOptions struct {
	// duringSpan keeps covering what the last scan covered, so that a command
	// which has a file ignored doesn't seem to have deleted it.
	duringSpan bool
	// named paths are covered even if they are ignored.
	named map[string]bool
	// copyAll borrows nothing from the repository.
	copyAll bool
}

// A scanner makes one tree. It looks at every file's stat, and lists those whose content must be read.
type scanner struct {
	scanOptions
	ctx   context.Context
	store *Store
	began time.Time
	own   *repository
	// narrow treats every untracked file as ignored, but for the studio's.
	narrow    bool
	stateDir  string
	helpers   chan struct{}
	untracked atomic.Int64

	mu     sync.Mutex
	unread []unreadFile
}

// A zone is a part of the project with rules of its own.
type zone uint8

const (
	userZone zone = iota
	// ownZone is the top of rind's own folder, where its settings are.
	ownZone
	// studioZone is the content under that, which no ignore rule hides.
	studioZone
)

// A place is a folder, and what it inherits from those above it.
type place struct {
	abs   string
	zone  zone
	rules walk.Rules
	repo  *repository
	// ignored is set in an ignored folder that was entered for some of its files.
	ignored bool
	// converts says that a clean file here may differ from its blob.
	converts bool
}

// scan returns the project as it is now. Old may be nil.
func (s *Store) scan(ctx context.Context, old *tree, options scanOptions) (*tree, error) {
	next := &tree{}
	var oldRoot *node
	if old != nil {
		next.treeHeader = old.treeHeader
		oldRoot = &old.root
	}
	home, _ := os.UserHomeDir()
	realHome, _ := filepath.EvalSymlinks(home)
	next.Narrow = s.policy.Root() == realHome || next.Narrow && options.duringSpan
	for {
		sc := &scanner{
			scanOptions: options, ctx: ctx, store: s, began: time.Now(), narrow: next.Narrow,
			own: s.ownRepository(ctx), helpers: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8)),
		}
		if err := sc.walkRoot(&next.root, oldRoot); err != nil {
			return nil, err
		}
		if sc.overflowed() {
			next.Narrow = true
			continue
		}
		copied, err := sc.readFiles()
		next.Copied += copied
		if len(sc.unread) > 0 {
			dropGone(&next.root)
		}
		return next, err
	}
}

func (sc *scanner) overflowed() bool { return !sc.narrow && sc.untracked.Load() > maxUntracked }

func (sc *scanner) walkRoot(root, old *node) error {
	abs := sc.store.policy.Root()
	info, err := lstat(abs)
	if err != nil {
		return &fs.PathError{Op: "read", Path: abs, Err: disk.Cause(err)}
	}
	sc.stateDir, err = filepath.EvalSymlinks(sc.store.stateDir)
	if err != nil {
		return err
	}
	at := place{abs: abs, rules: walk.RulesAbove(abs), repo: sc.own}
	at.converts = sc.own != nil && sc.own.lender != nil && sc.own.lender.mayConvert()
	*root = node{stat: info, racy: info.recent(sc.began)}
	sc.walk(at, root, old)
	if !root.covered() {
		return &fs.PathError{Op: "list", Path: abs, Err: fs.ErrPermission}
	}
	return sc.ctx.Err()
}

// walk fills in a folder's children.
func (sc *scanner) walk(at place, folder, old *node) {
	if sc.ctx.Err() != nil || sc.overflowed() {
		return
	}
	children, err := list(at.abs, folder, old)
	if err != nil {
		folder.coverage = unreadable
		return
	}
	folder.children = children
	at = sc.enter(at, folder)
	prefix := strings.TrimSuffix(at.abs, separator) + separator
	var subfolders sync.WaitGroup
	var unread []unreadFile
	count := 0
	for _, listed := range children {
		abs := prefix + listed.name
		info, err := lstat(abs)
		if isMissing(err) {
			continue
		}
		child, before := &children[count], old.child(listed.name)
		count++
		*child = node{name: listed.name, stat: info, racy: info.recent(sc.began)}
		switch {
		case err != nil:
			child.coverage = unreadable
		case sc.isPrivate(at, abs, child.name) || info.mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			*child = node{name: listed.name, coverage: ignored} // with no stat, it never seems to change
		case info.mode.IsDir():
			sc.descend(at, abs, child, before, &subfolders)
		default:
			if file, needed := sc.classify(at, abs, child, before); needed {
				unread = append(unread, file)
			}
		}
	}
	subfolders.Wait()
	folder.children = children[:count]
	if len(unread) > 0 {
		sc.mu.Lock()
		sc.unread = append(sc.unread, unread...)
		sc.mu.Unlock()
	} else if old != nil && sameChildren(folder, old) {
		folder.children = old.children
	}
}

func sameChildren(folder, old *node) bool {
	return slices.EqualFunc(folder.children, old.children, func(a, b node) bool { return a.name == b.name && a.same(&b) })
}

// list returns a node with a name for each thing in a folder. An unchanged folder isn't read again.
func list(abs string, folder, old *node) ([]node, error) {
	if old.covered() && !old.racy && old.stat == folder.stat && runtime.GOOS != "windows" {
		return slices.Clone(old.children), nil
	}
	dir, err := disk.Open(abs)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	children := make([]node, len(names))
	for i, name := range names {
		children[i].name = name
	}
	return children, err
}

// enter adds what a folder's own git files say.
func (sc *scanner) enter(at place, folder *node) place {
	if at.zone == userZone && folder.child(".git") != nil {
		at.rules = walk.RepositoryRules(at.abs)
		if at.abs != sc.store.policy.Root() {
			at.repo = sc.store.repos.at(at.abs)
		}
	}
	if folder.child(".gitignore") != nil {
		at.rules = at.rules.WithFolder(at.abs)
	}
	if !at.converts && folder.child(attributesName) != nil {
		at.converts = attributesConvert(filepath.Join(at.abs, attributesName))
	}
	return at
}

// isPrivate reports whether a name holds git's or rind's working data.
func (sc *scanner) isPrivate(at place, abs, name string) bool {
	return name == ".git" || abs == sc.stateDir || disk.IsTemp(name) ||
		at.zone == ownZone && isWorkingData(name) || at.zone != userZone && name == disk.LockName
}

func isWorkingData(name string) bool { return name == "state" || name == "sessions" }

func isOwnFolderName(name string) bool { return name == ".rind" || name == ".openmelon" }

// isOwnFolder also knows a user folder that was set to lie in the project.
func (sc *scanner) isOwnFolder(abs, name string) bool {
	if isOwnFolderName(name) {
		return true
	}
	if !strings.HasPrefix(sc.stateDir, abs) || !disk.Within(abs, sc.stateDir) {
		return false
	}
	_, err := sc.store.policy.ResolveWrite(abs)
	return err != nil
}

// hides reports whether something that no repository tracks is ignored.
func (sc *scanner) hides(at place, abs string, isFolder bool) bool {
	return at.zone == userZone && (at.ignored || sc.narrow || at.rules.Ignores(abs, isFolder))
}

func (sc *scanner) insistsOn(abs string, before *node) bool {
	return sc.named[abs] || sc.duringSpan && before.covered()
}

// descend decides whether to enter a subfolder, and does so on another goroutine if one is free.
func (sc *scanner) descend(at place, abs string, folder, before *node, running *sync.WaitGroup) {
	inside := at
	inside.abs = abs
	switch {
	case sc.store.policy.Protected(abs + separator + "_"): // so that "x.key/" is not
		folder.coverage = protected
		return
	case at.zone != userZone:
		inside.zone = studioZone
	case sc.isOwnFolder(abs, folder.name):
		inside.zone = ownZone
	default:
		tracked := false
		if at.repo != nil {
			_, isSubmodule := at.repo.index.files[at.repo.key(abs)]
			tracked = isSubmodule || at.repo.index.folders[at.repo.key(abs)]
		}
		inside.ignored = sc.hides(at, abs, true)
		if inside.ignored && !tracked && !sc.insistsOn(abs, before) {
			folder.coverage = ignored
			return
		}
		if !tracked {
			sc.untracked.Add(1)
		}
	}
	select {
	case sc.helpers <- struct{}{}:
		running.Go(func() {
			sc.walk(inside, folder, before)
			<-sc.helpers
		})
	default:
		sc.walk(inside, folder, before)
	}
}

// classify settles a file's coverage and id, unless its content is needed for that.
func (sc *scanner) classify(at place, abs string, file, before *node) (unread unreadFile, needed bool) {
	var indexed indexEntry
	tracked := false
	if at.repo != nil {
		indexed, tracked = at.repo.index.files[at.repo.key(abs)]
	}
	switch {
	case sc.store.policy.Protected(abs):
		file.coverage = protected
	case at.zone == ownZone && file.name != voicesFile, !tracked && !sc.insistsOn(abs, before) && sc.hides(at, abs, false):
		file.coverage = ignored
	case file.stat.size > content.MaxFile:
		file.coverage = large
	}
	if !file.covered() {
		return unreadFile{}, false
	}
	ownTracked := tracked && at.repo == sc.own
	if !ownTracked {
		sc.untracked.Add(1)
	}
	lent := ownTracked && sc.own.lender != nil && !sc.copyAll
	unchanged := before != nil && !before.racy && before.stat == file.stat
	stillLent := unchanged && lent && before.coverage == borrowed && before.id == indexed.id
	switch {
	case stillLent, unchanged && (before.coverage == kept || before.coverage == surplus && !sc.named[abs]):
		*file = *before
	case lent && !at.converts && !file.racy && indexed.describes(file.stat, sc.own.indexStat):
		file.id = indexed.id
		file.coverage = borrowed
	case lent:
		return unreadFile{abs: abs, node: file, blob: indexed.id}, true
	default:
		return unreadFile{abs: abs, node: file}, true
	}
	return unreadFile{}, false
}
