package unidiff

import (
	"cmp"
	"strconv"
	"strings"
)

// A Section is the part of a diff that is about one file. Text that comes
// before any file is a Section with no paths.
type Section struct {
	// OldPath is empty for a new file, and NewPath for a deleted one.
	OldPath, NewPath string
	// OldMode and NewMode are git's, such as "100755". They are empty unless a header states them.
	OldMode, NewMode string
	// Git is set when the section starts with "diff --git".
	Git            bool
	Copied, Binary bool
	Added, Removed int
	// Lines are the hunks, and every line that is not a known header.
	Lines []Line
}

// Path returns the file's name now, or its last one if it was deleted.
func (s Section) Path() string { return cmp.Or(s.NewPath, s.OldPath) }

// Renamed reports whether the file moved from OldPath to NewPath.
func (s Section) Renamed() bool {
	return s.OldPath != "" && s.NewPath != "" && s.OldPath != s.NewPath && !s.Copied
}

// Sections splits a diff by file. It reads git's format and the plain one, mixed too.
func Sections(diff string) []Section {
	lines, _ := Parse(diff)
	var sections []Section
	// inGitHeader holds from a "diff --git" line until the file's names or content.
	inGitHeader := false
	for i, line := range lines {
		names, startsGit := strings.CutPrefix(line.Text, "diff --git ")
		if startsGit && line.Kind == Other {
			oldPath, newPath := gitNames(names)
			sections = append(sections, Section{OldPath: oldPath, NewPath: newPath, Git: true})
			inGitHeader = true
			continue
		}
		startsNames := line.Kind == OldFile && i+1 < len(lines) && lines[i+1].Kind == NewFile
		endsNames := line.Kind == NewFile && i > 0 && lines[i-1].Kind == OldFile
		if len(sections) == 0 || startsNames && !inGitHeader {
			sections = append(sections, Section{})
		}
		section := &sections[len(sections)-1]
		switch {
		case startsNames:
			section.OldPath = line.File()
		case endsNames:
			section.NewPath = line.File()
			inGitHeader = false
		case inGitHeader && line.Kind == Other && section.readHeader(line.Text):
		default:
			section.add(line)
			inGitHeader = false
		}
	}
	return sections
}

func (s *Section) add(line Line) {
	s.Lines = append(s.Lines, line)
	switch line.Kind {
	case Added:
		s.Added++
	case Removed:
		s.Removed++
	}
}

// readHeader takes in one of git's extended headers, and reports whether text is one.
func (s *Section) readHeader(text string) bool {
	var value string
	is := func(header string) (found bool) {
		value, found = strings.CutPrefix(text, header+" ")
		return found
	}
	switch {
	case is("old mode"):
		s.OldMode = value
	case is("new mode"):
		s.NewMode = value
	case is("new file mode"):
		s.OldPath, s.NewMode = "", value
	case is("deleted file mode"):
		s.NewPath, s.OldMode = "", value
	case is("rename from"):
		s.OldPath = unquoteName(value)
	case is("copy from"):
		s.OldPath, s.Copied = unquoteName(value), true
	case is("rename to"), is("copy to"):
		s.NewPath = unquoteName(value)
	case is("Binary files"):
		s.Binary = true
	default:
		return is("index") || is("similarity index") || is("dissimilarity index")
	}
	return true
}

// gitNames reads "a/old b/new". Names with spaces are not quoted, so the line
// is ambiguous unless both are the same; when they differ, later headers name them.
func gitNames(names string) (oldPath, newPath string) {
	middle := len(names) / 2
	if names == "" || names[middle] != ' ' {
		middle = max(strings.LastIndex(names, " b/"), strings.LastIndex(names, ` "b/`))
	}
	if middle < 0 {
		return names, names
	}
	return strings.TrimPrefix(unquoteName(names[:middle]), "a/"), strings.TrimPrefix(unquoteName(names[middle+1:]), "b/")
}

func unquoteName(name string) string {
	unquoted, err := strconv.Unquote(name)
	if err != nil || name[0] != '"' {
		return name
	}
	return unquoted
}
