// Package project finds the folders that rind works in, and reads and writes
// their settings, credentials and trust.
package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

const (
	ownFolder       = ".rind"
	openMelonFolder = ".openmelon"
	openMindFile    = ".openmind.json"
	// formatVersion is the newest layout of project.json and config.json that this rind reads.
	formatVersion = 1
)

// ErrNoProject is the error for work that needs a project, outside one.
var ErrNoProject = errors.New("not in a project; run `rind init` here, or pick one with `rind project use ID`")

// A Project is a working folder and its configuration as it was when loaded.
// It is never changed: load it again after a write.
type Project struct {
	// Root is the working folder, with links resolved.
	Root string
	// Dir is the project's own folder, or empty outside a project.
	Dir string
	// Home is the user's folder.
	Home    string
	Trusted bool
	Info    Info
	// Ignored lists what the folder's files asked for and may not do until it is trusted.
	Ignored []string

	flags    Values
	file     projectFile
	config   configFile
	openMind openMindSettings
	ownKeys  credentialsFile
	userKeys credentialsFile
	listed   listedFile
}

// Info is what a project says about itself.
type Info struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Persona     string   `json:"persona,omitempty"`
	Constraints []string `json:"constraints,omitempty"`
}

// Load reads the configuration that holds in dir. Flags beat every file.
func Load(dir string, flags Values) (*Project, error) {
	home, err := homeFolder()
	if err != nil {
		return nil, err
	}
	dir, err = realFolder(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Home: home, flags: flags}
	p.Root, p.Dir = locate(dir)
	errs := []error{
		read(p.ConfigPath(), &p.config),
		read(filepath.Join(home, "credentials.json"), &p.userKeys),
		read(p.listedPath(), &p.listed),
		read(filepath.Join(p.Root, openMindFile), &p.openMind),
	}
	if p.Dir != "" {
		errs = append(errs, read(p.FilePath(), &p.file), read(filepath.Join(p.Dir, "credentials.json"), &p.ownKeys))
	}
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	p.Info = p.file.Info
	p.Trusted = trusted(p.config.TrustedDirs, p.Root)
	if err := p.check(); err != nil {
		return nil, err
	}
	if !p.Trusted {
		p.distrust()
	}
	return p, nil
}

// LoadOrCurrent is [Load] for commands on a project's content: outside a
// project it loads the current one, and without that fails with [ErrNoProject].
func LoadOrCurrent(dir string, flags Values) (*Project, error) {
	p, err := Load(dir, flags)
	if err != nil || p.Dir != "" {
		return p, err
	}
	if p.config.CurrentProject == "" {
		return nil, ErrNoProject
	}
	entry, err := findEntry(p.Home, p.config.CurrentProject)
	if err != nil {
		return nil, err
	}
	if _, own := locate(entry.Workdir); own == "" {
		return nil, fmt.Errorf("the current project %q is no longer at %s; run `rind init` in its new folder", entry.ID, entry.Workdir)
	}
	return Load(entry.Workdir, flags)
}

// Reload reads the files again, with the same flags but for those named.
func (p *Project) Reload(without ...Key) (*Project, error) {
	flags := maps.Clone(p.flags)
	for _, key := range without {
		delete(flags, key)
	}
	return Load(p.Root, flags)
}

// With is [Project.Reload] with more flags, which replace those it had.
func (p *Project) With(values Values) (*Project, error) {
	flags := Values{}
	maps.Copy(flags, p.flags)
	maps.Copy(flags, values)
	return Load(p.Root, flags)
}

// FilePath returns the path of project.json, or "" outside a project.
func (p *Project) FilePath() string {
	if p.Dir == "" {
		return ""
	}
	return filepath.Join(p.Dir, "project.json")
}

// ConfigPath returns the path of the user's config.json.
func (p *Project) ConfigPath() string { return filepath.Join(p.Home, "config.json") }

// DataDir holds sessions: the project's folder, else the user's.
func (p *Project) DataDir() string {
	if p.Dir == "" {
		return p.Home
	}
	return p.Dir
}

// ContentDir holds the studio's content: the project's folder, or where it would be.
func (p *Project) ContentDir() string {
	if p.Dir == "" {
		return filepath.Join(p.Root, ownFolder)
	}
	return p.Dir
}

// StateDir holds private working data about this root. It may not exist yet.
func (p *Project) StateDir() string {
	if p.Dir != "" {
		return filepath.Join(p.Dir, "state")
	}
	return filepath.Join(p.Home, "state", p.rootID())
}

// GrantsPath names the file of what the user always allows here. It is in the
// user's folder, so that it can neither be committed nor arrive with a clone.
func (p *Project) GrantsPath() string { return filepath.Join(p.Home, "allowed", p.rootID()+".json") }

func (p *Project) rootID() string {
	sum := sha256.Sum256([]byte(p.Root))
	return hex.EncodeToString(sum[:8])
}

// InputHistoryPath is the file of what was typed in this project. It is in the
// user's own folder, where a repository can neither supply nor commit it.
func (p *Project) InputHistoryPath() string {
	sum := sha256.Sum256([]byte(p.Root))
	return filepath.Join(p.Home, "state", "input", hex.EncodeToString(sum[:8])+".json")
}

// OwnDirs lists the folders that only rind's own tools may change.
func (p *Project) OwnDirs() []string {
	return []string{filepath.Join(p.Root, ownFolder), filepath.Join(p.Root, openMelonFolder), p.Home}
}

// TeamPaths lists where a file or folder that a team commits, such as
// policy.json, may be: in .rind, and in the project's folder if that is another.
func (p *Project) TeamPaths(name string) []string {
	paths := []string{filepath.Join(p.Root, ownFolder, name)}
	if p.Dir != "" && filepath.Base(p.Dir) != ownFolder {
		paths = append(paths, filepath.Join(p.Dir, name))
	}
	return paths
}

// read leaves *into alone when the file is missing.
func read[T any](path string, into *T) error {
	value, err := disk.ReadJSON[T](path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	*into = value
	return err
}
