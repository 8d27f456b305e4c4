package library

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/shelf"
)

// Add makes a character or a reference. If the slug is taken, the error is [fs.ErrExist].
func (s Store) Add(kind Kind, name string, change Change) (Item, error) {
	if err := slug.Check(string(kind)+" slug", name); err != nil {
		return Item{}, err
	}
	return s.save(kind, name, change, func(_ *Item, exists bool, _ map[string][]byte) error {
		if exists {
			return errTaken(kind, name)
		}
		return nil
	})
}

// Update changes an item, and makes it if there is none.
func (s Store) Update(kind Kind, name string, change Change) (Item, error) {
	if err := s.checkSlug(kind, name); err != nil {
		return Item{}, err
	}
	return s.save(kind, name, change, func(*Item, bool, map[string][]byte) error { return nil })
}

// checkSlug also passes the name of a folder that was made by hand.
func (s Store) checkSlug(kind Kind, name string) error {
	if shelf.Safe(name) && disk.Exists(filepath.Join(s.Folder(kind), name)) {
		return nil
	}
	return slug.Check(string(kind)+" slug", name)
}

// AddMaterial puts a file of any type in the pool, under the hash of its
// content. Adding the same content again adds to its tags.
func (s Store) AddMaterial(path string, change Change) (Item, error) {
	data, err := disk.ReadFile(path, shelf.MaxFile)
	if err != nil {
		return Item{}, err
	}
	sum := sha256.Sum256(data)
	hash := hex.EncodeToString(sum[:])
	tags := change.Tags
	change.Tags = nil
	return s.save(Material, "m-"+hash[:16], change, func(it *Item, exists bool, files map[string][]byte) (err error) {
		if !exists {
			it.Name = filepath.Base(path)
			it.Extra[keySHA256] = hash
		}
		if len(it.Files()) == 0 {
			files[materialName(path, data)] = data
		}
		if len(tags) > 0 {
			it.Tags, err = slug.Tags(slices.Concat(it.Tags, tags))
		}
		return err
	})
}

func materialName(path string, data []byte) string {
	if _, ext, _ := picture.Sniff(data); picture.Portable(ext) {
		return "image" + ext
	}
	if ext := strings.ToLower(filepath.Ext(path)); !picture.Portable(path) && slug.Valid("x"+strings.TrimPrefix(ext, ".")) {
		return "file" + ext
	}
	return "file"
}

// save checks everything before it writes anything. prepare sees the item before the change.
func (s Store) save(
	kind Kind, name string, change Change, prepare func(it *Item, exists bool, files map[string][]byte) error,
) (Item, error) {
	now := time.Now().UTC()
	it := Item{Kind: kind, Slug: name, Name: name, CreatedAt: now, UpdatedAt: now, Dir: filepath.Join(s.Folder(kind), name)}
	err := s.Lock("library", func() (err error) {
		exists := disk.Exists(filepath.Join(it.Dir, kind.file()))
		if exists {
			it, err = read(s.Folder(kind), kind, name)
			if err != nil {
				return err
			}
		}
		if it.Extra == nil {
			it.Extra = map[string]string{}
		}
		files := map[string][]byte{}
		if err := prepare(&it, exists, files); err != nil {
			return err
		}
		added := additions{files: files, artifacts: artifact.Open(s.Root, s.Dir)}
		if err := errors.Join(change.apply(&it), added.stage(&it, exists, change)); err != nil {
			return err
		}
		if err := added.artifacts.Pool().Keep(added.inputs); err != nil {
			return err
		}
		return write(&it, files, now)
	})
	return it, err
}

// write stores an item, and files by their paths in its folder.
func write(it *Item, files map[string][]byte, now time.Time) error {
	old, err := disk.ReadUTF8(filepath.Join(it.Dir, searchFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	description, tags := parseSearch(old)
	if err != nil || description != it.Description || !slices.Equal(tags, it.Tags) {
		files[searchFile] = formatSearch(old, it.Description, it.Tags)
	}
	record := *it
	record.Description, record.Tags = "", nil
	if !shelf.Occupied(it.Dir) {
		files[it.Kind.file()], err = humanjson.Indent(record)
		if err != nil {
			return err
		}
		return shelf.Put(it.Dir, files)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) { // a note, being hidden, comes before its picture
		if err := disk.Write(filepath.Join(it.Dir, name), files[name], 0o644); err != nil {
			return err
		}
	}
	return disk.EditJSON(filepath.Join(it.Dir, it.Kind.file()), 0o644, func(stored *Item) error {
		// A new time for every added picture would make any two branches conflict.
		same := cmp.Or(stored.Name, it.Slug) == it.Name && maps.Equal(stored.Extra, it.Extra)
		if same && stored.Slug != "" {
			return nil
		}
		it.UpdatedAt, record.UpdatedAt = now, now
		*stored = record
		return nil
	})
}

// Remove deletes the item with exactly that slug, even a broken one.
func (s Store) Remove(kind Kind, name string) error {
	return s.Lock("library", func() error {
		dir := filepath.Join(s.Folder(kind), name)
		if !shelf.Safe(name) || !disk.Exists(dir) {
			return shelf.NotIn(s.Folder(kind), string(kind), name)
		}
		return shelf.Remove(dir)
	})
}

// RemoveLook deletes one of a character's looks, with its pictures. Given the name of its folder, it deletes even a broken one.
func (s Store) RemoveLook(character, name string) error {
	return s.Lock("library", func() error {
		it := Item{Kind: Character, Slug: character, Dir: filepath.Join(s.Folder(Character), character)}
		if !shelf.Safe(character) || !disk.Exists(it.Dir) {
			return shelf.NotIn(s.Folder(Character), string(Character), character)
		}
		if shelf.Safe(name) && isFolder(it.lookDir("")) && isFolder(it.lookDir(name)) {
			return shelf.Remove(it.lookDir(name))
		}
		look, err := it.Look(name)
		if err != nil {
			return err
		}
		return shelf.Remove(it.lookDir(look.Name))
	})
}
