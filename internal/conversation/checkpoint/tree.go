package checkpoint

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
)

// A stat is what tells that a file has changed without reading it.
type stat struct {
	mode              fs.FileMode
	size              int64
	modified, changed int64
	inode             uint64
}

// recent reports whether the file could change again after now and keep these times.
func (s stat) recent(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(10*time.Millisecond) == 0 {
		tick = 3 * time.Second // a file system with a coarse clock
	}
	return s.changed > now.Add(-tick).UnixNano()
}

// A coverage says where a node's content is kept, or why it isn't.
type coverage uint8

const (
	// kept is for content among the objects, and for a folder that was entered.
	kept coverage = iota
	// borrowed is for content that the repository holds.
	borrowed
	ignored
	protected
	large
	// surplus is for a file that didn't fit in what one scan may copy.
	surplus
	unreadable
)

// A node is a file, link or folder as a scan saw it. Scans share the nodes of
// folders in which nothing changed, so a finished one is never written to.
type node struct {
	name string
	stat stat
	// children are in order of name.
	children []node
	id       objectID
	coverage coverage
	// racy says that an equal stat doesn't prove equal content.
	racy bool
}

func (n *node) covered() bool { return n != nil && n.coverage <= borrowed }

// entry is for a covered node, or for nil.
func (n *node) entry() entry {
	switch {
	case n == nil:
		return entry{}
	case n.stat.mode.IsDir():
		return entry{Mode: n.stat.mode}
	}
	return entry{Mode: n.stat.mode, ID: n.id.String(), Size: n.stat.size}
}

func (n *node) child(name string) *node {
	if n == nil {
		return nil
	}
	at, found := slices.BinarySearchFunc(n.children, name, func(c node, name string) int { return strings.Compare(c.name, name) })
	if !found {
		return nil
	}
	return &n.children[at]
}

// find returns the node at a path, or nil. It isn't known if the path is in or at something left out.
func (n *node) find(path string) (found *node, known bool) {
	for name := range strings.SplitSeq(path, "/") {
		n = n.child(name)
		if n != nil && !n.covered() {
			return nil, false
		}
	}
	return n, true
}

// same reports whether a scan found a node, and all under it, as it was.
func (n *node) same(old *node) bool {
	return old != nil && n.stat == old.stat && n.id == old.id && n.coverage == old.coverage && n.racy == old.racy &&
		sharesChildren(n, old)
}

func sharesChildren(a, b *node) bool {
	return len(a.children) == len(b.children) && (len(a.children) == 0 || &a.children[0] == &b.children[0])
}

func (n *node) visit(do func(*node)) {
	do(n)
	for i := range n.children {
		n.children[i].visit(do)
	}
}

// A tree is the project as the last scan saw it.
type tree struct {
	treeHeader
	root node
}

type treeHeader struct {
	// Origin is a hash of the format and of the store's stamp.
	Origin objectID
	// Generation is new with every save, so that a process knows if its copy is current.
	Generation uint64
	// Seq is the last step that the tree reflects.
	Seq int64
	// Copied counts the bytes that scans have stored since the last sweep.
	Copied int64
	// Narrow says that the project had too many untracked files to cover them.
	Narrow bool
}

func (s *Store) treePath() string { return filepath.Join(s.dir, "tree") }

func (s *Store) treeOrigin() objectID { return identify([]byte("tree 1 " + s.stamp + s.policy.Root())) }

// loadTree returns the stored tree, or nil if there is none that this store wrote.
func (s *Store) loadTree() *tree {
	file, err := disk.Open(s.treePath())
	if err != nil {
		return nil
	}
	defer file.Close()
	loaded := &tree{}
	if binary.Read(file, binary.LittleEndian, &loaded.treeHeader) != nil || loaded.Origin != s.treeOrigin() {
		return nil
	}
	if s.tree != nil && s.tree.Generation == loaded.Generation {
		return s.tree
	}
	data, err := io.ReadAll(file)
	decoder := nodeDecoder{data: data}
	loaded.root = decoder.node()
	if err != nil || decoder.broken {
		return nil
	}
	s.tree = loaded
	return loaded
}

func (s *Store) saveTree(t *tree) error {
	t.Origin = s.treeOrigin()
	t.Generation = rand.Uint64()
	size := 0
	t.root.visit(func(n *node) { size += len(n.name) + 64 })
	data, err := binary.Append(make([]byte, 0, size), binary.LittleEndian, t.treeHeader)
	if err == nil {
		err = writePrivate(s.treePath(), appendNode(data, &t.root), disk.WriteFast)
	}
	if err != nil {
		_ = os.Remove(s.treePath()) // a stale tree would give the user's edits to a turn
		return err
	}
	s.tree = t
	return nil
}

func appendNode(data []byte, n *node) []byte {
	racy := int64(0)
	if n.racy {
		racy = 1
	}
	for _, number := range [...]int64{
		int64(n.stat.mode), n.stat.size, n.stat.modified, n.stat.changed, int64(n.stat.inode),
		int64(n.coverage), racy, int64(len(n.name)), int64(len(n.children)),
	} {
		data = binary.AppendVarint(data, number)
	}
	data = append(data, n.name...)
	data = append(data, n.id[:]...)
	for i := range n.children {
		data = appendNode(data, &n.children[i])
	}
	return data
}

type nodeDecoder struct {
	data   []byte
	broken bool
}

func (d *nodeDecoder) number() int64 {
	number, size := binary.Varint(d.data)
	if size <= 0 {
		d.broken = true
		return 0
	}
	d.data = d.data[size:]
	return number
}

func (d *nodeDecoder) node() (n node) {
	n.stat = stat{mode: fs.FileMode(d.number()), size: d.number(), modified: d.number(), changed: d.number(), inode: uint64(d.number())}
	n.coverage = coverage(d.number())
	n.racy = d.number() == 1
	nameSize, count := d.number(), d.number()
	left := int64(len(d.data) - len(n.id))
	if d.broken || nameSize < 0 || nameSize > left || count < 0 || count > left || bytes.IndexByte(d.data[:nameSize], '/') >= 0 {
		d.broken = true
		return n
	}
	n.name = string(d.data[:nameSize])
	n.id = objectID(d.data[nameSize:])
	d.data = d.data[int(nameSize)+len(n.id):]
	n.children = make([]node, count)
	for i := range n.children {
		n.children[i] = d.node()
	}
	return n
}
