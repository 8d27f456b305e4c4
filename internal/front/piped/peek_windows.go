package piped

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// peek reports whether a pipe holds data, and whether its writers have gone.
func peek(pipe *os.File) (hasData, ended bool) {
	var count uint32
	peekNamedPipe := windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")
	ok, _, _ := peekNamedPipe.Call(pipe.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&count)), 0)
	return count > 0, ok == 0
}
