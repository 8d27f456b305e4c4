package disk

import (
	"bytes"
	"errors"
	"io"
)

// Holds reports whether a regular file's content is data, without holding a second copy in memory.
// A file that can't be read holds nothing.
func Holds(path string, data []byte) bool {
	info, err := Stat(path, int64(len(data)))
	if err != nil || info.Size() != int64(len(data)) {
		return false
	}
	file, err := Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	buffer := make([]byte, min(len(data)+1, 64<<10))
	for {
		n, err := file.Read(buffer)
		rest, same := bytes.CutPrefix(data, buffer[:n])
		if !same || err != nil {
			return same && len(rest) == 0 && errors.Is(err, io.EOF)
		}
		data = rest
	}
}
