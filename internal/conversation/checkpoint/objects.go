package checkpoint

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/tools/workspace/content"
)

// An objectID is the id that git gives the same bytes, so that a repository's copy can stand in for ours.
type objectID [sha1.Size]byte

func (id objectID) String() string { return hex.EncodeToString(id[:]) }

func identify(data []byte) objectID {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(data))
	hash.Write(data)
	return objectID(hash.Sum(nil))
}

func isObjectID(name string) bool {
	raw, err := hex.DecodeString(name)
	return err == nil && len(raw) == sha1.Size
}

// An entry is what is at a path: a file, a link, a folder or, as the zero value, nothing.
type entry struct {
	Mode fs.FileMode `json:"mode,omitempty"`
	// ID names a file's content or a link's target.
	ID   string `json:"id,omitempty"`
	Size int64  `json:"size,omitempty"`
}

func (e entry) exists() bool   { return e != entry{} }
func (e entry) isFolder() bool { return e.Mode.IsDir() }
func (e entry) isLink() bool   { return e.Mode&fs.ModeSymlink != 0 }
func (e entry) isFile() bool   { return e.ID != "" && e.Mode.IsRegular() }

func entryOf(mode fs.FileMode, data []byte) entry {
	return entry{Mode: mode, ID: identify(data).String(), Size: int64(len(data))}
}

// readEntry reads what is at a path now, without following a link there.
func readEntry(abs string) (entry, []byte, error) {
	info, err := lstat(abs)
	switch {
	case isMissing(err):
		return entry{}, nil, nil
	case err != nil:
		return entry{}, nil, disk.Cause(err)
	case info.mode.IsDir():
		return entry{Mode: info.mode}, nil, nil
	}
	data, err := readContent(abs, info.mode)
	if err != nil {
		return entry{}, nil, disk.Cause(err)
	}
	return entryOf(info.mode, data), data, nil
}

// readLikely is [readEntry] for a file whose content is likely in memory already. If so, it returns that and no copy.
func readLikely(abs string, likely []byte) (entry, []byte, error) {
	info, err := lstat(abs)
	if err == nil && info.mode.IsRegular() && disk.Holds(abs, likely) {
		return entryOf(info.mode, likely), likely, nil
	}
	return readEntry(abs)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func readContent(abs string, mode fs.FileMode) ([]byte, error) {
	if mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(abs)
		return []byte(target), err
	}
	return disk.ReadFile(abs, content.MaxFile)
}

var errDamaged = errors.New("rind's copy of it is missing or damaged")

// objects is the folder of contents, each in a file named by its id.
type objects struct {
	dir string
	// unsaved is content that a plan has read or merged. It is stored only if the plan is carried out.
	unsaved map[string][]byte
}

func (s *Store) objects() objects {
	return objects{dir: filepath.Join(s.dir, "objects"), unsaved: map[string][]byte{}}
}

func (o objects) path(id string) string { return filepath.Join(o.dir, filepath.Base(id)) }

func (o objects) has(id string, size int64) bool {
	info, err := lstat(o.path(id))
	return err == nil && info.mode.IsRegular() && info.size == size
}

// read returns an entry's content, which is empty for a folder or for nothing.
func (o objects) read(e entry) ([]byte, error) {
	if e.ID == "" {
		return nil, nil
	}
	if data, found := o.unsaved[e.ID]; found {
		return data, nil
	}
	data, err := disk.ReadFile(o.path(e.ID), content.MaxFile)
	if err != nil || identify(data).String() != e.ID {
		return nil, errDamaged
	}
	return data, nil
}

// put stores content without waiting for the device.
func (o objects) put(id string, data []byte) error {
	if o.has(id, int64(len(data))) {
		return nil
	}
	return writePrivate(o.path(id), data, disk.WriteFast)
}

// secure stores content whose other copy is about to be replaced, and waits for the device.
func (o objects) secure(id string, data []byte) error {
	if disk.Holds(o.path(id), data) {
		return nil
	}
	return writePrivate(o.path(id), data, disk.Write)
}

// writePrivate never writes through a link, which may have come with a clone.
func writePrivate(path string, data []byte, write func(string, []byte, fs.FileMode) error) error {
	if info, err := lstat(path); err == nil && !info.mode.IsRegular() {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return write(path, data, 0o600)
}
