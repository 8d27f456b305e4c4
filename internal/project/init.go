package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/slug"
)

// Init makes dir a project, or registers the one that is there, changing only
// the name and description given. It neither trusts the folder nor makes the
// project current. An empty id comes from the folder's name.
func Init(dir string, info Info) (*Project, error) {
	home, err := homeFolder()
	if err != nil {
		return nil, err
	}
	if err := slug.Check("the project id", info.ID); info.ID != "" && err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	dir, err = realFolder(dir)
	if err != nil {
		return nil, err
	}
	own := cmp.Or(folderIn(dir), filepath.Join(dir, ownFolder))
	var entry Entry
	err = disk.UpdateJSON(filepath.Join(own, "project.json"), 0o600, func(f *projectFile) error {
		if f.ID == "" {
			f.ID = cmp.Or(info.ID, freeID(home, dir))
			f.CreatedAt = time.Now().UTC()
			f.Version = formatVersion
			f.Name = cmp.Or(f.Name, info.ID, filepath.Base(dir))
		} else if info.ID != "" && info.ID != f.ID {
			return fmt.Errorf("%s is already the project %q; run `rind init` with no id to register it", dir, f.ID)
		}
		f.Name = cmp.Or(info.Name, f.Name)
		f.Description = cmp.Or(info.Description, f.Description)
		entry = Entry{ID: f.ID, Name: f.Name, Workdir: dir, CreatedAt: f.CreatedAt}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"characters", "references", "materials", "artifacts", "sessions", "spaces"} {
		if err := os.MkdirAll(filepath.Join(own, name), 0o755); err != nil {
			return nil, err
		}
	}
	if err := register(home, entry); err != nil {
		return nil, err
	}
	p, err := Load(dir, nil)
	if err != nil {
		return nil, err
	}
	if err := p.KeepPrivate(); err != nil {
		return nil, err
	}
	return p, p.adoptEarlierWork()
}

// KeepPrivate adds to the project's .gitignore what must not be committed and
// isn't listed yet. OpenMelon's file lacks rind's working data.
func (p *Project) KeepPrivate() error {
	if p.Dir == "" {
		return nil
	}
	path := filepath.Join(p.Dir, ".gitignore")
	text, err := disk.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		text = "# Keys, transcripts and working data stay on this machine.\n"
	} else if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	had := len(lines)
	for _, pattern := range []string{"credentials.json", "sessions/", "state/", disk.LockName, disk.TempPattern} {
		if !slices.Contains(lines, pattern) {
			lines = append(lines, pattern)
		}
	}
	if len(lines) == had {
		return nil
	}
	return disk.Write(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// freeID makes an id from a folder's name that no other folder's project has.
func freeID(home, dir string) string {
	return slug.Free(slug.Of("project", filepath.Base(dir)), func(id string) bool {
		entry, err := findEntry(home, id)
		return err == nil && entry.Workdir != dir && folderIn(entry.Workdir) != ""
	})
}
