package library

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/llm"
)

// hashDigits is how much of a picture's hash is in its name.
const hashDigits = 6

// additions gathers what a change adds to an item's folder, so that all is checked before any is written.
type additions struct {
	artifacts artifact.Store
	// files are by their paths in the item's folder.
	files map[string][]byte
	// inputs are the pictures that the added drawings were made from.
	inputs []llm.Image
}

// An album is a folder of pictures: an item's own, or a look's.
type album struct {
	itemDir, folder, stem string
	// names are in order, the default first.
	names []string
	// fresh is set for the folder of an item that is being made, which no other branch has.
	fresh bool
}

func newAlbum(it Item, folder string, images []string) *album {
	a := &album{itemDir: it.Dir, folder: folder, stem: "image"}
	if it.Kind == Character {
		a.stem = "portrait"
	}
	for _, path := range images {
		a.names = append(a.names, filepath.Base(path))
	}
	return a
}

// stage adds the pictures and the look of a change.
func (add *additions) stage(it *Item, exists bool, c Change) error {
	if c.Look != "" {
		return add.stageLook(*it, c)
	}
	own := newAlbum(*it, "", it.Images())
	own.fresh = !exists && len(own.names) == 0
	chosen, err := add.stagePictures(own, c)
	if chosen != "" {
		it.Extra[keyDefault] = chosen
	}
	return err
}

// stagePictures returns the name of the picture that the change makes the default, if it does.
func (add *additions) stagePictures(a *album, c Change) (chosen string, err error) {
	wanted := c.Default
	for _, path := range c.Images {
		data, ext, err := readPicture(path)
		if err != nil {
			return "", err
		}
		name, err := add.stagePicture(a, data, ext, add.origin(path, data), c.Sheet)
		if err != nil {
			return "", err
		}
		if path == c.Default {
			wanted = name
		}
	}
	for _, upload := range c.Uploads {
		data, ext, err := usablePicture(upload.Data, upload.Name)
		if err != nil {
			return "", err
		}
		if _, err := add.stagePicture(a, data, ext, note{}, c.Sheet); err != nil {
			return "", err
		}
	}
	if wanted != "" {
		chosen, err = a.find(wanted)
		if err != nil {
			return "", err
		}
	}
	if c.Sheet == nil || c.addsPictures() {
		return chosen, nil
	}
	if len(a.names) == 0 {
		return "", errors.New("there is no picture to call a sheet; add one")
	}
	return chosen, add.stageNote(a, cmp.Or(chosen, a.names[0]), note{}, c.Sheet)
}

// stagePicture returns the name that a picture has in the album.
func (add *additions) stagePicture(a *album, data []byte, ext string, known note, sheet *bool) (string, error) {
	at := slices.IndexFunc(a.names, func(name string) bool {
		file := filepath.Join(a.folder, name)
		return bytes.Equal(add.files[file], data) || holds(filepath.Join(a.itemDir, file), data)
	})
	if at < 0 {
		at = len(a.names)
		a.names = append(a.names, a.nextStem(data)+ext)
		add.files[filepath.Join(a.folder, a.names[at])] = data
	}
	return a.names[at], add.stageNote(a, a.names[at], known, sheet)
}

// holds reports whether the file at path has exactly that content.
func holds(path string, data []byte) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() != int64(len(data)) {
		return false
	}
	held, err := disk.ReadFile(path, shelf.MaxFile)
	return err == nil && bytes.Equal(held, data)
}

// nextStem names a new picture. The number keeps the order, and the hash keeps apart pictures added on two branches.
func (a *album) nextStem(data []byte) string {
	number := len(a.names) + 1
	for _, name := range a.names {
		_, taken := withoutHash(name)
		number = max(number, taken+1)
	}
	switch {
	case !a.fresh:
		return fmt.Sprintf("%s-%d-%s", a.stem, number, artifact.Hash(data)[:hashDigits])
	case number > 1:
		return fmt.Sprintf("%s-%d", a.stem, number)
	}
	return a.stem
}

// withoutHash turns portrait-2-9f86d0.png into portrait-2.png and 2. Any other name stays, with 0.
func withoutHash(name string) (short string, number int) {
	ext := filepath.Ext(name)
	parts := strings.Split(strings.TrimSuffix(name, ext), "-")
	if len(parts) != 3 || parts[0] != "portrait" && parts[0] != "image" || len(parts[2]) != hashDigits {
		return name, 0
	}
	n, err := strconv.ParseUint(parts[1], 10, 16)
	if err != nil || strings.Trim(parts[2], "0123456789abcdef") != "" {
		return name, 0
	}
	return parts[0] + "-" + parts[1] + ext, int(n)
}

// find returns the picture that a name means. The hash may be left out where that leaves no doubt.
func (a *album) find(wanted string) (string, error) {
	if slices.Contains(a.names, wanted) {
		return wanted, nil
	}
	found := slices.DeleteFunc(slices.Clone(a.names), func(name string) bool {
		short, _ := withoutHash(name)
		return short != wanted
	})
	if len(found) != 1 {
		return "", &shelf.Missing{What: "picture", Name: wanted, Known: a.names}
	}
	return found[0], nil
}

func readPicture(path string) (data []byte, ext string, err error) {
	data, err = disk.ReadFile(path, shelf.MaxFile)
	if err != nil {
		return nil, "", err
	}
	return usablePicture(data, path)
}

// usablePicture returns a picture that every image model takes, and the extension for its content.
func usablePicture(data []byte, name string) (_ []byte, ext string, err error) {
	usable, err := picture.Reference(data, name)
	if err != nil {
		return nil, "", err
	}
	_, ext, _ = picture.Sniff(data)
	if !picture.Portable(ext) {
		data = usable.Data
		_, ext, _ = picture.Sniff(data)
	}
	return data, ext, nil
}
