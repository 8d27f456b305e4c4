package files

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
)

// ErrChanged says that a file no longer holds what the caller expected.
var ErrChanged = errors.New("it changed meanwhile")

// A Writer changes files so that the change can be undone. It is safe for concurrent use.
type Writer interface {
	// Write gives a file new content, if it still holds expected; otherwise the
	// error is [ErrChanged]. The file keeps its links, mode and owner.
	Write(path policy.Path, expected Version, data []byte) error
}

// A Version is a file's content, or its absence.
type Version struct {
	Exists bool
	Data   []byte
	mode   fs.FileMode
}

// Current reads a file as it is now.
func Current(abs string) (Version, error) {
	var data []byte
	info, err := os.Stat(abs)
	if err == nil {
		data, err = content.Read(abs)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Version{}, nil
	}
	if err != nil {
		return Version{}, disk.Cause(err)
	}
	return Version{Exists: true, Data: data, mode: info.Mode()}, nil
}

// ReadOnly reports whether the file's mode forbids writing.
func (v Version) ReadOnly() bool { return v.Exists && v.mode&0o222 == 0 }

// Equal compares content alone.
func (v Version) Equal(other Version) bool {
	return v.Exists == other.Exists && bytes.Equal(v.Data, other.Data)
}

// Hash identifies the content. It is empty for an absent file.
func (v Version) Hash() string {
	if !v.Exists {
		return ""
	}
	return digest(v.Data)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
