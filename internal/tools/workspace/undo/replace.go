package undo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/policy"
)

// An intent is stored while a file is being written, for [Journal.mend].
type intent struct {
	Path  string `json:"path"`
	Stamp string `json:"stamp,omitempty"`
	// Temp names the file beside Path that will take its place. Without one,
	// Path is being overwritten, from Old to New.
	Temp string `json:"temp,omitempty"`
	Old  []byte `json:"old,omitempty"`
	New  []byte `json:"new,omitempty"`
}

func (j *Journal) intentPath() string { return filepath.Join(j.dir, "writing.json") }

// errInPlace says that no new file can stand in for the old one.
var errInPlace = errors.New("it can't be replaced")

// replace takes a file from one version to the next. It renames a new file into
// place, unless that would part the file from its other names or its owner.
func (j *Journal) replace(path policy.Path, now, next Version) error {
	if !next.Exists {
		return disk.Cause(os.Remove(path.Abs))
	}
	var info fs.FileInfo
	if now.Exists {
		// A rename would get past the file's own permissions.
		file, err := os.OpenFile(path.Abs, os.O_WRONLY, 0)
		if err != nil {
			return disk.Cause(err)
		}
		info, err = file.Stat()
		if _ = file.Close(); err != nil {
			return disk.Cause(err)
		}
		if hardLinked(path.Abs) {
			return j.overwrite(path, now.Data, next.Data)
		}
	}
	err := j.swap(path, info, next)
	if now.Exists && (errors.Is(err, errInPlace) || errors.Is(err, fs.ErrPermission)) {
		return j.overwrite(path, now.Data, next.Data)
	}
	return disk.Cause(err)
}

// swap writes next beside the file and renames it. Old is nil for a new file.
func (j *Journal) swap(path policy.Path, old fs.FileInfo, next Version) error {
	plan := intent{Path: path.Rel, Stamp: j.stamp(path), Temp: disk.TempName()}
	// Losing this note costs no more than a stray file, so it isn't synced.
	if note, err := humanjson.Indent(plan); err == nil && disk.WriteFast(j.intentPath(), note, 0o600) == nil {
		defer os.Remove(j.intentPath())
	}
	dir := filepath.Dir(path.Abs)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	perm := fs.FileMode(0o666)
	if next.mode != 0 {
		perm = 0o600
	}
	temp, err := os.OpenFile(filepath.Join(dir, plan.Temp), os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if _, err := temp.Write(next.Data); err != nil {
		return err
	}
	if old != nil && inherit(temp, path.Abs, old) != nil {
		return errInPlace
	}
	if next.mode != 0 {
		_ = temp.Chmod(next.mode) // fails only where files have no modes
	}
	if err := temp.Sync(); err != nil {
		return err
	}
	if err := temp.Close(); err != nil {
		return err
	}
	if err = os.Rename(temp.Name(), path.Abs); err != nil && old != nil {
		return errInPlace // as for a file that is mounted into a container
	}
	return err
}

// overwrite writes into the file itself. No system makes that atomic, so both
// versions are stored first.
func (j *Journal) overwrite(path policy.Path, old, data []byte) error {
	if err := save(j.intentPath(), intent{Path: path.Rel, Stamp: j.stamp(path), Old: old, New: data}); err != nil {
		return err
	}
	if err := fill(path.Abs, data); err != nil {
		return errors.Join(disk.Cause(err), j.mend())
	}
	return os.Remove(j.intentPath())
}

func fill(abs string, data []byte) error {
	file, err := os.OpenFile(abs, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(data))); err != nil {
		return err
	}
	return file.Sync()
}

// Recover mends a write that a crash cut short. It costs one stat if there is none.
func (j *Journal) Recover() error {
	if _, err := os.Lstat(j.intentPath()); err != nil {
		return nil
	}
	return disk.Lock(j.dir, j.mend)
}

// mend removes a stray temporary file, or gives a half-overwritten file its old content.
func (j *Journal) mend() error {
	data, err := os.ReadFile(j.intentPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var plan intent
	if err == nil && json.Unmarshal(data, &plan) == nil {
		if path, err := j.locate(plan.Path, plan.Stamp); err == nil {
			if err := plan.rollBack(path.Abs); err != nil {
				return fmt.Errorf("%s was left half written and can't be mended: %w; both its versions are in %s", plan.Path, disk.Cause(err), j.intentPath())
			}
		}
	}
	return os.Remove(j.intentPath())
}

func (plan intent) rollBack(abs string) error {
	if plan.Temp != "" {
		if name := filepath.Base(plan.Temp); disk.IsTemp(name) {
			_ = os.Remove(filepath.Join(filepath.Dir(abs), name))
		}
		return nil
	}
	if now, _ := Current(abs); now.Exists && torn(now.Data, plan.Old, plan.New) {
		return fill(abs, plan.Old)
	}
	return nil
}

// torn reports whether data is the start of next followed by the rest of old,
// and neither of them. Anything else is someone's later edit.
func torn(data, old, next []byte) bool {
	written := 0
	for written < len(data) && written < len(next) && data[written] == next[written] {
		written++
	}
	return bytes.Equal(data[written:], old[min(written, len(old)):]) && len(data) >= len(old) &&
		!bytes.Equal(data, old) && !bytes.Equal(data, next)
}
