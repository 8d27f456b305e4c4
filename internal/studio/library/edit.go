package library

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/studio/shelf"
)

// itemState is all that an editor is shown of an item.
type itemState struct {
	Item   Item
	Images []string
	Looks  []Look
}

func (it Item) state() itemState { return itemState{it, it.Images(), it.Looks()} }

// Revision changes when the item, its pictures or its looks do.
func (it Item) Revision() string { return shelf.Revision(it.state()) }

// Edit changes an item that is still at the revision seen. Otherwise the error is [shelf.ErrChanged].
func (s Store) Edit(kind Kind, name, seen string, c Change) (Item, error) {
	return s.saveExisting(kind, name, c, func(it Item) error { return shelf.Unchanged(it.Name, it.state(), seen) })
}

// AddPictures adds to an item, or to one of its looks. It overwrites nothing, so it needs no revision.
func (s Store) AddPictures(kind Kind, name, look string, pictures []Upload) (Item, error) {
	return s.saveExisting(kind, name, Change{Look: look, Uploads: pictures}, func(it Item) (err error) {
		if look != "" {
			_, err = it.Look(look)
		}
		return err
	})
}

// AddLook gives a character a look of a name that is still free.
func (s Store) AddLook(character, look, outfit string, pictures []Upload) (Item, error) {
	return s.saveExisting(Character, character, Change{Look: look, Outfit: &outfit, Uploads: pictures}, func(it Item) error {
		found, exists, err := it.lookToChange(look)
		if exists {
			return fmt.Errorf("%s has a look called %s; edit it, or choose another name", it.Name, found.Name)
		}
		return err
	})
}

func (s Store) saveExisting(kind Kind, name string, c Change, check func(Item) error) (Item, error) {
	missing := shelf.NotIn(s.Folder(kind), string(kind), name)
	if !shelf.Safe(name) {
		return Item{}, missing
	}
	return s.save(kind, name, c, func(it *Item, exists bool, _ map[string][]byte) error {
		if !exists {
			return missing
		}
		return check(*it)
	})
}

// A Part is one of an item's looks, or a picture of the item or of that look, by its file's name. The zero Part is the whole item.
type Part struct{ Look, Picture string }

// Discard removes part of an item that is still at the revision seen, and returns a receipt for [Store.Restore].
func (s Store) Discard(kind Kind, name, seen string, part Part) (receipt string, err error) {
	err = s.Lock("library", func() error {
		it, err := s.At(kind, name)
		if err != nil {
			return err
		}
		if it.Revision() != seen {
			return fmt.Errorf("nothing was removed from %s: %w; look at it again first", it.Name, shelf.ErrChanged)
		}
		paths, err := it.pathsOf(part)
		if err != nil {
			return err
		}
		receipt, err = s.Home.Discard(paths...)
		return err
	})
	return receipt, err
}

func (it Item) pathsOf(part Part) ([]string, error) {
	dir, images := it.Dir, it.Images()
	if part.Look != "" {
		look, err := it.Look(part.Look)
		if err != nil {
			return nil, err
		}
		dir, images = it.lookDir(look.Name), look.Images
	}
	if part.Picture == "" {
		return []string{dir}, nil
	}
	path := filepath.Join(dir, part.Picture)
	if !slices.Contains(images, path) {
		return nil, &shelf.Missing{What: "picture", Name: part.Picture, Known: newAlbum(it, "", images).names}
	}
	if disk.Exists(notePath(path)) {
		return []string{path, notePath(path)}, nil
	}
	return []string{path}, nil
}

// Restore undoes a [Store.Discard].
func (s Store) Restore(receipt string) error {
	return s.Lock("library", func() error { return s.Home.Restore(receipt) })
}
