package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

var (
	// errInPlace says that no new file can stand in for the old one.
	errInPlace = errors.New("it can't be replaced")
	errTorn    = errors.New("was left half written")
)

// replace gives a file new content. It renames a new file into place, unless
// that would part the file from its other names or its owner.
func replace(abs, temp string, c change, old, data []byte) error {
	if c.InPlace && c.Before.ID == c.After.ID {
		return os.Chmod(abs, c.After.Mode)
	}
	if c.InPlace && hardLinked(abs) {
		return overwrite(abs, c, old, data)
	}
	info, err := os.Lstat(abs)
	if err != nil {
		return err
	}
	err = swap(abs, temp, info, data, c.After.Mode)
	if errors.Is(err, errInPlace) || errors.Is(err, fs.ErrPermission) {
		return overwrite(abs, c, old, data)
	}
	return err
}

// swap writes data beside the file and renames it. Old is nil for a new file.
func swap(abs, temp string, old fs.FileInfo, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(abs), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	defer file.Close()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if old != nil && inherit(file, abs, old) != nil {
		return errInPlace
	}
	_ = file.Chmod(mode) // fails only where files have no modes
	if err := file.Sync(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	err = disk.Rename(temp, abs)
	if err != nil && old != nil {
		return errInPlace // as for a file that is mounted into a container
	}
	return err
}

func swapLink(abs, temp, target string) error {
	if err := os.MkdirAll(filepath.Dir(abs), 0o777); err != nil {
		return err
	}
	if err := os.Symlink(target, temp); err != nil {
		return err
	}
	defer os.Remove(temp)
	return disk.Rename(temp, abs)
}

// overwrite writes into the file itself. No system makes that atomic, so a failure puts the old content back.
func overwrite(abs string, c change, old, data []byte) error {
	err := fill(abs, data)
	if err == nil && c.Before.Mode != c.After.Mode {
		return os.Chmod(abs, c.After.Mode)
	}
	if err != nil {
		if mendErr := mendTorn(abs, old, data); mendErr != nil {
			return fmt.Errorf("%s %w: %w; free some space and start rind again", c.Path, errTorn, disk.Cause(mendErr))
		}
	}
	return err
}

// mendTorn gives a half-overwritten file its old content.
func mendTorn(abs string, old, data []byte) error {
	if now, held, _ := readEntry(abs); now.isFile() && torn(held, old, data) {
		return fill(abs, old)
	}
	return nil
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
