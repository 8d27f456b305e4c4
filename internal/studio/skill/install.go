package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

const maxInstall = 64 << 20

// Add copies a skill's folder, or a built-in skill by its name, among the
// project's skills or the user's. It replaces one only if update is set.
func (s *Set) Add(source string, user, update bool) (Info, error) {
	from, err := locate(source)
	if err != nil {
		return Info{}, err
	}
	doc, err := from.read(filepath.Base(from.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return Info{}, fmt.Errorf("%s holds no %s; give a skill's folder, and install skillplus packages with skillplus", source, mainFile)
	} else if err != nil {
		return Info{}, err
	}
	if err := new(Compiled).assemble(from, doc.body, Options{}); err != nil {
		return Info{}, fmt.Errorf("%s: %w", source, err)
	}
	home, added := s.Project.Dir, Info{Name: doc.Name, Description: doc.Description, Source: FromProject}
	if user || home == "" {
		home, added.Source = s.Project.Home, FromUser
	}
	shelf := filepath.Join(home, "skills")
	added.Dir = filepath.Join(shelf, doc.Name)
	return added, disk.Lock(shelf, func() error {
		if _, err := os.Lstat(added.Dir); err == nil && !update {
			return fmt.Errorf("the skill %s is already in %s; pass --update to replace it", doc.Name, s.Project.Short(shelf))
		}
		staging := filepath.Join(shelf, ".adding")
		defer os.RemoveAll(staging)
		if err := errors.Join(os.RemoveAll(staging), from.copyTo(staging)); err != nil {
			return fmt.Errorf("copy %s: %w", source, err)
		}
		if err := os.RemoveAll(added.Dir); err != nil {
			return err
		}
		return disk.Rename(staging, added.Dir)
	})
}

func locate(source string) (Info, error) {
	if filepath.Base(source) == mainFile {
		source = filepath.Dir(source)
	}
	if isDir(source) {
		dir, err := filepath.Abs(source)
		return Info{Dir: dir}, err
	}
	if _, err := fs.Stat(builtin, "builtin/"+filepath.Base(source)+"/"+mainFile); err == nil {
		return Info{Name: filepath.Base(source)}, nil
	}
	return Info{}, fmt.Errorf("%s is neither a folder nor a built-in skill; give a folder that holds a %s", source, mainFile)
}

// copyTo leaves out hidden files, such as a clone's .git or a stray .env.
func (i Info) copyTo(dest string) error {
	files, done, err := i.open()
	if err != nil {
		return err
	}
	defer done()
	var total int64
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasPrefix(entry.Name(), ".") || entry.IsDir() {
			return nil
		}
		info, err := fs.Stat(files, name)
		if err != nil {
			return err
		}
		total += info.Size()
		if total > maxInstall || !info.Mode().IsRegular() {
			return fmt.Errorf("%s: a skill is at most %d MB of regular files", name, maxInstall>>20)
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return disk.Write(filepath.Join(dest, name), data, 0o644|info.Mode()&0o111)
	})
}

// Remove deletes a skill from rind's own folders. It leaves alone the folders
// that other agents share, where rind put nothing.
func (s *Set) Remove(name string) (Info, error) {
	skills, _ := s.Native()
	at := slices.IndexFunc(skills, func(i Info) bool { return strings.EqualFold(i.Name, name) })
	if at < 0 {
		return Info{}, fmt.Errorf("%w %q to remove; `rind skill list` shows them", ErrUnknown, name)
	}
	found := skills[at]
	if found.Source == FromBuiltin {
		return Info{}, fmt.Errorf("%s is built in and can't be removed; a skill of your own with that name hides it", name)
	}
	shelf := filepath.Dir(found.Dir)
	if !slices.Contains(s.Project.OwnDirs(), filepath.Dir(shelf)) {
		return Info{}, fmt.Errorf("%s is in %s, which rind doesn't manage; delete the folder yourself", name, s.Project.Short(shelf))
	}
	return found, disk.Lock(shelf, func() error { return os.RemoveAll(found.Dir) })
}
