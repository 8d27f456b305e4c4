package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/humanjson"
)

// A Log is a JSON Lines file with one writer, for records too frequent to
// replace the file each time. It is not safe for concurrent use.
type Log struct {
	file *os.File
	size int64
}

// OpenLog opens a log for appending, and makes it and its folder if need be.
func OpenLog(path string, perm fs.FileMode) (*Log, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, perm)
	if err != nil {
		return nil, err
	}
	log := &Log{file: file}
	info, err := file.Stat()
	if err == nil && info.Size() > 0 {
		log.size = info.Size()
		var last [1]byte
		if _, err = file.ReadAt(last[:], log.size-1); err == nil && last[0] != '\n' {
			err = log.write([]byte{'\n'})
		}
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return log, nil
}

// Append writes a record in one piece. When it returns, the record outlives
// the process; after [Log.Sync] it also outlives the machine.
func (l *Log) Append(record any) error {
	line, err := humanjson.Line(record)
	if err != nil {
		return err
	}
	return l.write(line)
}

func (l *Log) write(line []byte) error {
	if _, err := l.file.WriteAt(line, l.size); err != nil {
		_ = l.file.Truncate(l.size) // a full disk must not leave half a line
		return err
	}
	l.size += int64(len(line))
	return nil
}

// Sync flushes the log to the device.
func (l *Log) Sync() error { return l.file.Sync() }

// Close closes the file.
func (l *Log) Close() error { return l.file.Close() }
