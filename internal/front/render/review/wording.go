// Package review words and draws changes to files, the same way in every front
// end. What it returns is safe to print: control characters become symbols.
package review

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/unidiff"
)

// NoChanges stands in for an empty diff.
const NoChanges = "No files differ."

// TurnLine sums up a turn on one line, naming as many files as fit in width cells.
func TurnLine(changes control.TurnChanges, width int) string {
	return turnLine(changes, width, " · /diff · /undo")
}

// ShellTurnLine is [TurnLine] for a user who is back at their shell.
func ShellTurnLine(changes control.TurnChanges, width int) string {
	return turnLine(changes, width, " · rind diff · rind undo")
}

func turnLine(changes control.TurnChanges, width int, commands string) string {
	if len(changes.Files) == 0 {
		return fmt.Sprintf("Turn %d changed nothing that can be undone", changes.Turn)
	}
	var added, removed int
	var named []control.FileChange
	var folded []string
	for _, file := range changes.Files {
		if control.InArtifact(file.Path) {
			folded = append(folded, file.Path)
			continue
		}
		named = append(named, file)
		added += file.Added
		removed += file.Removed
	}
	var counts []string
	if folded != nil {
		counts = append(counts, control.CountArtifacts(folded))
	}
	if named != nil {
		counts = append(counts, totals(len(named), added, removed))
	}
	head := fmt.Sprintf("Turn %d changed %s", changes.Turn, strings.Join(counts, " and "))
	line, separator, cut := head, ": ", ""
	for i, file := range named {
		longer := line + separator + movedName(file.From, file.Path)
		more := ", …"
		if i == len(named)-1 {
			more = ""
		}
		if ansi.StringWidth(longer+more+commands) > width {
			break
		}
		line, separator, cut = longer, ", ", more
	}
	return line + cut + commands
}

// Totals counts a diff's files and lines, as in "4 files (+12 −3)".
func Totals(files []unidiff.Section) string {
	var added, removed int
	for _, file := range files {
		added += file.Added
		removed += file.Removed
	}
	return totals(len(files), added, removed)
}

func totals(files, added, removed int) string {
	if added+removed == 0 {
		return plaintext.Count(files, "file")
	}
	return fmt.Sprintf("%s (+%d −%d)", plaintext.Count(files, "file"), added, removed)
}

// Name returns a file's path, after its old one if it has moved.
func Name(file unidiff.Section) string { return movedName(file.OldPath, file.Path()) }

// permissions writes one of git's modes as ls does.
func permissions(mode string) string {
	bits, err := strconv.ParseUint(mode, 8, 32)
	if err != nil || mode == linkMode {
		return mode
	}
	return fs.FileMode(bits).Perm().String()[1:]
}

func movedName(from, to string) string {
	if from == "" || from == to {
		return oneLine(to)
	}
	return oneLine(from) + " → " + oneLine(to)
}

func oneLine(path string) string {
	return plaintext.Reveal(strings.NewReplacer("\n", "␊", "\t", "␉").Replace(path))
}

// Status returns "added", "deleted", "renamed", "copied" or "modified".
func Status(file unidiff.Section) string {
	switch {
	case file.OldPath == "":
		return "added"
	case file.NewPath == "":
		return "deleted"
	case file.Copied:
		return "copied"
	case file.Renamed():
		return "renamed"
	}
	return "modified"
}

// The modes that git gives a file.
const (
	regularMode    = "100644"
	executableMode = "100755"
	linkMode       = "120000"
)

// Remarks says in words what a file's lines can't show, or returns "".
func Remarks(file unidiff.Section) string {
	var remarks []string
	if file.Binary {
		remarks = append(remarks, "binary")
	}
	bothModes := file.OldMode != "" && file.NewMode != ""
	switch {
	case file.OldMode == regularMode && file.NewMode == executableMode:
		remarks = append(remarks, "made executable")
	case file.OldMode == executableMode && file.NewMode == regularMode:
		remarks = append(remarks, "no longer executable")
	case bothModes && file.OldMode != file.NewMode:
		remarks = append(remarks, "permissions "+movedName(permissions(file.OldMode), permissions(file.NewMode)))
	case file.OldMode == linkMode || file.NewMode == linkMode:
		remarks = append(remarks, "symbolic link")
	case file.OldPath == "" && file.NewMode == executableMode:
		remarks = append(remarks, "executable")
	}
	return strings.Join(remarks, ", ")
}
