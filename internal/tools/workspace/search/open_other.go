//go:build !unix

package search

import (
	"io"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

// A directory opens files by name.
type directory string

func openDirectory(abs string) (directory, error) { return directory(abs), nil }

func (directory) close() {}

func (d directory) open(name string) (io.ReadCloser, error) {
	return disk.Open(filepath.Join(string(d), name))
}
