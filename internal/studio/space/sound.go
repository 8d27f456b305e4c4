package space

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// Sound returns an error, naming the file and line, if a space's rules can't be
// trusted: git left conflict markers in them, or a decision can't be read.
func (s Store) Sound(id string) error {
	folder, err := s.path(id)
	if err != nil {
		return err
	}
	for _, name := range []string{"space.json", Canon.file(), decisionsFile} {
		path := filepath.Join(folder, name)
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if line := conflictAt(string(disk.Decode(data))); line > 0 {
			short, _ := s.Rel(path)
			return fmt.Errorf("%s: line %d is a git conflict marker; keep the lines you want, and delete the markers", short, line)
		}
	}
	path := filepath.Join(folder, decisionsFile)
	_, broken, err := disk.ReadLines[Decision](path)
	if len(broken) > 0 {
		short, _ := s.Rel(path)
		return fmt.Errorf("%s: line %d can't be read as a decision; mend or delete it", short, broken[0])
	}
	return err
}

// conflictAt returns the line of the first conflict marker, or 0. A row of
// equals signs doesn't count, since in Markdown it underlines a heading.
func conflictAt(text string) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if marker == "<<<<<<<" || marker == ">>>>>>>" || marker == "|||||||" {
			return number
		}
	}
	return 0
}
