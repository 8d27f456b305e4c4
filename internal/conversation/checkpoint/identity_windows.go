package checkpoint

import (
	"io/fs"
	"os"
	"syscall"
)

// lstat has no inode to give, and no time of the last change but that of the last write.
func lstat(path string) (stat, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stat{}, err
	}
	mode := info.Mode()
	if mode&fs.ModeSymlink != 0 {
		mode = fs.ModeSymlink
	}
	modified := info.ModTime().UnixNano()
	return stat{mode: mode, size: info.Size(), modified: modified, changed: modified}, nil
}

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
