package artifact

import (
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

// RecordOf returns how a saved image, or a drawing still in its session, was
// made, and where its inputs are. For any other file the record has no outputs.
func (s Store) RecordOf(path string) (Provenance, Pool) {
	saved, ok := s.At(path)
	if ok && saved.Provenance != nil {
		return *saved.Provenance, s.Pool()
	}
	made, _ := disk.ReadJSON[Provenance](path + ".json") // most files were not drawn
	return made, Pool(filepath.Join(filepath.Dir(path), "inputs"))
}
