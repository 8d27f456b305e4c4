package space

import (
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

// SetFormat applies a change to a space's format, and returns the format as it then is.
// It leaves updated_at alone, which two branches would otherwise conflict over.
func (s Store) SetFormat(id string, change func(*Format) error) (Format, error) {
	var format Format
	err := s.change(id, func(Space) error {
		return disk.EditJSON(filepath.Join(s.Folder(id), "space.json"), 0o644, func(stored *Space) error {
			if err := change(&stored.Format); err != nil {
				return err
			}
			format = stored.Format
			return format.check()
		})
	})
	return format, err
}

func (f Format) check() error {
	return checkSize(append([]string{f.Size, f.Layout, f.Font, f.Language, f.Narrator}, f.Cast...)...)
}
