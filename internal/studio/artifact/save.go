package artifact

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/llm"
)

// A Draft is something to save.
type Draft struct {
	Kind Kind
	Data []byte
	// Record needs no outputs: Save fills them in.
	Record Provenance
	// Inputs are the images that Record lists, as they were sent.
	Inputs []llm.Image
}

// Save adds a version to a slug, whole or not at all, and overwrites nothing.
// A drawing that the slug already holds is not added again.
func (s Store) Save(name string, d Draft) (Artifact, error) {
	if err := slug.Check("artifact slug", name); err != nil {
		return Artifact{}, err
	}
	file := textName
	if d.Kind == Image {
		_, ext, ok := picture.Sniff(d.Data)
		if !ok {
			return Artifact{}, errors.New("the file is not an image")
		}
		file = "image" + ext
	}
	var saved Artifact
	err := s.Lock("artifacts", func() error {
		if err := s.Pool().Keep(d.Inputs); err != nil {
			return err
		}
		for _, a := range s.Versions(name) {
			if s.holds(a, d) {
				saved = a
				return nil
			}
		}
		dir, err := s.write(name, file, d)
		saved, _ = s.read(dir)
		return err
	})
	return saved, err
}

func (s Store) holds(a Artifact, d Draft) bool {
	old := a.Provenance
	sum := Hash(d.Data)
	if old == nil || old.Outputs[0].SHA256 != sum || !old.CreatedAt.Equal(d.Record.CreatedAt) {
		return false
	}
	data, err := s.content(s.File(a))
	return err == nil && matches(a.Path, data, sum)
}

// write adds a version, for a caller that holds the lock.
func (s Store) write(name, file string, d Draft) (string, error) {
	files := map[string][]byte{file: d.Data}
	d.Record.Outputs = []Output{{file, Hash(d.Data)}}
	if prompt := []byte(d.Record.Prompt); len(prompt) > 0 {
		files[promptName] = prompt
		d.Record.Outputs = append(d.Record.Outputs, Output{promptName, Hash(prompt)})
	}
	var err error
	files[recordName], err = humanjson.Indent(d.Record)
	if err != nil {
		return "", err
	}
	parent := filepath.Join(s.shelves()[0], name)
	dir := filepath.Join(parent, slug.Free(slug.Stamp(time.Now()), func(version string) bool {
		return disk.Exists(filepath.Join(parent, version))
	}))
	return dir, shelf.Put(dir, files)
}
