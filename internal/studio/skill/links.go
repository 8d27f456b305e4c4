package skill

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	where "github.com/rind/rind/internal/base/places"
)

// ownFiles is the folder of a user's own skill, whose files may be links into their dotfiles.
type ownFiles string

// Open follows a link out of the folder only to Markdown, or to a file of the
// same name. The skill may be a stranger's, and what it holds goes to a model.
func (dir ownFiles) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	folder, err := filepath.EvalSymlinks(string(dir))
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	isAlike := strings.EqualFold(filepath.Ext(target), ".md") || filepath.Base(target) == filepath.Base(name)
	if !isAlike && !disk.Within(folder, target) {
		return nil, errors.New(name + " is a link to another kind of file; link it to Markdown, or copy the file")
	}
	return disk.Open(target)
}

// leadsOut reports whether a skill's folder in the repository is a link to where the project may not read.
func leadsOut(repository where.Places, dir string) bool {
	target, err := filepath.EvalSymlinks(dir)
	isSkill := err == nil && disk.Exists(filepath.Join(target, mainFile))
	return isSkill && disk.Within(repository.Folders[0], dir) && !repository.Admits(target)
}

// Readable returns the folders that tools may read unasked, so that the skills
// can use their own files: the user's skills', and a trusted project's.
func (s *Set) Readable(skills []Info) []string {
	var dirs []string
	for _, info := range skills {
		if info.Dir == "" || info.Source != FromUser && !s.Project.Trusted {
			continue
		}
		dirs = append(dirs, info.Dir)
		// Some dotfile managers link each file, not the folder.
		main := filepath.Join(info.Dir, mainFile)
		if _, err := os.Readlink(main); err != nil {
			continue
		}
		if target, err := filepath.EvalSymlinks(main); err == nil && filepath.Base(filepath.Dir(target)) == filepath.Base(info.Dir) {
			dirs = append(dirs, filepath.Dir(target))
		}
	}
	return dirs
}
