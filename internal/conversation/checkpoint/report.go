package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/rind/rind/internal/app/control"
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

	// held is set on a file that is refused only because another is.
	held bool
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

const heldTogether = "A turn's studio content goes back together or not at all, so that no record is left pointing at a missing file."

// Staying has a sentence for what a rewind would leave alone.
func (r Report) Staying() (sentences []string) {
	refused, held, _ := r.sorted()
	for _, file := range refused {
		sentences = append(sentences, file.Path+" would stay as it is: "+file.Note)
	}
	var names []string
	for _, file := range foldArtifacts(held) {
		names = append(names, file.Path)
	}
	if names != nil {
		sentences = append(sentences, "These would stay with it: "+strings.Join(names, ", ")+". "+heldTogether)
	}
	return sentences
}

// sorted parts the files into those that were refused, those that stay with them, and the rest.
func (r Report) sorted() (refused, held, rest []File) {
	for _, file := range r.Files {
		switch {
		case file.held:
			held = append(held, File{Path: file.Path, Outcome: "left"})
		case file.Outcome == Refused:
			refused = append(refused, file)
		default:
			rest = append(rest, file)
		}
	}
	return refused, held, rest
}

// foldArtifacts replaces artifacts' own files with a count for each outcome, at the end.
func foldArtifacts(files []File) (folded []File) {
	paths := map[Outcome][]string{}
	for _, file := range files {
		switch {
		case !control.InArtifact(file.Path):
			folded = append(folded, file)
		case file.Outcome != Unchanged || !control.IsKeptInput(file.Path):
			paths[file.Outcome] = append(paths[file.Outcome], file.Path)
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(paths)) {
		folded = append(folded, File{Path: control.CountArtifacts(paths[outcome]), Outcome: outcome})
	}
	return folded
}

func fileLines(files []File) (lines []string) {
	for _, file := range files {
		line := fmt.Sprintf("%-9s %s", file.Outcome, file.Path)
		if file.Note != "" {
			line += ": " + file.Note
		}
		lines = append(lines, line)
	}
	return lines
}

// String is the report for people. What was refused comes first.
func (r Report) String() string {
	refused, held, rest := r.sorted()
	lines := fileLines(slices.Concat(refused, foldArtifacts(held)))
	if held != nil {
		lines = append(lines, heldTogether)
	}
	lines = append(lines, fileLines(foldArtifacts(rest))...)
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
		switch {
		case line.held && !m.changesContent():
		case m.changesContent() || line.Outcome == Refused:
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
	case errors.Is(m.refusal, errHeld):
		return File{Outcome: Refused, Note: errHeld.Error(), held: true}
	case m.refusal != nil && earlier.isFile() && !errors.Is(m.refusal, errDamaged):
		copied := p.store.shown(p.objects.path(earlier.ID))
		return File{Outcome: Refused, Note: fmt.Sprintf("%v; its earlier content is in %s", m.refusal, copied)}
	case m.refusal != nil:
		return File{Outcome: Refused, Note: m.refusal.Error()}
	case m.Before == m.After && m.Before.isFolder() && !earlier.exists():
		return File{Outcome: Unchanged, Note: "it has other files in it"}
	case m.Before == m.After && m.Before.isFile() && !earlier.exists():
		return File{Outcome: Unchanged, Note: "something else still needs it"}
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
