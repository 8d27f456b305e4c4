//go:build !unix

package search

import (
	"io"
	"path/filepath"

	"github.com/rind/rind/internal/workspace/content"
)

// A directory opens files by name.
type directory string

func openDirectory(abs string) (directory, error) { return directory(abs), nil }

func (directory) close() {}

func (d directory) open(name string) (io.ReadCloser, error) {
	return content.Open(filepath.Join(string(d), name))
}
