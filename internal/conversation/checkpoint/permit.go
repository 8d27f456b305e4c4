package checkpoint

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	errElsewhere = errors.New("its path no longer leads to the same place")
	errForeign   = errors.New("its record was made in another copy of the project, and may not change this path")
	errForbidden = errors.New("it belongs to git")
)

// permits checks a recorded path by its name. A record with another store's stamp
// may have come with a clone, and reaches only the project's ordinary files and the studio's content.
func (s *Store) permits(c change) error {
	local := c.Stamp == s.stamp
	outside := filepath.IsAbs(c.Path)
	names := strings.Split(strings.ToLower(filepath.ToSlash(c.Path)), "/")
	switch {
	case outside && !local:
		return errForeign
	case !outside && (!filepath.IsLocal(c.Path) || filepath.ToSlash(filepath.Clean(c.Path)) != c.Path || c.Path == "."):
		return errForeign
	case slices.Contains(names, ".git"):
		return errForbidden
	case local:
		return nil
	case len(names) > 1 && isOwnFolderName(names[0]) && isStudioContent(names[1]):
		return s.permitsOrdinary(path.Join(append([]string{"studio"}, names[2:]...)...))
	}
	return s.permitsOrdinary(c.Path)
}

// permitsOrdinary allows what a file tool could write.
func (s *Store) permitsOrdinary(name string) error {
	if _, err := s.policy.ResolveWrite(s.abs(name)); err != nil {
		return errForeign
	}
	return nil
}

// voicesFile is the studio's one file among the settings. It must stay in step with the characters and spaces.
const voicesFile = "voices.json"

func isStudioContent(name string) bool {
	return slices.Contains([]string{"spaces", "characters", "references", "materials", "artifacts", voicesFile}, name)
}

// obstacle returns the outermost parent of a path that is a file or a link, or "".
func (s *Store) obstacle(name string) (found string) {
	parent := path.Dir
	if filepath.IsAbs(name) {
		parent = filepath.Dir
	}
	for dir := parent(name); dir != parent(dir); dir = parent(dir) {
		if info, err := lstat(s.abs(dir)); err == nil && !info.mode.IsDir() {
			found = dir
		}
	}
	return found
}
