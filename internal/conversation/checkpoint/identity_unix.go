//go:build linux || darwin

package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func lstat(path string) (stat, error) {
	var raw unix.Stat_t
	err := unix.Lstat(path, &raw)
	for errors.Is(err, unix.EINTR) {
		err = unix.Lstat(path, &raw)
	}
	if err != nil {
		return stat{}, err
	}
	mode := fs.FileMode(raw.Mode & 0o777)
	if raw.Mode&unix.S_ISUID != 0 {
		mode |= fs.ModeSetuid
	}
	if raw.Mode&unix.S_ISGID != 0 {
		mode |= fs.ModeSetgid
	}
	if raw.Mode&unix.S_ISVTX != 0 {
		mode |= fs.ModeSticky
	}
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	default:
		mode = fs.ModeIrregular
	}
	return stat{mode: mode, size: raw.Size, modified: raw.Mtim.Nano(), changed: raw.Ctim.Nano(), inode: raw.Ino}, nil
}

func hardLinked(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && stat.Nlink > 1
}

// inherit gives temp the owner and extended attributes of the file that it will replace.
func inherit(temp *os.File, path string, old fs.FileInfo) error {
	info, err := temp.Stat()
	if err != nil {
		return err
	}
	want, ok := old.Sys().(*syscall.Stat_t)
	have, _ := info.Sys().(*syscall.Stat_t)
	if ok && (have.Uid != want.Uid || have.Gid != want.Gid) {
		if err := temp.Chown(int(want.Uid), int(want.Gid)); err != nil {
			return err
		}
	}
	buffer := make([]byte, 64<<10)
	size, _ := unix.Listxattr(path, buffer) // not every file system has them
	for name := range strings.FieldsFuncSeq(string(buffer[:max(size, 0)]), func(r rune) bool { return r == 0 }) {
		size, err := unix.Getxattr(path, name, buffer)
		if err == nil {
			err = unix.Setxattr(temp.Name(), name, buffer[:size], 0)
		}
		// The system sets these itself, and lets no one else.
		if err != nil && !strings.HasPrefix(name, "security.") && !strings.HasPrefix(name, "com.apple.") {
			return err
		}
	}
	return nil
}
