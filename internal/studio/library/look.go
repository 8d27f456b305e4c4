package library

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/shelf"
)

// Each look has a folder of its own, so that looks added on two branches merge.
const (
	looksFolder = "looks"
	lookFile    = "look.json"
)

// A Look is a named way that a character is dressed, in place of the usual outfit.
type Look struct {
	Name, Outfit string
	// Images are absolute paths, the one to use first.
	Images []string
}

// storedLook is the content of a look's file.
type storedLook struct {
	Outfit  string `json:"outfit,omitempty"`
	Default string `json:"default_reference,omitempty"`
}

// Outfit is what a character wears when no look is named.
func (it Item) Outfit() string { return it.Extra[keyOutfit] }

// Looks returns a character's looks, by name.
func (it Item) Looks() []Look {
	looks, _ := it.readLooks() // a store returns no item that has a broken look
	return looks
}

// Look returns the look with a name, in any letter case. If there is none the
// error is [fs.ErrNotExist], and lists the looks there are.
func (it Item) Look(name string) (Look, error) {
	looks, err := it.readLooks()
	if err != nil {
		return Look{}, err
	}
	var known []string
	for _, look := range looks {
		if words.Fold(words.Kebab(look.Name)) == words.Fold(words.Kebab(name)) {
			return look, nil
		}
		known = append(known, look.Name)
	}
	return Look{}, &shelf.Missing{What: "look of " + it.Slug + " called", Name: name, Known: known}
}

func (it Item) lookDir(name string) string { return filepath.Join(it.Dir, looksFolder, name) }

// readLooks follows no links, for the reason that [Item.Files] gives.
func (it Item) readLooks() ([]Look, error) {
	if it.Kind != Character || !isFolder(it.lookDir("")) {
		return nil, nil
	}
	entries, err := os.ReadDir(it.lookDir(""))
	if err != nil {
		return nil, err
	}
	var looks []Look
	for _, entry := range entries {
		dir := it.lookDir(entry.Name())
		if !entry.IsDir() || !shelf.Safe(entry.Name()) || !shelf.Occupied(dir) {
			continue
		}
		stored, err := readMerged[storedLook](filepath.Join(dir, lookFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		looks = append(looks, Look{Name: entry.Name(), Outfit: stored.Outfit, Images: onlyPictures(filesIn(dir, lookFile, stored.Default))})
	}
	return looks, nil
}

// isFolder is false for a link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
