package disk

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// The errors with which Windows refuses to move or replace an open file.
const (
	accessDenied     = syscall.Errno(5)
	sharingViolation = syscall.Errno(32)
)

// Rename is [os.Rename]. On Windows, where that fails while any reader has
// the file open, it keeps trying for about two seconds.
func Rename(from, to string) error {
	if runtime.GOOS != "windows" {
		return os.Rename(from, to)
	}
	return outwaitReaders(func() error { return os.Rename(from, to) })
}

func outwaitReaders(rename func() error) error {
	deadline := time.Now().Add(2 * time.Second)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := rename()
		inUse := errors.Is(err, accessDenied) || errors.Is(err, sharingViolation)
		if !inUse || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
