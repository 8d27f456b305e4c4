package undo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// turns returns the names of the turns' folders, oldest first.
func (j *Journal) turns() ([]string, error) {
	entries, err := os.ReadDir(j.dir)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && sequence(entry.Name()) > 0 {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func sequence(name string) int {
	digits, _, _ := strings.Cut(name, "-")
	n, _ := strconv.Atoi(digits)
	return n
}

// openTurn returns the current turn's folder, which it makes the newest.
func (j *Journal) openTurn() (string, error) {
	names, err := j.turns()
	if err != nil {
		return "", err
	}
	suffix, last := "-"+digest([]byte(j.turn()))[:16], 0
	if len(names) > 0 {
		last = sequence(names[len(names)-1])
	}
	dir := filepath.Join(j.dir, fmt.Sprintf("%09d%s", last+1, suffix))
	switch at := slices.IndexFunc(names, func(name string) bool { return strings.HasSuffix(name, suffix) }); {
	case at < 0:
		j.prune(names)
		return dir, os.Mkdir(dir, 0o700)
	case at < len(names)-1:
		return dir, os.Rename(filepath.Join(j.dir, names[at]), dir)
	default:
		return filepath.Join(j.dir, names[at]), nil
	}
}

func (j *Journal) prune(names []string) {
	size := int64(0)
	for i, name := range slices.Backward(names) {
		dir := filepath.Join(j.dir, name)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		if len(names)-i >= maxTurns || size > maxBytes {
			_ = j.drop(dir) // the next turn tries again
		}
	}
}

// drop removes a turn in one step, so that a crash can't leave part of it.
func (j *Journal) drop(turnDir string) error {
	trash := filepath.Join(j.dir, "dropped")
	if err := errors.Join(os.RemoveAll(trash), os.Rename(turnDir, trash)); err != nil {
		return err
	}
	return os.RemoveAll(trash)
}
