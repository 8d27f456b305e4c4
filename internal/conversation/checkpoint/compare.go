package checkpoint

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/tools/workspace/content"
)

// A comparison is what differs between two trees.
type comparison struct {
	changes map[string]change
	// omitted has the paths that changed but are left out, by the reason.
	omitted map[coverage][]string
	// claimed has what steps since the older tree left at each path. That much is recorded already.
	claimed map[string]entry
	// appeared has what is new, and vanished what was left out and is gone, to tell when one is the other.
	appeared map[string]stat
	vanished map[stat]bool
}

func compare(old, next *tree, claimed map[string]entry) *comparison {
	c := &comparison{
		changes: map[string]change{}, omitted: map[coverage][]string{}, claimed: claimed,
		appeared: map[string]stat{}, vanished: map[stat]bool{},
	}
	c.folder("", &old.root, &next.root)
	c.spareMovedIn()
	for name, recorded := range claimed {
		now, known := next.root.find(name)
		inPlace := c.changes[name].InPlace
		delete(c.changes, name)
		if known && !filepath.IsAbs(name) && now.entry() != recorded {
			c.changes[name] = change{Path: name, Before: recorded, After: now.entry(), InPlace: inPlace}
		}
	}
	return c
}

// spareMovedIn drops what only seems new, having been renamed from something
// left out. Undo couldn't put it back, and would delete it.
func (c *comparison) spareMovedIn() {
	for name, identity := range c.appeared {
		if c.vanished[identity] {
			maps.DeleteFunc(c.changes, func(other string, _ change) bool { return other == name || strings.HasPrefix(other, name+"/") })
		}
	}
}

// identity is the part of a stat that a rename keeps.
func (s stat) identity() stat { return stat{size: s.size, modified: s.modified, inode: s.inode} }

// folder compares the children of two nodes, either of which may be nil or a file.
func (c *comparison) folder(dir string, before, after *node) {
	if before != nil && after != nil && sharesChildren(before, after) {
		return
	}
	if before != nil {
		for i := range before.children {
			child := &before.children[i]
			c.node(dir, child.name, child, after.child(child.name))
		}
	}
	if after != nil {
		for i := range after.children {
			if child := &after.children[i]; before.child(child.name) == nil {
				c.node(dir, child.name, nil, child)
			}
		}
	}
}

func (c *comparison) node(dir, name string, before, after *node) {
	if after != nil && after.same(before) {
		return
	}
	name = path.Join(dir, name)
	switch {
	case before == nil:
		c.appeared[name] = after.stat.identity()
	case after == nil && !before.covered():
		c.vanished[before.stat.identity()] = true
	}
	if before != nil && !before.covered() || after != nil && !after.covered() {
		c.omit(name, before, after)
		return
	}
	if before.entry() != after.entry() {
		inPlace := before.entry().isFile() && after.entry().isFile() && before.stat.inode == after.stat.inode
		c.changes[name] = change{Path: name, Before: before.entry(), After: after.entry(), InPlace: inPlace}
	}
	c.folder(name, before, after)
}

// omit notes a change to something left out, if the user would miss it.
func (c *comparison) omit(name string, before, after *node) {
	reason := before
	if before == nil || before.covered() {
		reason = after
	}
	_, claimed := c.claimed[name]
	isNewOutput := before == nil && reason.coverage == ignored
	isPrivate := reason.coverage == ignored && reason.stat == stat{}
	if claimed || isNewOutput || isPrivate || before != nil && after != nil && untouched(before.stat, after.stat) {
		return
	}
	if reason.stat.mode.IsDir() {
		name += "/"
	}
	c.omitted[reason.coverage] = append(c.omitted[reason.coverage], name)
}

func untouched(before, after stat) bool {
	return before.mode == after.mode && (before.mode.IsDir() || before.identity() == after.identity())
}

func (c *comparison) sorted() []change {
	return slices.SortedFunc(maps.Values(c.changes), func(a, b change) int { return strings.Compare(a.Path, b.Path) })
}

// leftOut has a sentence for each reason. Ignored files go unnamed in a narrow tree, whose own sentence covers them.
func (c *comparison) leftOut(narrow bool) (sentences []string) {
	if narrow {
		delete(c.omitted, ignored)
		sentences = append(sentences, fmt.Sprintf(
			"This is a home folder, or it has over %d untracked files, so what commands do to untracked files is not recorded.",
			maxUntracked))
	}
	reasons := map[coverage]string{
		ignored:    "ignored",
		protected:  "protected",
		large:      fmt.Sprintf("over %d MB", content.MaxFile>>20),
		surplus:    fmt.Sprintf("past the %d MB that one checkpoint copies", maxCopiedBytes>>20),
		unreadable: "no copy could be made",
	}
	for _, reason := range slices.Sorted(maps.Keys(c.omitted)) {
		sentences = append(sentences, fmt.Sprintf("Changed, but left out of undo (%s): %s.", reasons[reason], someOf(c.omitted[reason])))
	}
	return sentences
}

// someOf names the first few paths.
func someOf(paths []string) string {
	const most = 5
	paths = slices.Sorted(slices.Values(paths))
	var names []string
	for _, name := range paths[:min(len(paths), most)] {
		names = append(names, content.Name(name))
	}
	text := strings.Join(names, ", ")
	if len(paths) > most {
		text += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	return text
}
