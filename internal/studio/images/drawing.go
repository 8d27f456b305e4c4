package images

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	// artifact is set on a drawing that was kept as one, and not beside a sidecar.
	artifact artifact.Artifact
}

func poolIn(folder string) artifact.Pool { return artifact.Pool(filepath.Join(folder, "inputs")) }

// create writes the sidecar first: it claims the name, and no image is ever without one.
func (d *drawing) create(folder, label string) error {
	_, ext, _ := picture.Sniff(d.data) // it has a preview, so it is an image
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

// keepAsArtifact saves a drawing for good, with the images that were sent for it.
func (s *Studio) keepAsArtifact(d *drawing, slug string, request llm.ImageRequest) (err error) {
	draft := artifact.Draft{Kind: artifact.Image, Data: d.data, Record: d.Provenance, Inputs: request.References}
	d.artifact, err = s.artifacts.Save(slug, draft)
	d.path = s.artifacts.File(d.artifact)
	return err
}

// updateRecord stores the review and the cost of a drawing that has been kept.
func (d *drawing) updateRecord() error {
	if d.artifact.Path == "" {
		return d.writeSidecar(disk.Write)
	}
	d.artifact.Provenance.Review, d.artifact.Provenance.Cost = d.Review, d.Cost
	return artifact.Amend(d.path, func(record *artifact.Provenance) { record.Review, record.Cost = d.Review, d.Cost })
}
