package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
)

// An Outcome says what an undo did with a file.
type Outcome string

// The outcomes.
const (
	Restored Outcome = "restored"
	// Removed is for a file that the turn had created.
	Removed Outcome = "removed"
	// Unchanged is for a file that was already as it had been.
	Unchanged Outcome = "unchanged"
	// Refused is for a file that was left alone, as after a later edit.
	Refused Outcome = "refused"
)

// A File is one line of a [Report].
type File struct {
	Path    string  `json:"path"`
	Outcome Outcome `json:"outcome"`
	Note    string  `json:"note,omitempty"`
}

// A Report says what [Journal.Undo] did. With no Files, there was nothing to undo.
type Report struct {
	Files []File `json:"files"`
	// Earlier counts the turns before this one that can still be undone.
	Earlier int `json:"earlier"`
}

// Refused reports whether any file was left alone.
func (r Report) Refused() bool {
	return slices.ContainsFunc(r.Files, func(f File) bool { return f.Outcome == Refused })
}

// String is the report for people.
func (r Report) String() string {
	const limit = "Undo can't take back what commands did, except for files that a plain rm deleted."
	if len(r.Files) == 0 {
		return "Nothing to undo.\n" + limit
	}
	var lines []string
	for _, file := range r.Files {
		line := fmt.Sprintf("%-9s %s", file.Outcome, file.Path)
		if file.Note != "" {
			line += ": " + file.Note
		}
		lines = append(lines, plaintext.Reveal(line))
	}
	if r.Refused() {
		lines = append(lines, "The next undo tries each refused file once more, or else leaves it and goes on to the turn before.")
	}
	if r.Earlier > 0 {
		lines = append(lines, plaintext.Count(r.Earlier, "earlier turn")+" can be undone.")
	}
	return strings.Join(append(lines, limit), "\n")
}

// Undo takes back the newest turn that changed files. It never overwrites a
// later edit: it reports that file as refused and restores the rest. The next
// Undo tries a refused file again, and passes over it if it still can't.
func (j *Journal) Undo() (Report, error) {
	report := Report{Files: []File{}}
	if _, err := os.Stat(j.dir); errors.Is(err, fs.ErrNotExist) {
		return report, nil
	}
	err := j.locked(func() error {
		names, err := j.turns()
		for i := len(names) - 1; i >= 0 && err == nil && len(report.Files) == 0; i-- {
			report.Earlier = i
			err = j.undoTurn(filepath.Join(j.dir, names[i]), &report)
		}
		return errors.Join(err, j.announce(report))
	})
	return report, err
}

// An undoing is one undo, kept so that every conversation can learn of it.
type undoing struct {
	At    time.Time `json:"at"`
	Paths []string  `json:"paths"`
}

func (j *Journal) undoingsPath() string { return filepath.Join(j.dir, "undone.json") }

func (j *Journal) undoings() []undoing {
	list, _ := disk.ReadJSON[[]undoing](j.undoingsPath()) // without it, a model learns of the change when it next edits
	return list
}

func (j *Journal) announce(report Report) error {
	latest := undoing{At: time.Now()}
	for _, file := range report.Files {
		if file.Outcome != Refused {
			latest.Paths = append(latest.Paths, file.Path)
		}
	}
	if latest.Paths == nil {
		return nil
	}
	list := append(j.undoings(), latest)
	return save(j.undoingsPath(), list[max(len(list)-maxTurns, 0):])
}

// UndoneSince returns the files that any process has taken back after a moment.
func (j *Journal) UndoneSince(moment time.Time) (paths []string) {
	for _, u := range j.undoings() {
		if u.At.After(moment) {
			paths = append(paths, u.Paths...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (j *Journal) undoTurn(dir string, report *Report) error {
	records, err := readRecords(dir)
	if err != nil {
		return err
	}
	var created, changed []record
	for _, r := range records {
		if r.Before == "" {
			created = append(created, r)
		} else {
			changed = append(changed, r)
		}
	}
	// What the turn made goes first, since it may stand where a deleted file stood.
	finished, err := j.undoFiles(dir, created, report)
	if err != nil {
		return err
	}
	j.removeFolders(finished)
	restored, err := j.undoFiles(dir, changed, report)
	if err != nil {
		return err
	}
	slices.SortFunc(report.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	if finished = append(finished, restored...); len(finished) == len(records) || len(report.Files) == 0 {
		return j.drop(dir)
	}
	for _, r := range finished {
		err = errors.Join(err, os.Remove(recordPath(dir, r.Path)))
	}
	return err
}

// undoFiles returns the records that it is done with.
func (j *Journal) undoFiles(dir string, records []record, report *Report) (finished []record, err error) {
	for _, r := range records {
		switch file := j.undoFile(dir, r); {
		case file.Outcome != Refused:
			report.Files, finished = append(report.Files, file), append(finished, r)
		case !r.Refused:
			report.Files, r.Refused = append(report.Files, file), true
			err = errors.Join(err, save(recordPath(dir, r.Path), r))
		}
	}
	return finished, err
}

func readRecords(dir string) ([]record, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var records []record
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		r, err := disk.ReadJSON[record](filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

func (j *Journal) undoFile(dir string, r record) File {
	refuse := func(err error) File {
		note := err.Error()
		if r.Before != "" {
			note += "; its earlier content is in " + j.shown(blobPath(dir, r.Before))
		}
		return File{Path: r.Path, Outcome: Refused, Note: note}
	}
	path, err := j.locate(r.Path, r.Stamp)
	if err != nil {
		return refuse(err)
	}
	now, err := Current(path.Abs)
	switch hash := now.Hash(); {
	case err == nil && hash == r.Before:
		return File{Path: r.Path, Outcome: Unchanged, Note: "it is already as it was"}
	case err != nil || hash != r.After && hash != r.Prior:
		return refuse(errors.New("it has changed since that turn, and undo won't overwrite a later edit"))
	}
	file, before := File{Path: r.Path, Outcome: Removed}, Version{}
	if r.Before != "" {
		if before, err = Current(blobPath(dir, r.Before)); err != nil || before.Hash() != r.Before {
			return File{Path: r.Path, Outcome: Refused, Note: "the journal's copy of it is missing or damaged"}
		}
		file.Outcome, before.mode = Restored, r.Mode.Perm()
		if now.Exists && !r.Deleted {
			before.mode = now.mode
		}
	}
	if err := j.replace(path, now, before); err != nil {
		return refuse(err)
	}
	if r.Partial {
		file.Note = "only in part, to keep a change that something else made during the turn"
	}
	return file
}

// removeFolders removes the folders that were made for files, if they are empty.
func (j *Journal) removeFolders(records []record) {
	var folders []string
	for _, r := range records {
		path, err := j.locate(r.Path, r.Stamp)
		for range min(r.Folders, strings.Count(filepath.ToSlash(r.Path), "/")) {
			if path.Abs = filepath.Dir(path.Abs); err == nil {
				folders = append(folders, path.Abs)
			}
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder) // it stays if it holds anything
		}
	}
}

func (j *Journal) shown(abs string) string {
	return strings.TrimPrefix(abs, j.policy.Root()+string(filepath.Separator))
}
