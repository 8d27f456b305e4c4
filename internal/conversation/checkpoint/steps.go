package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rind/rind/internal/base/disk"
)

// A change is what one step did at one path.
type change struct {
	// Path is from the project's root, with slashes, or absolute outside it.
	Path   string `json:"path"`
	Before entry  `json:"before,omitzero"`
	After  entry  `json:"after,omitzero"`
	// InPlace says that the file itself was changed, and so under any other names that it has.
	InPlace bool `json:"in_place,omitempty"`
	// Stamp is that of the store which made the record.
	Stamp string `json:"stamp,omitempty"`
	// Legacy is set on a record of the first format, which has only hashes for After.
	Legacy *legacyChange `json:"legacy,omitempty"`
}

// A reversal is a kind of step that takes others back.
type reversal string

const (
	undoing reversal = "undo"
	redoing reversal = "redo"
)

// A step is one write, part of a span, undo, rewind or redo. A stored one never changes.
type step struct {
	Seq int64     `json:"seq"`
	At  time.Time `json:"at"`
	// Turn and Span are set on a turn's own steps.
	Turn string `json:"turn,omitempty"`
	Span string `json:"span,omitempty"`
	// Reversal is set on the others. An undo takes back Turns; a redo, the undo whose Seq is Reverses.
	Reversal reversal `json:"reversal,omitempty"`
	Turns    []string `json:"turns,omitempty"`
	Reverses int64    `json:"reverses,omitempty"`
	// Changes of a reversal name every path that it is done with, even one that needed no change.
	Changes []change `json:"changes,omitempty"`
	// Refused has the paths that a reversal left alone.
	Refused []string `json:"refused,omitempty"`
	LeftOut []string `json:"left_out,omitempty"`
}

// withPaths returns a copy of the step with each path converted.
func (st step) withPaths(convert func(string) string) *step {
	st.Changes = slices.Clone(st.Changes)
	for i, c := range st.Changes {
		st.Changes[i].Path = convert(c.Path)
	}
	st.Refused = slices.Clone(st.Refused)
	for i, path := range st.Refused {
		st.Refused[i] = convert(path)
	}
	return &st
}

// escapePath lets JSON hold a name that isn't UTF-8.
func escapePath(path string) string {
	if utf8.ValidString(path) && !strings.HasPrefix(path, `"`) {
		return path
	}
	return strconv.Quote(path)
}

func unescapePath(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && strings.HasPrefix(path, `"`) {
		return plain
	}
	return path
}

// A stepFile is what a step's name says, so that most steps need never be read.
type stepFile struct {
	seq int64
	// key is a hash of the step's turn, or reversalKey.
	key string
	// size is about how many bytes its contents take. It is 0 only if the step changed nothing.
	size int64
}

const reversalKey = "reversal"

func turnKey(turn string) string { return identify([]byte(turn)).String()[:16] }

func (f stepFile) name() string { return fmt.Sprintf("%09d-%s-%d.json", f.seq, f.key, f.size) }

func (st *step) file() stepFile {
	f := stepFile{seq: st.Seq, key: reversalKey}
	if st.Reversal == "" {
		f.key = turnKey(st.Turn)
	}
	for _, c := range st.Changes {
		f.size += int64(len(c.Path)) + c.Before.Size + c.After.Size
	}
	return f
}

func (s *Store) stepPath(f stepFile) string { return filepath.Join(s.dir, "steps", f.name()) }

// stepFiles lists the steps, oldest first.
func (s *Store) stepFiles() (files []stepFile, err error) {
	entries, err := os.ReadDir(filepath.Join(s.dir, "steps"))
	if isMissing(err) {
		return nil, nil
	}
	for _, entry := range entries {
		parts := strings.Split(strings.TrimSuffix(entry.Name(), ".json"), "-")
		if len(parts) != 3 {
			continue
		}
		f := stepFile{key: parts[1]}
		f.seq, _ = strconv.ParseInt(parts[0], 10, 64) // the name is checked whole
		f.size, _ = strconv.ParseInt(parts[2], 10, 64)
		if f.name() == entry.Name() {
			files = append(files, f)
		}
	}
	return files, err
}

func lastSeq(files []stepFile) int64 {
	if len(files) == 0 {
		return 0
	}
	return files[len(files)-1].seq
}

// loadSteps reads the wanted steps, oldest first. It needs no lock.
func (s *Store) loadSteps(wanted func(stepFile) bool) (steps []*step, err error) {
	files, err := s.stepFiles()
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if !wanted(f) {
			continue
		}
		st, err := readRecord[step](s.stepPath(f))
		if errors.Is(err, fs.ErrNotExist) {
			continue // it has just been pruned
		}
		if err != nil {
			return nil, err
		}
		st.Seq = f.seq
		steps = append(steps, st.withPaths(unescapePath))
	}
	return steps, nil
}

// readRecord takes an empty file, which a power cut may leave, as the zero T.
func readRecord[T any](path string) (record T, err error) {
	data, err := disk.ReadFile(path, maxBytes)
	if err != nil || len(data) == 0 {
		return record, err
	}
	if err := json.Unmarshal(data, &record); err != nil {
		return record, fmt.Errorf("%s is damaged: %w; delete it to go on without it", path, err)
	}
	return record, nil
}

func writeRecord[T any](path string, record T, write func(string, []byte, fs.FileMode) error) error {
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return writePrivate(path, data, write)
}

// add stores a step as the newest.
func (s *Store) add(st *step) error {
	files, err := s.stepFiles()
	if err != nil {
		return err
	}
	st.Seq = lastSeq(files) + 1
	st.At = time.Now()
	file := st.file()
	if err := writeRecord(s.stepPath(file), st.withPaths(escapePath), disk.WriteFast); err != nil {
		return err
	}
	if st.Reversal == "" {
		s.prune(append(files, file))
	}
	return nil
}
