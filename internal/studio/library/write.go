package library

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/shelf"
)

// MaxText is the most bytes in an item's name, description, aliases or traits.
const MaxText = 2000

// A Change is what to set on an item. What is nil stays as it is.
type Change struct {
	Name, Description            *string
	Role, Identity, Style, Avoid *string
	Tags, Aliases                []string
	// Images are the paths of pictures to add. One that the item has is not added again.
	Images []string
	// Default names the picture that comes first: one the item has, or one of Images.
	Default string
}

// apply sets all of the change but its pictures.
func (c Change) apply(it *Item) (err error) {
	if c.Tags != nil {
		it.Tags, err = slug.Tags(c.Tags)
		if err != nil {
			return err
		}
	}
	var aliases *string
	if c.Aliases != nil {
		aliases = new(strings.Join(words.List(strings.Join(c.Aliases, ",")), ", "))
	}
	for key, value := range map[string]*string{
		"name": c.Name, "description": c.Description, keyAliases: aliases,
		keyRole: c.Role, keyIdentity: c.Identity, keyStyle: c.Style, keyAvoid: c.Avoid,
	} {
		if value == nil {
			continue
		}
		switch text := words.Line(strings.ToValidUTF8(strings.ReplaceAll(*value, "\x00", ""), "\uFFFD")); {
		case len(text) > MaxText:
			return fmt.Errorf("%s is %d bytes, over the limit of %d; shorten it", key, len(text), MaxText)
		case key == "name":
			it.Name = cmp.Or(text, it.Slug)
		case key == "description":
			it.Description = text
		case text == "":
			delete(it.Extra, key)
		default:
			it.Extra[key] = text
		}
	}
	return nil
}

// Add makes a character or a reference. If the slug is taken, the error is [fs.ErrExist].
func (s Store) Add(kind Kind, name string, change Change) (Item, error) {
	if err := slug.Check(string(kind)+" slug", name); err != nil {
		return Item{}, err
	}
	return s.save(kind, name, change, func(_ *Item, exists bool, _ map[string][]byte) error {
		if exists {
			return fmt.Errorf("%s %s: %w; update it, or choose another slug", kind, name, fs.ErrExist)
		}
		return nil
	})
}

// Update changes an item, and makes it if there is none.
func (s Store) Update(kind Kind, name string, change Change) (Item, error) {
	if !shelf.Safe(name) || !disk.Exists(filepath.Join(s.Folder(kind), name)) {
		if err := slug.Check(string(kind)+" slug", name); err != nil {
			return Item{}, err
		}
	}
	return s.save(kind, name, change, func(*Item, bool, map[string][]byte) error { return nil })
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

// readPicture returns a picture that every image model takes, and the extension for its content.
func readPicture(path string) (data []byte, ext string, err error) {
	data, err = disk.ReadFile(path, shelf.MaxFile)
	if err != nil {
		return nil, "", err
	}
	usable, err := picture.Reference(data, path)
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

// save checks everything before it writes anything. prepare sees the item before the change.
func (s Store) save(
	kind Kind, name string, change Change, prepare func(it *Item, exists bool, files map[string][]byte) error,
) (Item, error) {
	now := time.Now().UTC()
	it := Item{Kind: kind, Slug: name, Name: name, CreatedAt: now, Dir: filepath.Join(s.Folder(kind), name)}
	err := s.Lock("library", func() (err error) {
		exists := disk.Exists(filepath.Join(it.Dir, kind.file()))
		if exists {
			it, err = read(s.Folder(kind), kind, name)
			if err != nil {
				return err
			}
		}
		it.UpdatedAt = now
		if it.Extra == nil {
			it.Extra = map[string]string{}
		}
		files := map[string][]byte{}
		if err := prepare(&it, exists, files); err != nil {
			return err
		}
		if err := errors.Join(change.apply(&it), change.addImages(&it, files)); err != nil {
			return err
		}
		return write(it, files)
	})
	return it, err
}

func (c Change) addImages(it *Item, files map[string][]byte) error {
	if len(c.Images) == 0 && c.Default == "" {
		return nil
	}
	held := map[string][]byte{}
	for _, path := range it.Images() {
		held[filepath.Base(path)], _ = os.ReadFile(path) // one that can't be read matches nothing
	}
	stem, chosen := "image", c.Default
	if it.Kind == Character {
		stem = "portrait"
	}
	for _, path := range c.Images {
		data, ext, err := readPicture(path)
		if err != nil {
			return err
		}
		names := slices.Sorted(maps.Keys(held))
		var name string
		if at := slices.IndexFunc(names, func(n string) bool { return bytes.Equal(held[n], data) }); at >= 0 {
			name = names[at]
		} else {
			name = slug.Free(stem, func(free string) bool {
				return disk.Exists(filepath.Join(it.Dir, free+ext)) ||
					slices.ContainsFunc(names, func(n string) bool { return strings.HasPrefix(n, free+".") })
			}) + ext
			held[name], files[name] = data, data
		}
		if path == c.Default {
			chosen = name
		}
	}
	if chosen != "" {
		if _, ok := held[chosen]; !ok {
			return &shelf.Missing{What: "picture", Name: chosen, Known: slices.Sorted(maps.Keys(held))}
		}
		it.Extra[keyDefault] = chosen
	}
	return nil
}

func write(it Item, files map[string][]byte) error {
	old, err := disk.ReadUTF8(filepath.Join(it.Dir, searchFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files[searchFile] = formatSearch(old, it.Description, it.Tags)
	it.Description, it.Tags = "", nil
	if !shelf.Occupied(it.Dir) {
		files[it.Kind.file()], err = humanjson.Indent(it)
		if err != nil {
			return err
		}
		return shelf.Put(it.Dir, files)
	}
	for name, data := range files {
		if err := disk.Write(filepath.Join(it.Dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return disk.EditJSON(filepath.Join(it.Dir, it.Kind.file()), 0o644, func(stored *Item) error {
		*stored = it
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
