package library

import (
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
)

// A note is what is known of one picture. It is a hidden file beside the
// picture, so that adding a picture changes no file that others also change.
type note struct {
	Sheet bool `json:"sheet"`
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
