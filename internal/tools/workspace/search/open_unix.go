//go:build unix

package search

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// A directory opens files by name from its own descriptor. Most of a search is
// system calls, and this spares each file a path look-up and an os.File.
type directory int

type descriptor int

func openDirectory(abs string) (directory, error) {
	fd, err := uninterrupted(func() (int, error) { return unix.Open(abs, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0) })
	return directory(fd), err
}

func (d directory) close() { _ = unix.Close(int(d)) }

func (d directory) open(name string) (io.ReadCloser, error) {
	fd, err := uninterrupted(func() (int, error) {
		return unix.Openat(int(d), name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	})
	return descriptor(fd), err
}

func (d descriptor) Read(buffer []byte) (int, error) {
	n, err := uninterrupted(func() (int, error) { return unix.Read(int(d), buffer) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Close() error { return unix.Close(int(d)) }

func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
