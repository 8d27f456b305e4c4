package checkpoint

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
)

// An intent is a step that is being applied. It is stored first, with all the
// content that it needs, so that the next process can finish it.
type intent struct {
	Step  *step  `json:"step"`
	Stamp string `json:"stamp"`
	// After is the step before it.
	After int64 `json:"after"`
	// Temp is the name under which each file is written, beside its place.
	Temp string `json:"temp"`
}

func (s *Store) intentPath() string { return filepath.Join(s.pendingDir(), "intent.json") }

// perform makes a step's changes, which are in order of path, and stores it.
// A change that can't be made is dropped from the step, and returned by its path.
func (s *Store) perform(st *step, store objects) (failed map[string]error, err error) {
	for _, c := range st.Changes {
		for _, e := range []entry{c.Before, c.After} {
			if data, unsaved := store.unsaved[e.ID]; unsaved {
				if err := store.secure(e.ID, data); err != nil {
					return nil, err
				}
			}
		}
	}
	files, err := s.stepFiles()
	if err != nil {
		return nil, err
	}
	in := intent{Step: st.withPaths(escapePath), Stamp: s.stamp, After: lastSeq(files), Temp: disk.TempName()}
	if err := writeRecord(s.intentPath(), in, disk.Write); err != nil {
		return nil, err
	}
	return s.carryOut(st, in.Temp, store)
}

// carryOut may be run again after a kill at any point.
func (s *Store) carryOut(st *step, temp string, contents objects) (failed map[string]error, err error) {
	a := applier{store: s, objects: contents, temp: temp, failed: map[string]error{}}
	a.each(slices.All(st.Changes), a.openFolder)
	a.each(slices.Backward(st.Changes), a.remove)
	a.each(slices.All(st.Changes), a.create)
	a.each(slices.Backward(st.Changes), a.setFolderMode)
	for _, failure := range a.failed {
		if errors.Is(failure, errTorn) {
			return a.failed, failure // the intent stays, for another try
		}
	}
	st.Changes = slices.DeleteFunc(st.Changes, func(c change) bool { return a.failed[c.Path] != nil })
	if st.Reversal != "" {
		st.Refused = slices.AppendSeq(st.Refused, maps.Keys(a.failed))
	}
	if len(st.Changes) > 0 || len(st.Refused) > 0 {
		if err := s.add(st); err != nil {
			return a.failed, err
		}
	}
	return a.failed, os.Remove(s.intentPath())
}

// finishIntent finishes the step that a kill cut short.
func (s *Store) finishIntent() (notes []string, err error) {
	if !disk.Exists(s.intentPath()) {
		return nil, nil
	}
	files, err := s.stepFiles()
	if err != nil {
		return nil, err
	}
	in, err := readRecord[intent](s.intentPath())
	if err != nil || in.Step == nil || in.Stamp != s.stamp || in.After != lastSeq(files) {
		return nil, os.Remove(s.intentPath()) // it is done, or came with a clone
	}
	st := in.Step.withPaths(unescapePath)
	failed, err := s.carryOut(st, in.Temp, s.objects())
	if err != nil {
		return nil, err
	}
	if st.Reversal != "" {
		notes = append(notes, "An undo, redo or rewind was cut short, and has now been finished.")
	}
	if len(failed) > 0 {
		notes = append(notes, "A change that was cut short was not made in: "+someOf(slices.Collect(maps.Keys(failed)))+".")
	}
	return notes, nil
}

// An applier makes changes in passes, so that a file and a folder can trade places.
type applier struct {
	store   *Store
	objects objects
	temp    string
	failed  map[string]error
}

func (a applier) each(changes iter.Seq2[int, change], pass func(c change, abs string) error) {
	for _, c := range changes {
		if c.Before == c.After || a.failed[c.Path] != nil {
			continue
		}
		if err := pass(c, a.store.abs(c.Path)); err != nil {
			a.failed[c.Path] = disk.Cause(err)
		}
	}
}

func (a applier) isFolder(c change, abs string) bool {
	info, err := lstat(abs)
	return err == nil && info.mode.IsDir() && a.store.obstacle(c.Path) == ""
}

// openFolder lets the later passes work in a folder whose mode is going to change anyway.
func (a applier) openFolder(c change, abs string) error {
	if c.Before.isFolder() && c.Before.Mode&0o700 != 0o700 && a.isFolder(c, abs) {
		return os.Chmod(abs, c.Before.Mode|0o700)
	}
	return nil
}

// remove takes away what can't be replaced in one go.
func (a applier) remove(c change, abs string) error {
	replaceable := c.After.exists() && c.Before.isFolder() == c.After.isFolder()
	if !c.Before.exists() || replaceable || a.store.obstacle(c.Path) != "" {
		return nil
	}
	now, _, err := readEntry(abs)
	switch {
	case err != nil:
		return err
	case now == c.Before, now.isFolder() && c.Before.isFolder():
		return os.Remove(abs)
	case !now.exists(), now == c.After, now.isFolder() && c.After.isFolder():
		return nil
	}
	return errClash
}

func (a applier) create(c change, abs string) error {
	if !c.After.exists() {
		return nil
	}
	if a.store.obstacle(c.Path) != "" {
		return errElsewhere
	}
	if c.After.isFolder() {
		return os.MkdirAll(abs, 0o777)
	}
	temp := filepath.Join(filepath.Dir(abs), a.temp)
	_ = os.Remove(temp) // a kill may have left it
	now, held, err := readLikely(abs, a.objects.unsaved[c.Before.ID])
	if err != nil || now == c.After {
		return err
	}
	data, err := a.objects.read(c.After)
	if err != nil {
		return err
	}
	wasCleared := !now.exists() && c.Before.isFolder()
	if now != c.Before && !wasCleared {
		return a.finishOverwrite(c, abs, held, data)
	}
	switch {
	case c.After.isLink():
		return swapLink(abs, temp, string(data))
	case !now.isFile():
		return swap(abs, temp, nil, data, c.After.Mode)
	}
	return replace(abs, temp, c, held, data)
}

// finishOverwrite deals with a file that holds neither version: a kill tore it, or someone has edited it.
func (a applier) finishOverwrite(c change, abs string, held, data []byte) error {
	old, err := a.objects.read(c.Before)
	if err != nil || !c.Before.isFile() || !c.After.isFile() {
		return errClash
	}
	onlyModeIsLeft := c.Before.Mode != c.After.Mode && slices.Equal(held, data)
	if !onlyModeIsLeft && !torn(held, old, data) {
		return errClash
	}
	if err := overwrite(abs, c, old, data); err != nil {
		return fmt.Errorf("%w; its earlier content is in %s", err, a.objects.path(c.Before.ID))
	}
	return nil
}

func (a applier) setFolderMode(c change, abs string) error {
	if c.After.isFolder() && a.isFolder(c, abs) {
		_ = os.Chmod(abs, c.After.Mode) // fails only where folders have no modes
	}
	return nil
}
