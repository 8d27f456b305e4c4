package shelf

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/base/disk"
)

// Occupied reports whether a folder holds anything but hidden files.
func Occupied(dir string) bool {
	folder, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	for {
		names, err := folder.Readdirnames(8)
		if slices.ContainsFunc(names, func(name string) bool { return name[0] != '.' }) {
			return true
		}
		if err != nil {
			return false
		}
	}
}

// Names lists the records in parent, in order. A missing parent has none.
func Names(parent string) ([]string, error) {
	entries, err := os.ReadDir(parent)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, 0, len(entries))
	for _, entry := range entries {
		if entry.Name()[0] != '.' && !entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// ReadAll reads every record in parent, in the order of their names. It calls
// read from several goroutines, and leaves out the records that it fails on.
func ReadAll[T any](h Home, parent string, read func(name string) (T, error)) ([]T, error) {
	names, err := Names(parent)
	if err != nil {
		return nil, err
	}
	records := make([]T, len(names))
	failures := make([]error, len(names))
	readers := min(runtime.GOMAXPROCS(0), 8, (len(names)+63)/64)
	var group sync.WaitGroup
	for first := range readers {
		group.Go(func() {
			for i := first; i < len(names); i += readers {
				records[i], failures[i] = read(names[i])
			}
		})
	}
	group.Wait()
	sound := records[:0]
	for i, failure := range failures {
		if failure == nil {
			sound = append(sound, records[i])
		} else if Occupied(filepath.Join(parent, names[i])) {
			h.Skip(failure)
		}
	}
	return sound, nil
}

// Put makes a record's folder, which readers see whole or not at all. The
// caller holds the lock, and has found the place not [Occupied].
func Put(dir string, files map[string][]byte) error { return PutMoving(dir, files, nil) }

// PutMoving is [Put] with more files, too large to hold, that are moved in from their paths on the same disk.
func PutMoving(dir string, files map[string][]byte, paths map[string]string) error {
	staged := filepath.Join(filepath.Dir(dir), disk.TempName())
	defer os.RemoveAll(staged)
	for name, data := range files {
		if err := disk.Write(filepath.Join(staged, name), data, 0o644); err != nil {
			return err
		}
	}
	for name, path := range paths {
		if err := disk.Rename(path, filepath.Join(staged, name)); err != nil {
			return err
		}
	}
	// Deleting a record's files through git or a file manager can leave its folder.
	left, _ := os.ReadDir(dir)
	for _, entry := range left {
		if kept := filepath.Join(staged, entry.Name()); !disk.Exists(kept) {
			_ = disk.Rename(filepath.Join(dir, entry.Name()), kept)
		} else {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.Remove(dir)
	return disk.Rename(staged, dir)
}

// Remove deletes a record's folder, which readers see whole or not at all.
func Remove(dir string) error {
	doomed := filepath.Join(filepath.Dir(dir), disk.TempName())
	if err := disk.Rename(dir, doomed); err != nil {
		return err
	}
	return os.RemoveAll(doomed)
}

// MaxFile is the largest file that is copied into a record.
const MaxFile = 256 << 20

// ExportReceipt is the file that marks a folder as an export.
const ExportReceipt = ".rind-export.json"

// Safe reports whether name can only mean a visible entry of one folder. It is
// looser than a slug, so that a folder named by hand can still be read.
func Safe(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsAny(name, `/\`)
}
