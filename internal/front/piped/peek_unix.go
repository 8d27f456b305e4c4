//go:build unix

package piped

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// peek reports whether a pipe holds data, and whether its writers have gone.
func peek(pipe *os.File) (hasData, ended bool) {
	fd := pipe.Fd()
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	if err != nil || ready == 0 {
		return false, false
	}
	// A pipe that has ended is ready too, so count its bytes.
	count, err := unix.IoctlGetInt(int(fd), fionread())
	hasData = err == nil && count > 0
	return hasData, !hasData
}

// fionread returns the request for a count of unread bytes, which package unix doesn't name on every system.
func fionread() uint {
	if runtime.GOOS == "linux" {
		return 0x541b
	}
	return 0x4004667f
}
