package library

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/artifact"
)

// A note is what is known of one picture. It is a hidden file beside the
// picture, so that adding a picture changes no file that others also change.
type note struct {
	Sheet bool `json:"sheet"`
	// Provenance is a copy of a drawing's record, which would otherwise go with its session.
	Provenance *artifact.Provenance `json:"provenance,omitempty"`
}

func notePath(picture string) string {
	return filepath.Join(filepath.Dir(picture), "."+filepath.Base(picture)+".json")
}

// IsSheet reports whether one of the item's pictures, or of its looks', shows
// the character in several views, so that it must not be called a portrait.
func (it Item) IsSheet(path string) bool {
	known, _ := disk.ReadJSON[note](notePath(path)) // most pictures have no note
	return it.Kind == Character && known.Sheet
}

// origin returns what is known of the picture at path, and gathers the inputs of a drawing.
func (add *additions) origin(path string, data []byte) note {
	made, pool := add.artifacts.RecordOf(path)
	// A file that has changed since it was drawn is no longer what the record describes.
	if len(made.Outputs) == 0 || made.Outputs[0].SHA256 != artifact.Hash(data) {
		known, _ := disk.ReadJSON[note](notePath(path)) // one that is copied within the library has a note
		return known
	}
	inputs, _ := pool.Load(made.Inputs) // the record is worth keeping without them
	add.inputs = append(add.inputs, inputs...)
	return note{Sheet: askedForSheet(made), Provenance: &made}
}

func askedForSheet(made artifact.Provenance) bool {
	// The whole prompt may call a reference a sheet, so it is the last resort.
	asked := words.Split(cmp.Or(made.Asked, made.Prompt))
	names := []string{
		"character sheet", "model sheet", "reference sheet", "design sheet", "expression sheet", "turnaround", "设定图", "三视图",
	}
	return made.Skill == "character-sheet" || slices.ContainsFunc(names, func(name string) bool { return asked.Has(words.Split(name)) })
}

// stageNote notes what was found out about a picture. An earlier note wins over that, and sheet over both.
func (add *additions) stageNote(a *album, name string, found note, sheet *bool) error {
	file := notePath(filepath.Join(a.folder, name))
	old, err := disk.ReadJSON[note](filepath.Join(a.itemDir, file))
	if err == nil {
		found = note{Sheet: old.Sheet, Provenance: cmp.Or(old.Provenance, found.Provenance)}
	}
	if sheet != nil {
		found.Sheet = *sheet
	}
	if found == old {
		return nil
	}
	add.files[file], err = humanjson.Indent(found)
	return err
}
