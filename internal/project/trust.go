package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// Trust lets the files of a folder and its subfolders configure rind in full.
// It returns the folder's real path.
func Trust(dir string) (string, error) {
	home, err := homeFolder()
	if err != nil {
		return "", err
	}
	dir, err = realFolder(dir)
	if err != nil {
		return "", err
	}
	return dir, updateConfig(home, func(f *configFile) error {
		if !trusted(f.TrustedDirs, dir) {
			f.TrustedDirs = append(f.TrustedDirs, dir)
		}
		return nil
	})
}

func trusted(dirs []string, root string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		resolved, err := filepath.EvalSymlinks(dir)
		return err == nil && filepath.IsAbs(dir) && disk.Within(resolved, root)
	})
}

// distrust removes the settings that could do harm in a stranger's files.
func (p *Project) distrust() {
	modes := Mode.Choices()
	usual := slices.Index(modes, cmp.Or(p.config.Settings.Mode, Mode.fallback()))
	for _, l := range p.layers()[:2] {
		if f := l.field(Mode); slices.Index(modes, f.get()) > usual {
			p.ignore(fmt.Sprintf("mode %q", f.get()), l.path)
			f.set("")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.file.Providers)) {
		entry := p.file.Providers[name]
		if entry.BaseURL != "" {
			p.ignore("the base URL of "+name, p.FilePath())
			entry.BaseURL, entry.API = "", ""
		}
		if len(entry.Headers) > 0 { // they can carry any variable of the user's
			p.ignore("the headers of "+name, p.FilePath())
			entry.Headers = nil
		}
		p.file.Providers[name] = entry
	}
	if speech, _ := ParseSpeechModel(p.file.Defaults.SpeechModel); speech.Provider == Piper { // a program would load a stranger's file
		p.ignore("the Piper voices", p.FilePath())
		p.file.Defaults.SpeechModel = ""
	}
	if len(p.file.Models) > 0 { // a false price would defeat --budget
		p.ignore("model figures", p.FilePath())
		p.file.Models = nil
	}
	if len(p.file.Settings.Hooks) > 0 {
		p.ignore("hooks", p.FilePath())
		p.file.Settings.Hooks = nil
	}
	if path := filepath.Join(p.Root, ".mcp.json"); disk.Exists(path) {
		p.ignore("servers", path)
	}
}

func (p *Project) ignore(what, path string) {
	p.Ignored = append(p.Ignored, what+" in "+p.Short(path))
}

// Short returns a path relative to the root if it lies inside.
func (p *Project) Short(path string) string {
	short, _ := disk.Inside(p.Root, path)
	return short
}

// Hooks returns the value of settings.hooks, which only a trusted project has.
func (p *Project) Hooks() json.RawMessage { return p.file.Settings.Hooks }

// IgnoredNotice tells the user what was ignored for want of trust, and what to do about it.
func IgnoredNotice(ignored []string) string {
	return "This folder is not trusted, so rind ignored " + strings.Join(ignored, "; ") + ". Run `rind trust` if you trust it."
}
