// Package content opens and classes the files of a user's tree, which may be
// of any kind and size.
package content

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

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

// Open opens a file for reading. It never waits, as opening a pipe would.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

// Read returns a regular file of at most limit bytes. Its errors don't name
// the file, so that the caller can use the name that the user knows.
func Read(path string, limit int64) ([]byte, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, Cause(err)
	case info.IsDir():
		return nil, info, errors.New("it is a folder; use list_files")
	case !info.Mode().IsRegular():
		return nil, info, errors.New("it is a pipe, socket or device, not a regular file")
	case info.Size() > limit:
		return nil, info, tooLarge(limit)
	}
	file, err := Open(path)
	if err != nil {
		return nil, info, Cause(err)
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, info, Cause(err)
	}
	if int64(data.Len()) > limit {
		return nil, info, tooLarge(limit)
	}
	return data.Bytes(), info, nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is over %d MB; use search_files or a command", limit>>20)
}

// Cause strips the operation and path from an error of package os.
func Cause(err error) error {
	switch e := err.(type) { //nolint:errorlint // a wrapped error already reads well
	case *fs.PathError:
		return e.Err
	case *os.LinkError:
		return e.Err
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
