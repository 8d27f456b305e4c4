package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/project"
)

// A Store is the workflows of a project, and behind them those of its user.
type Store struct {
	Project, User string
	// Trusted lets the project's own graphs run. A custom node can do whatever a program can.
	Trusted bool
}

// Open does no I/O.
func Open(p *project.Project) Store {
	return Store{Project: filepath.Join(p.ContentDir(), "workflows"), User: filepath.Join(p.Home, "workflows"), Trusted: p.Trusted}
}

// ErrUntrusted is for a graph that came with a folder which the user hasn't trusted.
var ErrUntrusted = errors.New("this folder is not trusted, and a workflow can run any node of your ComfyUI; read it, then run `rind trust`")

// An Entry is a workflow's file.
type Entry struct{ Name, Path string }

// List returns each name once, the project's first.
func (s Store) List() (entries []Entry) {
	for _, dir := range []string{s.Project, s.User} {
		files, _ := os.ReadDir(dir) // no folder, no workflows
		for _, file := range files {
			name := stem(file.Name())
			hidden := strings.HasPrefix(name, ".") || slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == name })
			if name != file.Name() && !hidden {
				entries = append(entries, Entry{name, filepath.Join(dir, file.Name())})
			}
		}
	}
	return entries
}

func stem(name string) string {
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".json") {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// Load reads a workflow as its file is now.
func (s Store) Load(name string) (*Workflow, error) {
	entries := s.List()
	at := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
	if at < 0 {
		at = slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.Name, stem(name)) })
	}
	if at < 0 {
		advice := "add one with `rind workflow add FILE`"
		if len(entries) > 0 {
			advice = "see `rind workflow list`, or " + advice
		}
		return nil, fmt.Errorf("there is no workflow %q; %s", name, advice)
	}
	if !s.Trusted && filepath.Dir(entries[at].Path) != s.User {
		return nil, ErrUntrusted
	}
	return Read(entries[at].Path)
}

// Read reads a workflow from any file.
func Read(path string) (*Workflow, error) {
	if picture.Portable(path) {
		return nil, fmt.Errorf("%s is a picture; if ComfyUI made it, %s", path, HowToExport)
	}
	members, err := disk.ReadJSON[map[string]json.RawMessage](path)
	if err != nil {
		return nil, err
	}
	g, err := graphOf(members)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	w, err := New(g)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return w, nil
}

// An Addition says how to add a file. The name defaults to the file's.
type Addition struct {
	File, Name   string
	User, Update bool
}

// Add copies a workflow that rind can run into the store, and changes nothing in it.
func (s Store) Add(a Addition) (Entry, *Workflow, error) {
	w, err := Read(a.File)
	if err != nil {
		return Entry{}, nil, err
	}
	text, err := disk.ReadUTF8(a.File)
	if err != nil {
		return Entry{}, nil, err
	}
	name := a.Name
	if name == "" {
		name = strings.Join(strings.Fields(stem(filepath.Base(a.File))), "-")
	}
	if name == "" || strings.ContainsAny(name, `/\:`) || strings.HasPrefix(name, ".") {
		return Entry{}, nil, fmt.Errorf("%q can't name a workflow; give a plain name with --name", name)
	}
	dir := s.Project
	if a.User {
		dir = s.User
	}
	entry := Entry{name, filepath.Join(dir, name+".json")}
	write := disk.Create
	if present, _ := disk.ReadUTF8(entry.Path); a.Update || present == text {
		write = disk.Write
	}
	err = write(entry.Path, []byte(text), 0o644)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("there is already a workflow %s; `rind workflow add` replaces it with --update, or takes another --name", name)
	}
	return entry, w, err
}
