package checkpoint

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// maxCopiedBytes is the most that one scan copies.
	maxCopiedBytes = 256 << 20
	// Where more than that is waiting, only files up to smallFile are copied.
	smallFile = 64 << 10
)

// An unreadFile is one whose content a scan has yet to read.
type unreadFile struct {
	abs  string
	node *node
	// blob is what the repository has for the path, if it may be borrowed.
	blob objectID
}

// readFiles gives each unread file its id, and copies those that the repository doesn't hold.
func (sc *scanner) readFiles() (copied int64, err error) {
	slices.SortFunc(sc.unread, func(a, b unreadFile) int { return cmp.Compare(a.node.stat.size, b.node.stat.size) })
	waiting := int64(0)
	for _, file := range sc.unread {
		if file.blob == (objectID{}) {
			waiting += file.node.stat.size
		}
	}
	c := &copier{objects: sc.store.objects(), named: sc.named, smallOnly: waiting > maxCopiedBytes}
	var next atomic.Int64
	var group sync.WaitGroup
	failures := make([]error, min(cap(sc.helpers), 4, len(sc.unread)))
	for worker := range failures {
		group.Go(func() {
			for failures[worker] == nil && sc.ctx.Err() == nil {
				at := int(next.Add(1)) - 1
				if at >= len(sc.unread) {
					return
				}
				failures[worker] = c.read(sc.unread[at])
			}
		})
	}
	group.Wait()
	return c.copied.Load(), errors.Join(sc.ctx.Err(), cmp.Or(failures...))
}

type copier struct {
	objects   objects
	named     map[string]bool
	smallOnly bool
	copied    atomic.Int64
}

func (c *copier) hasRoom(file unreadFile) bool {
	size := file.node.stat.size
	return c.named[file.abs] || c.copied.Load()+size <= maxCopiedBytes && (!c.smallOnly || size <= smallFile)
}

// read fails only if the store can't be written.
func (c *copier) read(file unreadFile) error {
	n := file.node
	if file.blob == (objectID{}) && !c.hasRoom(file) {
		n.coverage = surplus
		return nil
	}
	data, err := readContent(file.abs, n.stat.mode)
	if isMissing(err) {
		*n = node{} // see dropGone
		return nil
	}
	if err != nil {
		n.coverage = unreadable
		return nil
	}
	n.id = identify(data)
	if int64(len(data)) != n.stat.size { // it is being written
		n.stat.size = int64(len(data))
		n.racy = true
	}
	switch {
	case n.id == file.blob:
		n.coverage = borrowed
	case c.objects.has(n.id.String(), n.stat.size):
	case !c.hasRoom(file):
		n.coverage = surplus
	default:
		c.copied.Add(n.stat.size)
		return c.objects.put(n.id.String(), data)
	}
	return nil
}

// dropGone removes the files that went between being listed and being read, whose nodes have no name.
// Counted as unreadable, one that was renamed would be left out of undo under its new name.
func dropGone(folder *node) {
	folder.children = slices.DeleteFunc(folder.children, func(child node) bool { return child.name == "" })
	for i := range folder.children {
		if len(folder.children[i].children) > 0 {
			dropGone(&folder.children[i])
		}
	}
}
