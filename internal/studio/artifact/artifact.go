// Package artifact keeps a project's images, texts, sounds and videos, each with the
// record of how it was made.
package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/shelf"
)

const (
	recordName = "provenance.json"
	promptName = "prompt.txt"
	textName   = "text.md"
)

// A Store is a project's artifacts. It is safe for concurrent use, by several
// processes too.
type Store struct{ shelf.Home }

// Open returns the artifacts of the project at root, whose own folder is dir. It does no I/O.
func Open(root, dir string) Store { return Store{shelf.Home{Root: root, Dir: dir}} }

// An Artifact is one saved version of a slug.
type Artifact struct {
	Slug    string `json:"slug"`
	Version string `json:"version"`
	Kind    Kind   `json:"kind"`
	// Path is its file, from the project's root, with slashes.
	Path      string    `json:"path"`
	Prompt    string    `json:"prompt,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	// Provenance is nil for what OpenMelon saved, and when Problem says why
	// the record can't be read.
	Provenance *Provenance `json:"provenance,omitempty"`
	Problem    string      `json:"problem,omitempty"`
}

// Ref names this version for [Store.Get].
func (a Artifact) Ref() string { return a.Slug + "@" + a.Version }

// File returns the absolute path of an artifact's file.
func (s Store) File(a Artifact) string { return s.Abs(a.Path) }

// Content returns the bytes of an artifact's file.
func (s Store) Content(a Artifact) ([]byte, error) { return s.content(s.File(a)) }

// shelves are the folders that hold slugs. rind writes to the first; late
// versions of OpenMelon wrote to the second.
func (s Store) shelves() [2]string {
	return [2]string{filepath.Join(s.Dir, "artifacts"), filepath.Join(s.Root, "outputs", "artifacts")}
}

// Slugs returns the names in use, sorted, without reading any artifact. Spoken lines, being many, are left out.
func (s Store) Slugs() []string { return slices.DeleteFunc(s.AllSlugs(), IsLine) }

// AllSlugs is [Store.Slugs] with the spoken lines.
func (s Store) AllSlugs() []string {
	var slugs []string
	for _, parent := range s.shelves() {
		slugs = append(slugs, subfolders(parent)...)
	}
	slices.Sort(slugs)
	return slices.Compact(slugs)
}

// List returns the newest picture and the newest text of each slug, newest first.
func (s Store) List() []Artifact { return s.list(2) }

// Covers returns what [Store.Get] gives for each slug, newest first.
func (s Store) Covers() []Artifact { return s.list(1) }

func (s Store) list(perSlug int) []Artifact {
	list := []Artifact{}
	for _, slug := range s.Slugs() {
		current := s.current(slug, "")
		list = append(list, current[:min(len(current), perSlug)]...)
	}
	sorting.Stable(list, func(a, b Artifact) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return list
}

// Versions returns every version of a slug, newest first.
func (s Store) Versions(slug string) []Artifact {
	var list []Artifact
	for _, dir := range s.versionDirs(slug) {
		if a, ok := s.read(dir); ok {
			list = append(list, a)
		}
	}
	return list
}

// Get returns "slug@version", or the newest picture of "slug" or, if it has none, its newest text.
func (s Store) Get(ref string) (Artifact, error) {
	found, err := s.Current(ref)
	if err != nil {
		return Artifact{}, err
	}
	return found[0], nil
}

// Current returns "slug@version", or the newest picture and then the newest text
// of "slug". A caption saved under its picture's slug doesn't replace the picture.
func (s Store) Current(ref string) ([]Artifact, error) {
	slug, version, _ := strings.Cut(ref, "@")
	if found := s.current(slug, version); len(found) > 0 {
		return found, nil
	}
	if len(s.versionDirs(slug)) > 0 && version != "" {
		return nil, fmt.Errorf("artifact %q has no version %q; `rind artifact show %s` lists its versions", slug, version, slug)
	}
	return nil, fmt.Errorf("there is no artifact %q; `rind artifact list` shows those saved", slug)
}

// At returns the artifact whose file is at an absolute path.
func (s Store) At(path string) (Artifact, bool) {
	dir := filepath.Dir(path)
	if shelves := s.shelves(); !slices.Contains(shelves[:], filepath.Dir(filepath.Dir(dir))) {
		return Artifact{}, false
	}
	a, ok := s.read(dir)
	return a, ok && s.File(a) == path
}

func (s Store) current(slug, version string) []Artifact {
	var found []Artifact
	for _, dir := range s.versionDirs(slug) {
		if version != "" && filepath.Base(dir) != version {
			continue
		}
		// One look at the folder spares reading the record of each older version.
		if len(found) == 1 && disk.Exists(filepath.Join(dir, textName)) == (found[0].Kind == Text) {
			continue
		}
		a, ok := s.read(dir)
		if ok && (len(found) == 0 || found[0].Kind != a.Kind) {
			found = append(found, a)
		}
		if len(found) == 2 {
			break
		}
	}
	if len(found) == 2 && found[0].Kind == Text {
		slices.Reverse(found)
	}
	return found
}

// versionDirs returns a slug's folders, newest first.
func (s Store) versionDirs(slug string) []string {
	if !shelf.Safe(slug) {
		return nil
	}
	var dirs []string
	for _, parent := range s.shelves() {
		for _, version := range subfolders(filepath.Join(parent, slug)) {
			dirs = append(dirs, filepath.Join(parent, slug, version))
		}
	}
	sorting.Stable(dirs, func(a, b string) int {
		timeA, serialA := parseVersion(filepath.Base(a))
		timeB, serialB := parseVersion(filepath.Base(b))
		return cmp.Or(timeB.Compare(timeA), serialB-serialA)
	})
	return dirs
}

// parseVersion reads a time stamp, and the number that follows it when a
// second saw several versions.
func parseVersion(version string) (time.Time, int) {
	cut := min(len(version), len(slug.StampLayout))
	at, _ := time.Parse(slug.StampLayout, version[:cut])
	serial, _ := strconv.Atoi(strings.TrimPrefix(version[cut:], "-"))
	return at, serial
}

func subfolders(dir string) []string {
	names, _ := shelf.Names(dir) // a folder that can't be read shows nothing
	return names
}

func (s Store) read(dir string) (Artifact, bool) {
	a := Artifact{Slug: filepath.Base(filepath.Dir(dir)), Version: filepath.Base(dir)}
	a.CreatedAt, _ = parseVersion(a.Version)
	var name string
	record, err := disk.ReadJSON[Provenance](filepath.Join(dir, recordName))
	if err == nil && (len(record.Outputs) == 0 || filepath.Base(record.Outputs[0].Path) != record.Outputs[0].Path) {
		err = fmt.Errorf("%s names no output in its folder", filepath.Join(dir, recordName))
	}
	if err == nil {
		a.Provenance = &record
		a.Prompt = record.Prompt
		a.CreatedAt = record.CreatedAt
		name = record.Outputs[0].Path
	} else {
		if !errors.Is(err, fs.ErrNotExist) {
			a.Problem = err.Error()
		}
		a.Prompt, _ = disk.ReadText(filepath.Join(dir, promptName)) // it is optional
		name = findOutput(dir)
		if name == "" {
			return Artifact{}, false
		}
	}
	a.Kind = kindOf(name)
	a.Path = s.Short(filepath.Join(dir, name))
	return a, true
}

func findOutput(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.TrimSuffix(name, filepath.Ext(name)) == string(kindOf(name)) {
			return name
		}
	}
	return ""
}

// Short returns a path from the root, with slashes, if it is in the project.
func (s Store) Short(path string) string {
	short, _ := s.Rel(path)
	return short
}

func (s Store) content(path string) ([]byte, error) {
	file, err := s.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// open opens a file of the project. Records may come from someone else's
// repository, so neither their paths nor links may lead out of it.
func (s Store) open(path string) (*os.File, error) {
	home := s.Root
	if disk.Within(s.Dir, path) {
		home = s.Dir
	}
	rel, err := filepath.Rel(home, path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(home)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(rel); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", s.Short(path))
	}
	return root.Open(rel)
}
