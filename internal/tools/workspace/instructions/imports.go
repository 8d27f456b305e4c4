package instructions

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/rind/rind/internal/base/places"
)

const (
	maxImportDepth = 5
	// maxImports is how many files one set reads before it follows no more imports.
	maxImports = 500
)

// imports returns the files that a text names with an @. A word that names
// no file is taken for something else, such as a person or a package.
func (s *set) imports(from places.Place, body string) []places.Place {
	if len(s.visited) > maxImports || !strings.Contains(body, "@") {
		return nil
	}
	// An escaped space is part of the path.
	text := strings.ReplaceAll(prose(body[:min(len(body), maxAll)]), `\ `, "\x00")
	var files []places.Place
	for word := range strings.FieldsSeq(text) {
		written, ok := strings.CutPrefix(strings.TrimLeft(word, `(*_"`), "@")
		if !ok {
			continue
		}
		written, _, _ = strings.Cut(strings.ReplaceAll(written, "\x00", " "), "#")
		if path := s.locate(from, written); path != "" {
			files = append(files, places.Place{Path: path, Base: from.Base, Own: from.Own})
		} else if strings.HasSuffix(strings.TrimRightFunc(written, unicode.IsPunct), ".md") {
			s.note(places.Skipped, from, "its import @"+written+" is not there; paths start from the file that names them")
		}
	}
	return files
}

// locate returns the file that a word names, with or without the punctuation after it, or "".
func (s *set) locate(from places.Place, written string) string {
	dir := filepath.Dir(from.Path)
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		dir, written = s.where.Home, rest
	}
	for _, name := range []string{written, strings.TrimRightFunc(written, unicode.IsPunct)} {
		path := filepath.Clean(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// prose returns Markdown without its fenced blocks and code spans.
func prose(markdown string) string {
	var text strings.Builder
	fence := ""
	for line := range strings.Lines(markdown) {
		bare := strings.TrimSpace(strings.TrimLeft(line, " \t>-*"))
		rest := strings.TrimLeft(bare, "`~")
		marks := bare[:len(bare)-len(rest)]
		switch {
		case fence != "":
			if strings.HasPrefix(marks, fence) && rest == "" {
				fence = ""
			}
		case strings.HasPrefix(marks, "~~~"), strings.HasPrefix(marks, "```") && !strings.Contains(rest, "`"):
			fence = marks
		default:
			text.WriteString(withoutSpans(line))
		}
	}
	return text.String()
}

func withoutSpans(line string) string {
	var text strings.Builder
	for {
		at := strings.IndexByte(line, '`')
		if at < 0 {
			return text.String() + line
		}
		text.WriteString(line[:at] + " ")
		rest := strings.TrimLeft(line[at:], "`")
		ticks := line[at : len(line)-len(rest)]
		line = rest
		if _, after, closed := strings.Cut(rest, ticks); closed {
			line = after
		}
	}
}
