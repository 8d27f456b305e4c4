// Package disk reads and writes the plain files that are rind's store. Writes
// are atomic, updates are locked, and fields that rind doesn't know survive.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces a file's content, so that a reader or a crash sees either the
// old content or the new. It makes missing folders and writes through a
// symbolic link. An existing file keeps its mode, unless perm is 0600.
func Write(path string, data []byte, perm fs.FileMode) error {
	return replace(path, bytes.NewReader(data), perm, true)
}

// Copy is [Write] with the content of another file, which may be too large to hold.
func Copy(from, to string, perm fs.FileMode) error {
	source, err := Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return replace(to, source, perm, true)
}

// WriteFast is [Write] without the wait for the device, for files on the way
// to a request. The new content outlives the process, but perhaps not the machine.
func WriteFast(path string, data []byte, perm fs.FileMode) error {
	return replace(path, bytes.NewReader(data), perm, false)
}

func replace(path string, data io.Reader, perm fs.FileMode, sync bool) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := stage(path, data, perm, sync)
	if err != nil {
		return err
	}
	if info, statErr := os.Stat(path); statErr == nil && perm != 0o600 {
		err = os.Chmod(temp, info.Mode())
	}
	if err == nil {
		err = Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return failure("write", path, err)
}

// Create is [Write] for a file that must be new. If it exists the error is
// [fs.ErrExist], even when two processes race.
func Create(path string, data []byte, perm fs.FileMode) error {
	temp, err := stage(path, bytes.NewReader(data), perm, true)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	if err = os.Link(temp, path); err != nil && !errors.Is(err, fs.ErrExist) {
		// Some file systems have no hard links: reserve the name, then fill it.
		var reserved *os.File
		reserved, err = os.OpenFile(path, os.O_CREATE|os.O_EXCL, perm)
		if err == nil {
			err = errors.Join(reserved.Close(), Rename(temp, path))
		}
	}
	return failure("create", path, err)
}

// stage writes data to a hidden file beside path.
func stage(path string, data io.Reader, perm fs.FileMode, sync bool) (string, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", failure("write", path, err)
	}
	temp := filepath.Join(dir, TempName())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return "", failure("write", path, err)
	}
	_, err = io.Copy(file, data)
	if err == nil && sync {
		err = file.Sync()
	}
	closeErr := file.Close()
	if err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return temp, failure("write", path, err)
}

// failure names the file that the user knows, not the temporary one.
func failure(op, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s %s: %w", op, path, err)
}
