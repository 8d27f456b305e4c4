package checkpoint

import (
	"os"
	"strings"
	"time"
)

const (
	// An open span touches its marker every pulse, so that after a kill the marker says when that was.
	pulse = 250 * time.Millisecond
	// grace is how long after the last touch a change is still the command's.
	grace = time.Second
)

// keepTouching runs until stop is closed.
func keepTouching(marker string, stop <-chan struct{}) {
	ticker := time.NewTicker(pulse)
	defer ticker.Stop()
	for {
		select {
		case <-stop:
			return
		case <-ticker.C:
			now := time.Now()
			_ = os.Chtimes(marker, now, now) // at worst, more is left to the user
		}
	}
}

// A deadline is the last moment, in nanoseconds, at which a killed span's command counts as running. Zero is none.
type deadline int64

func deadlineOf(dead []spanRecord) deadline {
	last := int64(0)
	for _, span := range dead {
		opened, _ := lstat(span.path)
		touched, _ := lstat(span.path + aliveSuffix)
		last = max(last, opened.modified, touched.modified)
	}
	return deadline(last + int64(grace))
}

func (d deadline) missedBy(s stat) bool { return d != 0 && s.changed > int64(d) }

// arrivedLate reports whether a name was made or replaced after the deadline.
func (d deadline) arrivedLate(before, after *node) bool {
	isNew := before == nil || before.stat.inode != after.stat.inode || before.stat.mode.Type() != after.stat.mode.Type()
	return isNew && d.missedBy(after.stat)
}

// dropLate takes out the changes that came after a deadline, and returns their paths.
func (c *comparison) dropLate(d deadline, old, next *tree) (paths []string) {
	if d == 0 {
		return nil
	}
	judge := lateness{deadline: d, old: old, next: next, movedLate: map[stat]bool{}, gained: map[*node]bool{}}
	for name, identity := range c.appeared {
		if judge.isLate(name) {
			judge.movedLate[identity] = true
		}
	}
	for name, change := range c.changes {
		if !judge.isLate(name) {
			continue
		}
		delete(c.changes, name)
		if change.Before.ID != "" || change.After.ID != "" {
			paths = append(paths, name)
		}
	}
	return paths
}

type lateness struct {
	deadline
	old, next *tree
	// movedLate has the identities of what appeared late, to tell a rename from a deletion.
	movedLate map[stat]bool
	// gained remembers gainedLate for each folder.
	gained map[*node]bool
}

func (l lateness) isLate(path string) bool {
	before, after := &l.old.root, &l.next.root
	for name := range strings.SplitSeq(path, "/") {
		if after.child(name) == nil {
			gone, _ := l.old.root.find(path)
			renamed := gone != nil && l.movedLate[gone.stat.identity()]
			// Where something else explains the folder's time, the deletion stays the turn's: to bring a file back loses nothing.
			return l.missedBy(after.stat) && (renamed || !l.gainedLate(before, after))
		}
		before, after = before.child(name), after.child(name)
		if l.arrivedLate(before, after) {
			return true // what is in a moved folder keeps its old times
		}
	}
	return l.missedBy(after.stat)
}

func (l lateness) gainedLate(before, folder *node) bool {
	gained, known := l.gained[folder]
	for i := 0; !known && !gained && i < len(folder.children); i++ {
		child := &folder.children[i]
		gained = l.arrivedLate(before.child(child.name), child)
	}
	l.gained[folder] = gained
	return gained
}

const latePrefix = "Changed after rind was stopped, by you or by a command that ran on, and left out of undo: "
