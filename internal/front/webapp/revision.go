package webapp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"

	"github.com/rind/rind/internal/studio/shots"
)

type revisionView struct {
	Revision string `json:"revision"`
}

// revision changes when any of the studio's files does, whoever changed it. It reads no file, only their times and sizes.
func (s *Site) revision(*http.Request) (revisionView, error) {
	dir := s.home().Dir
	sum := sha256.New()
	fmt.Fprintln(sum, s.jobs.revision())
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // it is not there yet, or is being replaced
		}
		if path == dir {
			return nil
		}
		parent := filepath.Dir(path)
		if entry.IsDir() && parent == dir && (entry.Name() == "state" || entry.Name() == "sessions") {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		}
		// Artifacts are many, and a new version changes the time of its slug's folder.
		if entry.IsDir() && filepath.Base(parent) == "artifacts" {
			return fs.SkipDir
		}
		return nil
	}
	err := errors.Join(filepath.WalkDir(dir, visit), filepath.WalkDir(shots.DrawingDir(s.home()), visit))
	return revisionView{fmt.Sprintf("%.12x", sum.Sum(nil))}, err
}
