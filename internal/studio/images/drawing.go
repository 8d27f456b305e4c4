package images

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm"
)

const sidecarSuffix = ".json"

// A sidecar is the file beside a drawing that says how it was made.
type sidecar struct {
	artifact.Provenance
	// Request identifies what was first asked for.
	Request string `json:"request"`
	// Replaces names the drawing whose review led to this one.
	Replaces string `json:"replaces,omitempty"`
}

// A drawing is an image that was paid for.
type drawing struct {
	sidecar
	path    string
	data    []byte
	preview llm.Image
}

func poolIn(folder string) artifact.Pool { return artifact.Pool(filepath.Join(folder, "inputs")) }

// create writes the sidecar first: it claims the name, and no image is ever without one.
func (d *drawing) create(folder, label string) error {
	_, ext, ok := picture.Sniff(d.data)
	if !ok {
		return fmt.Errorf("%s sent something that is not an image; try again, or another model", d.ModelName())
	}
	stem := fmt.Sprintf("%.40s-%s", cmp.Or(words.Kebab(label), "image"), d.CreatedAt.Format("150405"))
	for n := 1; ; n++ {
		name := stem + ext
		if n > 1 {
			name = fmt.Sprintf("%s-%d%s", stem, n, ext)
		}
		d.path = filepath.Join(folder, name)
		d.Outputs = []artifact.Output{{Path: name, SHA256: artifact.Hash(d.data)}}
		if disk.Exists(d.path) {
			continue
		}
		if err := d.writeSidecar(disk.Create); !errors.Is(err, fs.ErrExist) {
			if err != nil {
				return err
			}
			return disk.Write(d.path, d.data, 0o644)
		}
	}
}

func (d *drawing) writeSidecar(write func(string, []byte, fs.FileMode) error) error {
	text, err := humanjson.Indent(d.sidecar)
	if err != nil {
		return err
	}
	return write(d.path+sidecarSuffix, text, 0o644)
}

func (d *drawing) remove() error {
	return errors.Join(os.Remove(d.path), os.Remove(d.path+sidecarSuffix))
}

// recordOf returns how a drawing or a saved image was made, and where its
// inputs are. For any other file the record has no outputs.
func (s *studio) recordOf(path string) (artifact.Provenance, artifact.Pool) {
	if a, ok := s.artifacts.At(path); ok && a.Provenance != nil {
		return *a.Provenance, s.artifacts.Pool()
	}
	made, _ := disk.ReadJSON[sidecar](path + sidecarSuffix)
	return made.Provenance, poolIn(filepath.Dir(path))
}
