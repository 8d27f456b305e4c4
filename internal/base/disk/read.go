package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// The causes for which [ReadFile] refuses what is at a path.
var (
	ErrFolder   = errors.New("it is a folder, not a regular file")
	ErrTooLarge = errors.New("it is over the limit")
	errSpecial  = errors.New("it is a pipe, socket or device, not a regular file")
)

// missing is [fs.ErrNotExist] in plainer words.
type missing struct{}

func (missing) Error() string { return "there is no file there; check the path" }
func (missing) Unwrap() error { return fs.ErrNotExist }

// Open opens a file for reading. It never waits, as opening a pipe would.
func Open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) }

// Stat describes a file that [ReadFile] would take. Its errors are [*fs.PathError].
func Stat(path string, limit int64) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = missing{}
	case err != nil:
		err = Cause(err)
	case info.IsDir():
		err = ErrFolder
	case !info.Mode().IsRegular():
		err = errSpecial
	case info.Size() > limit:
		err = tooLarge(limit)
	default:
		return info, nil
	}
	return nil, &fs.PathError{Op: "read", Path: path, Err: err}
}

func tooLarge(limit int64) error { return fmt.Errorf("%w of %d MB", ErrTooLarge, limit>>20) }

// ReadFile reads a regular file of at most limit bytes, so that neither a pipe
// nor a video can hold the caller up. Its errors are [*fs.PathError].
func ReadFile(path string, limit int64) ([]byte, error) {
	info, err := Stat(path, limit)
	if err != nil {
		return nil, err
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(data.Len()) > limit { // it has grown since
		return nil, &fs.PathError{Op: "read", Path: path, Err: tooLarge(limit)}
	}
	return data.Bytes(), nil
}
