// Package undo changes a user's files safely and keeps what they held, so that
// each turn's changes can be taken back.
package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/policy"
)

// Older turns are dropped past these limits, whenever a new one starts.
const (
	maxTurns = 100
	maxBytes = 256 << 20
)

// ErrChanged says that a file no longer holds what the caller expected.
var ErrChanged = errors.New("it changed meanwhile")

// A Journal is a handle on a project's record of changes. Any number of
// goroutines, handles and processes may use one record.
type Journal struct {
	policy *policy.Policy
	dir    string
	turn   func() string
}

// New returns a handle on the journal in a project's state folder. It does no
// I/O. Each change belongs to the turn that turn then names; a handle that is
// only used to undo may pass nil.
func New(p *policy.Policy, stateDir string, turn func() string) *Journal {
	return &Journal{policy: p, dir: filepath.Join(stateDir, "undo"), turn: turn}
}

// A record is what one turn did to one file. It is stored before the change.
type record struct {
	Path string `json:"path"`
	// Before, Prior and After are hashes: of the file when the turn first
	// changed it, and before and after its latest change.
	Before string      `json:"before"`
	Prior  string      `json:"prior"`
	After  string      `json:"after"`
	Mode   fs.FileMode `json:"mode,omitempty"`
	// Deleted says that the turn deleted the file, so one that is there now has lost Mode.
	Deleted bool `json:"deleted,omitempty"`
	// Folders counts the file's parents that were made for it.
	Folders int `json:"folders,omitempty"`
	// Partial says that something else changed the file during the turn, and
	// that Before is from after that.
	Partial bool `json:"partial,omitempty"`
	// Refused says that an undo has reported a later edit.
	Refused bool   `json:"refused,omitempty"`
	Stamp   string `json:"stamp,omitempty"`
}

func recordPath(turnDir, rel string) string {
	return filepath.Join(turnDir, digest([]byte(rel))+".json")
}

func blobPath(turnDir, hash string) string {
	return filepath.Join(turnDir, filepath.Base(hash)+".blob")
}

// Write gives a file new content, if it still holds expected; otherwise the
// error is [ErrChanged]. The file keeps its links, mode and owner.
func (j *Journal) Write(path policy.Path, expected Version, data []byte) error {
	return j.locked(func() error {
		now, err := Current(path.Abs)
		if err != nil {
			return err
		}
		if !now.Equal(expected) {
			return ErrChanged
		}
		if now.ReadOnly() {
			return errors.New("it is read-only")
		}
		next := Version{Exists: true, Data: data, mode: now.mode}
		turnDir, err := j.openTurn()
		if err != nil {
			return err
		}
		retract, err := j.note(turnDir, j.firstName(turnDir, path), now, next)
		if err != nil {
			return fmt.Errorf("it is unchanged, since no copy could be kept for undo: %w", err)
		}
		if err = j.replace(path, now, next); err != nil {
			retract()
		}
		return err
	})
}

// locked runs change under the journal's lock, once any write that a crash cut
// short has been mended.
func (j *Journal) locked(change func() error) error {
	return disk.Lock(j.dir, func() error {
		if err := j.mend(); err != nil {
			return err
		}
		return change()
	})
}

// firstName returns the name under which the turn has already changed a
// hard-linked file, so that the file has one record. Otherwise it returns path.
func (j *Journal) firstName(turnDir string, path policy.Path) policy.Path {
	if !hardLinked(path.Abs) {
		return path
	}
	info, _ := os.Stat(path.Abs)
	records, _ := readRecords(turnDir)
	for _, r := range records {
		if other, err := j.locate(r.Path, r.Stamp); err == nil {
			if otherInfo, _ := os.Stat(other.Abs); os.SameFile(info, otherInfo) {
				return other
			}
		}
	}
	return path
}

// note records a change that is about to be made, and returns what takes the record back.
func (j *Journal) note(turnDir string, path policy.Path, now, next Version) (retract func(), err error) {
	file := recordPath(turnDir, path.Rel)
	old, err := disk.ReadJSON[record](file)
	known, hash := err == nil, now.Hash()
	r := old
	if !known || hash != old.After && hash != old.Prior {
		r = record{Path: path.Rel, Before: hash, Mode: now.mode, Folders: missingParents(path.Abs), Partial: known, Stamp: j.stamp(path)}
		if now.Exists {
			if err := disk.Write(blobPath(turnDir, hash), now.Data, 0o600); err != nil {
				return nil, err
			}
		}
	}
	r.Prior, r.After, r.Deleted, r.Refused = hash, next.Hash(), r.Deleted || !next.Exists, false
	return func() {
		// If this fails too, the record's Prior still matches the file.
		if known {
			_ = save(file, old)
		} else {
			_ = os.Remove(file)
		}
	}, save(file, r)
}

func save[T any](path string, value T) error {
	data, err := humanjson.Indent(value)
	if err != nil {
		return err
	}
	return disk.Write(path, data, 0o600)
}

func missingParents(abs string) (count int) {
	for dir := filepath.Dir(abs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		count++
	}
	return count
}

// stamp ties a record of an outside path to this copy of the journal: one that
// arrived in a cloned repository must not reach out of the project.
func (j *Journal) stamp(path policy.Path) string {
	if !path.Outside {
		return ""
	}
	info, err := os.Stat(filepath.Join(j.dir, disk.LockName))
	if err != nil {
		return "unknown"
	}
	return strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// locate finds a recorded path again, unless it now leads somewhere else.
func (j *Journal) locate(rel, stamp string) (policy.Path, error) {
	name := rel
	if !filepath.IsAbs(name) {
		name = filepath.Join(j.policy.Root(), name)
	}
	path, err := j.policy.ResolveWrite(name)
	if err == nil && (path.Rel != rel || j.stamp(path) != stamp) {
		err = errors.New("its path no longer leads to the same place")
	}
	return path, err
}
