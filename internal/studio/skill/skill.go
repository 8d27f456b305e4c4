// Package skill finds, compiles and installs skills: instructions that turn a
// short intent into a full prompt or a finished text. Native skills are Agent
// Skills folders; skillplus packages go through the skillplus program.
package skill

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	where "github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/project"
)

//go:embed builtin
var builtin embed.FS

// Where skills come from, strongest first.
const (
	FromProject   = "project"
	FromUser      = "user"
	FromBuiltin   = "built-in"
	FromSkillplus = "skillplus"
)

// Info describes a skill.
type Info struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
	// Dir is empty for a built-in skill.
	Dir string `json:"dir,omitempty"`

	userOnly bool
}

// A Set is the skills open to one conversation, and those that it is using.
// Set the fields before first use; the methods are safe for concurrent use.
type Set struct {
	Project *project.Project
	// Profile picks model-profile overlays. If it is empty, the name that
	// ImageModel returns decides; ImageModel may be nil.
	Profile    string
	ImageModel func() string
	// Environ is the environment for skillplus; nil means rind's own.
	Environ func() []string

	mu sync.Mutex
	// loaded are this message's skills, oldest first.
	loaded  []*Compiled
	chinese bool
	// picked is the skill that the user picked for this message.
	picked string
}

type place struct{ dir, source string }

func (s *Set) places() []place {
	p := s.Project
	var places []place
	for _, dir := range slices.Concat(
		[]string{filepath.Join(p.ContentDir(), "skills")}, p.TeamPaths("skills"),
		[]string{filepath.Join(p.Root, "skills"), filepath.Join(p.Root, ".agents", "skills")},
	) {
		if !slices.Contains(places, place{dir, FromProject}) {
			places = append(places, place{dir, FromProject})
		}
	}
	for _, claude := range slices.Backward(where.Find(p.Root, p.Home, p.Trusted).Claude("skills")) {
		if !claude.Own {
			places = append(places, place{claude.Path, FromProject})
		}
	}
	places = append(places, place{filepath.Join(p.Home, "skills"), FromUser})
	if home, err := os.UserHomeDir(); err == nil {
		places = append(places, place{filepath.Join(home, ".agents", "skills"), FromUser})
		places = append(places, place{filepath.Join(home, ".claude", "skills"), FromUser})
	}
	return places
}

// Native lists the native skills, strongest first, and says which folders are
// broken or lose their hooks. Of two with one name the stronger hides the other. It starts no program.
func (s *Set) Native() (skills []Info, problems []error) {
	found := s.inFolders()
	entries, _ := builtin.ReadDir("builtin")
	for _, entry := range entries {
		found.add(Info{Name: entry.Name(), Source: FromBuiltin}, entry.Name())
	}
	return found.skills, found.problems
}

// Own is [Set.Native] without the built-in skills, which take time to parse.
func (s *Set) Own() []Info { return s.inFolders().skills }

func (s *Set) inFolders() *findings {
	found := new(findings)
	repository := where.Find(s.Project.Root, s.Project.Home, s.Project.Trusted)
	for _, place := range s.places() {
		entries, _ := os.ReadDir(place.dir) // most places don't exist
		for _, entry := range entries {
			dir := filepath.Join(place.dir, entry.Name())
			if !isDir(dir) || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			if place.source == FromProject && leadsOut(repository, dir) {
				found.problems = append(found.problems, fmt.Errorf("%s: %w", filepath.Join(dir, mainFile), where.ErrOutside))
				continue
			}
			found.add(Info{Source: place.source, Dir: dir}, entry.Name())
		}
	}
	return found
}

type findings struct {
	skills   []Info
	problems []error
}

func (f *findings) add(info Info, folder string) {
	doc, err := info.read(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.problems = append(f.problems, err)
	}
	if err != nil || slices.ContainsFunc(f.skills, func(stronger Info) bool { return stronger.Name == doc.Name }) {
		return
	}
	info.Name = doc.Name
	info.Description = doc.Description
	info.userOnly = bool(doc.UserOnly)
	f.skills = append(f.skills, info)
	if len(doc.Hooks) > 0 {
		f.problems = append(f.problems, fmt.Errorf("the skill %s is used without its hooks; %s", doc.Name, moveHooks))
	}
}

// List is [Set.Native], and then the packages that skillplus knows.
func (s *Set) List(ctx context.Context) ([]Info, []error) {
	skills, problems := s.Native()
	packages, err := s.packages(ctx)
	if err != nil {
		problems = append(problems, err)
	}
	return append(skills, packages...), problems
}

// open returns a skill's files. Unless it is the user's own, links can't lead out
// of its folder, since what they hold goes to a model.
func (i Info) open() (files fs.FS, done func(), err error) {
	if i.Dir == "" {
		files, err = fs.Sub(builtin, "builtin/"+i.Name)
		return files, func() {}, err
	}
	if i.Source == FromUser {
		return ownFiles(i.Dir), func() {}, nil
	}
	root, err := os.OpenRoot(i.Dir)
	if err != nil {
		return nil, nil, err
	}
	return root.FS(), func() { _ = root.Close() }, nil
}

func (i Info) read(folder string) (document, error) {
	files, done, err := i.open()
	if err != nil {
		return document{}, err
	}
	defer done()
	text, err := readText(files, mainFile)
	var doc document
	if err == nil {
		doc, err = parse(text, folder)
	}
	if err != nil {
		return document{}, fmt.Errorf("%s: %w", filepath.Join(i.Dir, mainFile), err)
	}
	return doc, nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
