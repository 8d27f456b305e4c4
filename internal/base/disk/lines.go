package disk

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/rind/rind/internal/base/humanjson"
)

// ReadLines reads a JSON Lines file. It returns the sound records and the
// numbers of the lines that aren't. A missing file has no records.
func ReadLines[T any](path string) (records []T, broken []int, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	number := 0
	for line := range bytes.Lines(Decode(data)) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var record T
		if json.Unmarshal(line, &record) == nil {
			records = append(records, record)
		} else {
			broken = append(broken, number)
		}
	}
	return records, broken, err
}

// AppendLine adds a record to a JSON Lines file that people may also edit, for
// a caller that holds a lock. The file is replaced whole, so a crash can't tear
// a line, and a last line without its newline is ended first.
func AppendLine[T any](path string, record T) error {
	line, err := humanjson.Line(record)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data = Decode(data)
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	return Write(path, append(data, line...), 0o644)
}
