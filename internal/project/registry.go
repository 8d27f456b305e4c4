package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
)

// An Entry is a project that the user has worked in.
type Entry struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Workdir    string    `json:"workdir"`
	CreatedAt  time.Time `json:"created_at"`
	LastUsedAt time.Time `json:"last_used_at"`
}

type registryFile struct {
	Entries []Entry `json:"entries"`
}

func registryPath(home string) string { return filepath.Join(home, "projects.json") }

// Known returns the user's projects, and the id of the current one.
func (p *Project) Known() (entries []Entry, current string, err error) {
	var registry registryFile
	err = read(registryPath(p.Home), &registry)
	return registry.Entries, p.config.CurrentProject, err
}

// Use makes a known project the one that commands work on outside any project.
func (p *Project) Use(id string) error {
	entry, err := findEntry(p.Home, id)
	if err != nil {
		return err
	}
	if err := register(p.Home, entry); err != nil {
		return err
	}
	return updateConfig(p.Home, func(f *configFile) error { f.CurrentProject = id; return nil })
}

func findEntry(home, id string) (Entry, error) {
	var registry registryFile
	if err := read(registryPath(home), &registry); err != nil {
		return Entry{}, err
	}
	i := slices.IndexFunc(registry.Entries, func(e Entry) bool { return e.ID == id })
	if i < 0 {
		return Entry{}, fmt.Errorf("no project %q; see `rind project list`", id)
	}
	return registry.Entries[i], nil
}

func register(home string, entry Entry) error {
	return disk.UpdateJSON(registryPath(home), 0o600, func(r *registryFile) error {
		entry.LastUsedAt = time.Now().UTC()
		r.Entries = append(slices.DeleteFunc(r.Entries, func(e Entry) bool { return e.ID == entry.ID }), entry)
		sorting.Stable(r.Entries, func(a, b Entry) int { return cmp.Compare(a.ID, b.ID) })
		return nil
	})
}
