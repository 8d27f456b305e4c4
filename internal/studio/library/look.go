package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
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

// lookToChange returns the look with a name, or the empty one that a change would make.
func (it Item) lookToChange(name string) (look Look, exists bool, err error) {
	look, err = it.Look(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return look, err == nil, err
	}
	folder := words.Kebab(name)
	if it.Kind != Character {
		return Look{}, false, fmt.Errorf("a %s has no looks; only a character does", it.Kind)
	}
	if folder == "" || len(folder) > slug.MaxLength {
		return Look{}, false, fmt.Errorf("%.80q can't name a look; use a word or two, such as raincoat", name)
	}
	for _, dir := range []string{it.lookDir(""), it.lookDir(folder)} {
		if disk.Exists(dir) && !isFolder(dir) {
			return Look{}, false, fmt.Errorf("%s is a link or a file, where a folder of looks belongs; remove it", dir)
		}
	}
	return Look{Name: folder}, false, nil
}

// stageLook adds the outfit and pictures of a change to its look.
func (add *additions) stageLook(it Item, c Change) error {
	look, exists, err := it.lookToChange(c.Look)
	if err != nil {
		return err
	}
	if c.Outfit != nil {
		look.Outfit = oneLine(*c.Outfit)
	}
	if !exists && look.Outfit == "" && !c.addsPictures() {
		return fmt.Errorf("the new look %s of %s needs an outfit or a portrait", look.Name, it.Slug)
	}
	folder := filepath.Join(looksFolder, look.Name)
	chosen, err := add.stagePictures(newAlbum(it, folder, look.Images), c)
	if err != nil {
		return err
	}
	file := filepath.Join(folder, lookFile)
	old, _ := disk.ReadJSON[storedLook](filepath.Join(it.Dir, file)) // it was read with the look, or isn't there
	changed := storedLook{Outfit: look.Outfit, Default: cmp.Or(chosen, old.Default)}
	if changed != old {
		add.files[file], err = humanjson.Indent(changed)
	}
	return err
}

// isFolder is false for a link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
