//go:build linux || darwin

package undo

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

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
	if have, _ := info.Sys().(*syscall.Stat_t); ok && (have.Uid != want.Uid || have.Gid != want.Gid) {
		if err := temp.Chown(int(want.Uid), int(want.Gid)); err != nil {
			return err
		}
	}
	buffer := make([]byte, 64<<10)
	size, _ := unix.Listxattr(path, buffer) // not every file system has them
	for name := range strings.FieldsFuncSeq(string(buffer[:max(size, 0)]), func(r rune) bool { return r == 0 }) {
		if size, err = unix.Getxattr(path, name, buffer); err == nil {
			err = unix.Setxattr(temp.Name(), name, buffer[:size], 0)
		}
		// The system sets these itself, and lets no one else.
		if err != nil && !strings.HasPrefix(name, "security.") && !strings.HasPrefix(name, "com.apple.") {
			return err
		}
	}
	return nil
}
