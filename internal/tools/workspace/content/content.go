// Package content opens and classes the files of a user's tree, which may be
// of any kind and size.
package content

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy"
)

// MaxFile is the largest file that the file tools read whole, change or undo.
const MaxFile = 16 << 20

// Unmoved checks that no link has come to stand in a path since the gate saw it.
func Unmoved(p *policy.Policy, path policy.Path) error {
	now, err := p.Resolve(path.Abs)
	if err == nil && now != path {
		err = fmt.Errorf("%s now leads somewhere else; call again", path.Rel)
	}
	return err
}

// UTF16 reports whether data starts with a UTF-16 byte order mark.
func UTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
}

// Binary judges a file by its first bytes, as git does, except that UTF-16 is text.
func Binary(head []byte) bool {
	return !UTF16(head) && bytes.IndexByte(head[:min(len(head), 8000)], 0) >= 0
}

// Name returns a path for a listing, quoted if it could pass for more than one line.
func Name(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) || !utf8.ValidString(path) {
		return strconv.Quote(path)
	}
	return path
}

// Read returns a regular file of at most [MaxFile] bytes. Its errors are for a
// model, and don't name the file, so that the caller can use the name it knows.
func Read(path string) ([]byte, error) {
	data, err := disk.ReadFile(path, MaxFile)
	switch err = disk.Cause(err); {
	case errors.Is(err, disk.ErrFolder):
		return nil, errors.New("it is a folder; use list_files")
	case errors.Is(err, disk.ErrTooLarge):
		return nil, fmt.Errorf("it is over %d MB; use search_files or a command", MaxFile>>20)
	}
	return data, err
}
