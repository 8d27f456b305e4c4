package checkpoint

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/tools/workspace/files"
)

// legacyPrefix starts the id of a turn from the first format, state/undo/<number>-<hash>/.
const legacyPrefix = "legacy:"

// A legacyRecord is what one turn did to one file, in the first format.
type legacyRecord struct {
	Path string `json:"path"`
	// Before is the hash of the file when the turn first changed it.
	Before string `json:"before"`
	legacyChange
	Mode fs.FileMode `json:"mode"`
	// Folders counts the file's parents that were made for it.
	Folders int    `json:"folders"`
	Stamp   string `json:"stamp"`
}

// A legacyChange is the part of a record that a [change] can't express.
type legacyChange struct {
	// Prior and After are the hashes of the file before and after its latest change.
	Prior string `json:"prior"`
	After string `json:"after"`
	// Deleted says that the turn deleted the file, so one that is there now has lost its mode.
	Deleted bool `json:"deleted,omitempty"`
	// Partial says that something else changed the file during the turn.
	Partial bool `json:"partial,omitempty"`
}

// A legacyIntent is a write that was under way: to Temp beside Path, or else in place from Old to New.
type legacyIntent struct {
	Path  string `json:"path"`
	Stamp string `json:"stamp"`
	Temp  string `json:"temp"`
	Old   []byte `json:"old"`
	New   []byte `json:"new"`
}

func (s *Store) legacyDir() string { return filepath.Join(s.stateDir, "undo") }

func (s *Store) legacyIntentPath() string { return filepath.Join(s.legacyDir(), "writing.json") }

func (s *Store) damagedLegacyPath(turn string) string { return filepath.Join(s.dir, "damaged-"+turn) }

// migrate turns each turn of the first format into a step, and removes it.
func (s *Store) migrate() error {
	if info, err := lstat(s.legacyDir()); err != nil || !info.mode.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(s.legacyDir())
	if err != nil {
		return err
	}
	if err := s.mendLegacyWrite(); err != nil {
		return err
	}
	for _, entry := range entries {
		digits, _, _ := strings.Cut(entry.Name(), "-")
		if _, err := strconv.Atoi(digits); err != nil || !entry.IsDir() {
			continue
		}
		if err := s.migrateTurn(entry.Name()); err != nil {
			return err
		}
	}
	return os.RemoveAll(s.legacyDir())
}

func (s *Store) migrateTurn(name string) error {
	st := &step{Turn: legacyPrefix + name}
	stored, err := s.stepFiles()
	if err != nil || slices.ContainsFunc(stored, func(f stepFile) bool { return f.key == turnKey(st.Turn) }) {
		return err // a kill came after this one
	}
	dir := filepath.Join(s.legacyDir(), name)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var folders []change
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		record, err := readRecord[legacyRecord](filepath.Join(dir, entry.Name()))
		if err != nil || record.Path == "" {
			st.LeftOut = []string{"The record of a file is damaged. What is left of it is in " + s.shown(s.damagedLegacyPath(name)) + "."}
			continue
		}
		changes, err := s.convert(dir, record)
		if err != nil {
			return err
		}
		st.Changes = append(st.Changes, changes[0])
		folders = append(folders, changes[1:]...)
	}
	st.Changes = append(st.Changes, folders...) // after any file whose place one took
	if st.LeftOut != nil {
		if err := os.Rename(dir, s.damagedLegacyPath(name)); err != nil {
			return err
		}
	}
	return s.add(st)
}

// convert returns a record's change, and those of the folders that were made for it.
func (s *Store) convert(dir string, r legacyRecord) ([]change, error) {
	c := change{Path: r.Path, InPlace: !r.Deleted, Stamp: s.renewStamp(r.Stamp), Legacy: &r.legacyChange}
	if r.After != "" {
		c.After = entry{ID: r.After}
	}
	if r.Before != "" {
		c.Before = entry{Mode: r.Mode.Perm(), ID: r.Before} // no object has this id, so it counts as damaged
		old, err := files.Current(filepath.Join(dir, filepath.Base(r.Before)+".blob"))
		if err == nil && old.Hash() == r.Before {
			c.Before = entryOf(r.Mode.Perm(), old.Data)
			if err := s.objects().secure(c.Before.ID, old.Data); err != nil {
				return nil, err
			}
		}
	}
	changes := []change{c}
	folder := filepath.ToSlash(r.Path)
	for range min(r.Folders, strings.Count(folder, "/")) {
		folder = path.Dir(folder)
		changes = append(changes, change{Path: folder, After: entry{Mode: fs.ModeDir | 0o755}, Stamp: c.Stamp})
	}
	return changes, nil
}

// renewStamp returns this store's stamp for a record that the old journal here had stamped.
func (s *Store) renewStamp(stamp string) string {
	lock, err := lstat(filepath.Join(s.legacyDir(), disk.LockName))
	if err == nil && stamp == strconv.FormatInt(lock.modified, 36) {
		return s.stamp
	}
	return ""
}

// modernize fills in a legacy change's After, if now is what it describes.
func (o objects) modernize(c change, now entry) change {
	data, err := o.read(now)
	hash := files.Version{Exists: now.exists(), Data: data}.Hash()
	if err != nil || now.exists() && !now.isFile() || hash != c.Legacy.After && hash != c.Legacy.Prior {
		return c
	}
	c.After = now
	if now.exists() && c.Before.exists() && !c.Legacy.Deleted {
		c.Before.Mode = now.Mode
	}
	return c
}

// mendLegacyWrite removes a stray temporary file, or gives a half-overwritten file its old content.
func (s *Store) mendLegacyWrite() error {
	in, err := readRecord[legacyIntent](s.legacyIntentPath())
	if err != nil || s.permits(change{Path: in.Path, Stamp: s.renewStamp(in.Stamp)}) != nil || s.obstacle(in.Path) != "" {
		return nil
	}
	abs := s.abs(in.Path)
	if in.Temp == "" {
		return mendTorn(abs, in.Old, in.New)
	}
	if name := filepath.Base(in.Temp); disk.IsTemp(name) {
		_ = os.Remove(filepath.Join(filepath.Dir(abs), name)) // it may never have been made
	}
	return nil
}
