package undo

import (
	"io/fs"
	"os"
	"syscall"
)

func hardLinked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}

// inherit has nothing to do: a new file takes its folder's permissions.
func inherit(*os.File, string, fs.FileInfo) error { return nil }
