package instructions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
)

const (
	maxFile = 32 << 10
	maxAll  = 64 << 10
)

// A set gathers files into text for the model, each text once.
type set struct {
	policy *policy.Policy
	where  places.Places
	// wants leaves a file out of the text by returning false.
	wants func(name, body string) bool
	// had holds the name of the first file with each text, and visited the paths that were tried.
	had     map[string]string
	visited map[string]bool

	names []string
	text  string
	// offers lists the rules that the model may choose to read.
	offers string
	// waiting are the rules for certain files.
	waiting []rule
	notes   []places.Note
}

func newSet(p *policy.Policy) *set {
	always := func(string, string) bool { return true }
	return &set{policy: p, where: p.Places(), wants: always, had: map[string]string{}, visited: map[string]bool{}}
}

func (s *set) note(outcome places.Outcome, file places.Place, detail string) {
	s.notes = append(s.notes, places.Note{Outcome: outcome, File: s.where.Name(file.Path), Detail: detail})
}

// read returns "" for a file that is missing, empty, refused or already read.
func (s *set) read(file places.Place) string {
	if s.visited[file.Path] || !disk.Exists(file.Path) {
		return ""
	}
	s.visited[file.Path] = true
	text, err := s.policy.ReadSetup(file)
	if err != nil {
		s.note(places.Failed, file, "left out: "+err.Error())
	}
	if errors.Is(err, policy.ErrUnreadable) {
		s.write(s.where.Name(file.Path), fmt.Sprintf("[Left out: %v]", err))
	}
	return text
}

func (s *set) addFile(file places.Place) { s.add(file, s.read(file), 0) }

// add takes a text, and then what it imports. depth counts the imports that led to it.
func (s *set) add(file places.Place, body string, depth int) {
	if body == "" {
		return
	}
	imported := s.imports(file, body)
	first, had := s.had[body]
	onlyImports := len(imported) == len(strings.Fields(body))
	switch {
	case onlyImports:
		s.note(places.Taken, file, "only imports")
	case had:
		s.note(places.Skipped, file, "it has the same text as "+first)
	default:
		name := s.where.Name(file.Path)
		s.had[body] = name
		if s.write(name, body) {
			s.note(places.Taken, file, "")
		} else {
			s.note(places.Skipped, file, "its end is cut for length, and the model is told; shorten the instruction files")
		}
	}
	for _, next := range imported {
		if depth < maxImportDepth {
			s.add(next, s.read(next), depth+1)
		} else if !s.visited[next.Path] {
			s.note(places.Failed, next, fmt.Sprintf("left out: it is over %d imports deep; import it from an earlier file", maxImportDepth))
		}
	}
}

// write reports whether all of the text had room.
func (s *set) write(name, body string) (whole bool) {
	if slices.Contains(s.names, name) || !s.wants(name, body) {
		return true
	}
	s.names = append(s.names, name)
	kept := plaintext.Head(body, max(min(maxFile, maxAll-len(s.text)), 0))
	whole = len(kept) == len(body)
	if !whole {
		body = fmt.Sprintf("%s\n[Cut short; read_file has the rest, from line %d.]", kept, strings.Count(kept, "\n")+1)
	}
	s.text += fmt.Sprintf("\n<instructions file=%q>\n%s\n</instructions>\n", name, body)
	return whole
}
