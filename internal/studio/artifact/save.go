package artifact

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/llm"
)

// A Draft is something to save.
type Draft struct {
	Kind Kind
	Data []byte
	// File, in place of Data, is a file in the project's own folder to move in.
	File string
	// Ext is the extension of a sound or a video, with its dot.
	Ext string
	// Beside are more outputs, by name.
	Beside map[string][]byte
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
	file, err := d.fileName()
	if err != nil {
		return Artifact{}, err
	}
	sum := Hash(d.Data)
	if d.File != "" {
		sum, err = HashFile(d.File)
	}
	if err != nil {
		return Artifact{}, err
	}
	d.Record.Outputs = []Output{{file, sum}}
	var saved Artifact
	err = s.Lock("artifacts", func() error {
		if err := s.Pool().Keep(d.Inputs); err != nil {
			return err
		}
		for _, a := range s.Versions(name) {
			if s.holds(a, d) {
				saved = a
				return nil
			}
		}
		dir, err := s.write(name, d)
		saved, _ = s.read(dir)
		return err
	})
	return saved, err
}

func (s Store) holds(a Artifact, d Draft) bool {
	old := a.Provenance
	same := old != nil && old.Outputs[0].SHA256 == d.Record.Outputs[0].SHA256 && old.CreatedAt.Equal(d.Record.CreatedAt)
	return same && s.Holds(a, s.File(a))
}

// write adds a version, for a caller that holds the lock.
func (s Store) write(name string, d Draft) (string, error) {
	files := map[string][]byte{}
	maps.Copy(files, d.Beside)
	if d.Record.Prompt != "" {
		files[promptName] = []byte(d.Record.Prompt)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		d.Record.Outputs = append(d.Record.Outputs, Output{name, Hash(files[name])})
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
	own := d.Record.Outputs[0].Path
	if d.File != "" {
		return dir, shelf.PutMoving(dir, files, map[string]string{own: d.File})
	}
	files[own] = d.Data
	return dir, shelf.Put(dir, files)
}
