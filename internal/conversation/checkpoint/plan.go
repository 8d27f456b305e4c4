package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/tools/workspace/content"
)

var (
	errClash    = errors.New("it has changed since, and rind won't overwrite a later edit")
	errNotEmpty = errors.New("it is now a folder with other files in it")
)

// A plan says what taking some facts back would do to the files as they are now.
type plan struct {
	store   *Store
	objects objects
	moves   map[string]*move
}

// A move is the plan for one path: from Before, which is there now, to After.
type move struct {
	change
	strand  strand
	merged  bool
	refusal error
	// twin is another name of the same file, whose move does this one's work.
	twin *move
}

func (s *Store) plan(facts []*fact) *plan {
	p := &plan{store: s, objects: s.objects(), moves: map[string]*move{}}
	for path, strand := range strands(facts) {
		p.moves[path] = &move{change: change{Path: path, InPlace: true, Stamp: s.stamp}, strand: strand}
	}
	p.joinHardLinks(facts)
	paths := p.paths()
	renamed := p.renamedByCase()
	for _, path := range paths { // a folder comes before what is in it
		if m := p.moves[path]; len(m.strand) > 0 {
			m.refusal = p.decide(m, renamed[path])
		}
	}
	p.keepStudioWhole(facts)
	for _, path := range slices.Backward(paths) {
		p.keepIfOccupied(p.moves[path])
	}
	return p
}

func (p *plan) paths() []string { return slices.Sorted(maps.Keys(p.moves)) }

// joinHardLinks gives one name of a file the changes that were made through all of them.
func (p *plan) joinHardLinks(facts []*fact) {
	var linked []*move
	for _, path := range p.paths() {
		m := p.moves[path]
		replaced := slices.ContainsFunc(m.strand, func(c change) bool { return !c.InPlace })
		if replaced || len(m.strand) == 0 || !hardLinked(p.store.abs(path)) {
			continue
		}
		at := slices.IndexFunc(linked, func(other *move) bool { return p.sameFile(path, other.Path) })
		if at >= 0 && p.store.permits(m.strand[0]) == nil {
			m.twin = linked[at]
			m.strand = nil
		} else {
			linked = append(linked, m)
		}
	}
	for _, m := range linked {
		m.strand = nil
		var last *step
		for _, f := range facts {
			if other := p.moves[f.Path]; (other == m || other.twin == m) && f.step != last {
				m.strand = m.strand.with(f.change)
				last = f.step
			}
		}
	}
}

func (p *plan) sameFile(a, b string) bool {
	infoA, errA := os.Lstat(p.store.abs(a))
	infoB, errB := os.Lstat(p.store.abs(b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// renamedByCase returns the old names that only seem to exist, where a file system ignores case.
func (p *plan) renamedByCase() map[string]bool {
	present := map[string]string{}
	for path, m := range p.moves {
		if len(m.strand) > 0 && m.strand[len(m.strand)-1].After.exists() {
			present[strings.ToLower(path)] = path
		}
	}
	renamed := map[string]bool{}
	for path := range p.moves {
		other, found := present[strings.ToLower(path)]
		if found && other != path && p.sameFile(path, other) && !hardLinkedFile(p.store.abs(path)) {
			renamed[path] = true
		}
	}
	return renamed
}

func hardLinkedFile(abs string) bool {
	info, err := lstat(abs)
	return err == nil && info.mode.IsRegular() && hardLinked(abs)
}

// decide fills in a move, or says why the path must be left alone.
func (p *plan) decide(m *move, absent bool) error {
	for _, c := range m.strand {
		m.InPlace = m.InPlace && c.InPlace
		if c.Stamp != p.store.stamp {
			m.Stamp = ""
		}
	}
	if err := p.store.permits(m.change); err != nil {
		return err
	}
	if obstacle := p.store.obstacle(m.Path); obstacle != "" {
		goes := p.moves[obstacle] != nil && p.moves[obstacle].clears()
		restoresNothing := !m.strand[0].Before.exists()
		if !goes && !restoresNothing {
			return errElsewhere
		}
		absent = true
	}
	if !absent {
		if err := p.readCurrent(m); err != nil {
			return err
		}
	}
	var err error
	m.After, m.merged, err = p.objects.revert(m.Before, m.strand)
	if err != nil {
		return err
	}
	if m.Stamp == "" && !m.After.isFolder() {
		m.After.Mode &^= (fs.ModeSetuid | fs.ModeSetgid) &^ m.Before.Mode
	}
	_, err = p.objects.read(m.After)
	return err
}

// clears reports whether the move leaves a folder, or room for one.
func (m *move) clears() bool {
	return m.refusal == nil && m.Before.exists() && (m.After.isFolder() || !m.After.exists())
}

func (p *plan) readCurrent(m *move) error {
	now, data, err := readEntry(p.store.abs(m.Path))
	if err != nil {
		return fmt.Errorf("it can't be read: %w", err)
	}
	m.Before = now
	if _, err := p.objects.read(now); err != nil {
		p.objects.unsaved[now.ID] = data
	}
	return nil
}

// keepIfOccupied spares a folder that holds something which isn't going.
func (p *plan) keepIfOccupied(m *move) {
	if m.refusal != nil || !m.Before.isFolder() || m.After.isFolder() {
		return
	}
	entries, _ := os.ReadDir(p.store.abs(m.Path)) // if it can't be read, removing it decides
	occupied := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		inner := p.moves[joinPath(m.Path, entry.Name())]
		return inner == nil || inner.refusal != nil || !inner.Before.exists() || inner.After.exists()
	})
	switch {
	case occupied && m.After.exists():
		m.refusal = errNotEmpty
	case occupied:
		m.After = m.Before
	}
}

func joinPath(dir, name string) string {
	if filepath.IsAbs(dir) {
		return filepath.Join(dir, name)
	}
	return dir + "/" + name
}

// revert returns what now becomes without a strand's changes, keeping everyone else's.
func (o objects) revert(now entry, changes strand) (result entry, merged bool, err error) {
	if now == changes[0].Before {
		return now, false, nil
	}
	for _, c := range slices.Backward(changes) {
		if c.Legacy != nil {
			c = o.modernize(c, now)
		}
		switch {
		case now == c.After || now == c.Before:
			now = c.Before
		case now.isFolder() && c.After.isFolder() && !c.Before.isFolder():
			now = c.Before
		case now.isFolder() && c.Before.isFolder(): // someone else chose its mode
		case now.isFile() && c.After.isFile() && c.Before.isFile():
			merged = merged || now.ID != c.After.ID && now.ID != c.Before.ID
			now, err = o.merge(c.After, now, c.Before)
		case now.isFile() && c.After.isFile() && now.ID == c.After.ID:
			now = c.Before
		case now.isFile() && c.Before.isFile() && now.ID == c.Before.ID: // it was put back, with another mode
		case !now.exists() && c.Before.isFolder() && c.After.isFolder():
		default:
			err = errClash
		}
		if err != nil {
			return entry{}, false, err
		}
	}
	return now, merged, nil
}

// merge makes in ours the change from base to theirs. All three are files.
func (o objects) merge(base, ours, theirs entry) (entry, error) {
	mode := ours.Mode
	if ours.Mode == base.Mode {
		mode = theirs.Mode
	}
	switch {
	case ours.ID == base.ID:
		return entry{Mode: mode, ID: theirs.ID, Size: theirs.Size}, nil
	case theirs.ID == base.ID || theirs.ID == ours.ID:
		return entry{Mode: mode, ID: ours.ID, Size: ours.Size}, nil
	}
	var texts []string
	for _, e := range []entry{base, ours, theirs} {
		data, err := o.read(e)
		if err != nil || isBinary(data) {
			return entry{}, errClash
		}
		texts = append(texts, string(data))
	}
	text, ok := unidiff.Merge(texts[0], texts[1], texts[2])
	if !ok || len(text) > content.MaxFile {
		return entry{}, errClash
	}
	data := []byte(text)
	result := entryOf(mode, data)
	o.unsaved[result.ID] = data
	return result, nil
}

// isBinary reports whether content can't be taken apart at its newline bytes.
func isBinary(data []byte) bool { return content.Binary(data) || content.UTF16(data) }
