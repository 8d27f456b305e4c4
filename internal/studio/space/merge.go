package space

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
)

// unionRule has git keep the lines of both branches. It is the same in every
// project, so that two branches which each add it don't conflict over it.
const unionRule = "*.jsonl merge=union\n"

// keepMergeable adds the rule to the spaces' .gitattributes, unless that already
// says how to merge. The caller holds the lock.
func (s Store) keepMergeable() error {
	path := filepath.Join(s.Folder(""), ".gitattributes")
	text, err := disk.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "*.jsonl") && strings.Contains(line, "merge") {
			return nil
		}
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return disk.Write(path, []byte(text+unionRule), 0o644)
}

// inTimeOrder sorts records oldest first, since a merge puts one branch's lines
// after the other's. If any has no date, the file's order stands.
func inTimeOrder[T any, R record[T]](records []T) {
	created := func(r T) time.Time {
		_, at := R(&r).identity()
		return *at
	}
	if !slices.ContainsFunc(records, func(r T) bool { return created(r).IsZero() }) {
		sorting.Stable(records, func(a, b T) int { return created(a).Compare(created(b)) })
	}
}
