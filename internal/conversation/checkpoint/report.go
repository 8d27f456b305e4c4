package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rind/rind/internal/base/plaintext"
)

// An Outcome says what an undo, redo or rewind did with a file.
type Outcome string

// The outcomes.
const (
	Restored Outcome = "restored"
	// Merged is for a file that keeps someone's later edit.
	Merged Outcome = "merged"
	// Removed is for a file that hadn't been there.
	Removed Outcome = "removed"
	// Unchanged is for a file that was already as it had been.
	Unchanged Outcome = "unchanged"
	// Refused is for a file that was left alone, as when a later edit clashes.
	Refused Outcome = "refused"
)

// A File is one line of a [Report].
type File struct {
	Path    string  `json:"path"`
	Outcome Outcome `json:"outcome"`
	Note    string  `json:"note,omitempty"`
}

// A Report says what an undo, redo or rewind did. With no Files, there was nothing to do.
type Report struct {
	Files []File `json:"files"`
	// Earlier counts the turns before this one that can still be undone.
	Earlier int `json:"earlier"`
	// Notes say what was passed over, or can't be taken back.
	Notes []string `json:"notes,omitempty"`
	// Turns are the ids of the turns that were taken back or brought back.
	Turns []string `json:"-"`

	action action
}

type action string

const (
	undoAction   action = "undo"
	redoAction   action = "redo"
	rewindAction action = "rewind"
)

func newReport(a action) Report { return Report{Files: []File{}, action: a} }

// Refused reports whether any file was left alone.
func (r Report) Refused() bool {
	return slices.ContainsFunc(r.Files, func(f File) bool { return f.Outcome == Refused })
}

// String is the report for people.
func (r Report) String() string {
	var lines []string
	for _, file := range r.Files {
		line := fmt.Sprintf("%-9s %s", file.Outcome, file.Path)
		if file.Note != "" {
			line += ": " + file.Note
		}
		lines = append(lines, line)
	}
	switch {
	case len(r.Files) == 0 && r.action == rewindAction:
		lines = append(lines, "No file needs to change.")
	case len(r.Files) == 0:
		lines = append(lines, fmt.Sprintf("Nothing to %s.", cmp.Or(r.action, undoAction)))
	case r.Refused() && r.action == undoAction:
		lines = append(lines, "The next undo tries each refused file once more, or else leaves it and goes on to the turn before.")
	}
	lines = append(lines, r.Notes...)
	if r.Earlier > 0 {
		lines = append(lines, plaintext.Count(r.Earlier, "earlier turn")+" can be undone.")
	}
	changed := slices.ContainsFunc(r.Files, func(f File) bool { return f.Outcome != Refused && f.Outcome != Unchanged })
	switch {
	case changed && r.action == redoAction && r.Refused():
		lines = append(lines, "Redid part of what the last undo or rewind took back.")
	case changed && r.action == redoAction:
		lines = append(lines, "Redid what the last undo or rewind took back.")
	case changed:
		lines = append(lines, "Redo puts the files back. What commands did outside the project stays.")
	}
	for i, line := range lines {
		lines[i] = plaintext.Reveal(line)
	}
	return strings.Join(lines, "\n")
}

// files returns a report's lines for the plan. Folders are named only if refused, or if there is nothing else.
func (p *plan) files() []File {
	lines, folders := []File{}, []File{}
	for _, path := range p.paths() {
		m := p.moves[path]
		if m.twin != nil {
			m = m.twin
		}
		if len(m.strand) == 0 {
			continue
		}
		line := p.line(m)
		line.Path = path
		holdsContent := slices.ContainsFunc(m.strand, func(c change) bool { return c.Before.ID != "" || c.After.ID != "" })
		switch {
		case holdsContent || line.Outcome == Refused:
			lines = append(lines, line)
		default:
			line.Path += "/"
			folders = append(folders, line)
		}
	}
	if len(lines) == 0 {
		return folders
	}
	return lines
}

// clashAdvice says, for the first few files that clash, how to settle it by hand.
func (p *plan) clashAdvice() (notes []string) {
	const most = 3
	for _, path := range p.paths() {
		m := p.moves[path]
		if len(notes) == most || !errors.Is(m.refusal, errClash) || len(m.strand) == 0 || !m.strand[0].Before.isFile() {
			continue
		}
		name := shellWord(path)
		copied := shellWord(p.store.shown(p.objects.path(m.strand[0].Before.ID)))
		switch {
		case m.Before.isFile():
			notes = append(notes, fmt.Sprintf(
				"To compare %s with its earlier content, and take what you want by hand, run in the project's folder: "+
					"git diff --no-index -- %s %[1]s", name, copied))
		case !m.Before.exists():
			notes = append(notes, fmt.Sprintf("To bring %s back as it was, run in the project's folder: cp -- %s %[1]s", name, copied))
		}
	}
	return notes
}

func shellWord(path string) string {
	word, _ := syntax.Quote(path, syntax.LangBash) // only a NUL can't be quoted, and no path has one
	return word
}

func (p *plan) line(m *move) File {
	earlier := m.strand[0].Before
	switch {
	case m.refusal != nil && earlier.isFile() && !errors.Is(m.refusal, errDamaged):
		copied := p.store.shown(p.objects.path(earlier.ID))
		return File{Outcome: Refused, Note: fmt.Sprintf("%v; its earlier content is in %s", m.refusal, copied)}
	case m.refusal != nil:
		return File{Outcome: Refused, Note: m.refusal.Error()}
	case m.Before == m.After && m.Before.isFolder() && !earlier.exists():
		return File{Outcome: Unchanged, Note: "it has other files in it"}
	case m.Before == m.After:
		return File{Outcome: Unchanged, Note: "it is already as it was"}
	case !m.After.exists():
		return File{Outcome: Removed}
	case m.merged:
		return File{Outcome: Merged, Note: "a later edit is kept"}
	case m.strand[0].Legacy != nil && m.strand[0].Legacy.Partial:
		return File{Outcome: Restored, Note: "only in part, to keep a change that something else made during the turn"}
	}
	return File{Outcome: Restored}
}
