// Package library stores a project's characters, references and materials.
package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/shelf"
)

// A Kind is a part of the library.
type Kind string

// The kinds of item.
const (
	Character Kind = "character"
	Reference Kind = "reference"
	Material  Kind = "material"
)

// The keys of [Item.Extra] that rind reads.
const (
	keyAliases  = "aliases"
	keyRole     = "role"
	keyIdentity = "identity_traits"
	keyStyle    = "style_traits"
	keyAvoid    = "avoid_traits"
	keyOutfit   = "outfit"
	keyVoice    = "voice"
	keyDefault  = "default_reference"
	keySHA256   = "sha256"
)

// An Item is a character, a reference or a material.
type Item struct {
	Kind        Kind              `json:"kind"`
	Slug        string            `json:"slug"`
	Name        string            `json:"name"`
	Description string            `json:"description,omitempty"`
	Tags        []string          `json:"tags,omitempty"`
	Extra       map[string]string `json:"extra,omitempty"`
	CreatedAt   time.Time         `json:"created_at,omitzero"`
	UpdatedAt   time.Time         `json:"updated_at,omitzero"`
	// Dir is the item's folder.
	Dir string `json:"-"`
}

// Aliases are the item's other names.
func (it Item) Aliases() []string { return words.List(it.Extra[keyAliases]) }

// Role is a character's part in the story.
func (it Item) Role() string { return it.Extra[keyRole] }

// Identity is what must be the same in every picture.
func (it Item) Identity() string { return it.Extra[keyIdentity] }

// Style is how the item is usually drawn.
func (it Item) Style() string { return it.Extra[keyStyle] }

// Avoid is what no picture of the item may show.
func (it Item) Avoid() string { return it.Extra[keyAvoid] }

// Voice is the name of a character's voice.
func (it Item) Voice() string { return strings.TrimSpace(it.Extra[keyVoice]) }

// SHA256 is the hash of a material's file.
func (it Item) SHA256() string { return it.Extra[keySHA256] }

// Images returns the absolute paths of the item's pictures: the default one,
// then the others in the order they were added.
func (it Item) Images() []string { return onlyPictures(it.Files()) }

func onlyPictures(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return !picture.Portable(path) })
}

// Files is [Item.Images] with files of every type. Links are left out, since
// one that came with a cloned project could lead to any private file.
func (it Item) Files() []string { return filesIn(it.Dir, it.Kind.file(), it.Extra[keyDefault]) }

// filesIn lists a folder without its own record, starting with the file called first.
func filesIn(dir, record, first string) []string {
	entries, _ := os.ReadDir(dir) // a folder that is gone has no files
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); entry.Type().IsRegular() && name[0] != '.' && name != record {
			names = append(names, name)
		}
	}
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	sorting.Stable(names, func(a, b string) int {
		_, aNumber := withoutHash(a)
		_, bNumber := withoutHash(b)
		return cmp.Or(cmp.Compare(aNumber, bNumber), cmp.Compare(len(stem(a)), len(stem(b))), strings.Compare(a, b))
	})
	if at := slices.Index(names, filepath.Base(first)); at > 0 {
		names = slices.Concat(names[at:at+1], names[:at], names[at+1:])
	}
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

func (k Kind) file() string { return string(k) + ".json" }

// A Store is one project's library. It is safe for use by several goroutines and processes.
type Store struct{ shelf.Home }

// Open returns the library of the project at root, whose own folder is dir. It does no I/O.
func Open(root, dir string) Store { return Store{shelf.Home{Root: root, Dir: dir}} }

// Folder is where the items of a kind are.
func (s Store) Folder(kind Kind) string { return filepath.Join(s.Dir, string(kind)+"s") }

// List returns the items of a kind, by slug.
func (s Store) List(kind Kind) ([]Item, error) {
	folder := s.Folder(kind)
	return shelf.ReadAll(s.Home, folder, func(slug string) (Item, error) { return read(folder, kind, slug) })
}

// At returns the item with exactly that slug. If there is none the error is [fs.ErrNotExist].
func (s Store) At(kind Kind, slug string) (Item, error) {
	if !shelf.Safe(slug) || !disk.Exists(filepath.Join(s.Folder(kind), slug, kind.file())) {
		return Item{}, shelf.NotIn(s.Folder(kind), string(kind), slug)
	}
	return read(s.Folder(kind), kind, slug)
}

// Get returns the item with a slug, or else the one item with that name, alias
// or given name. If there is none the error is [fs.ErrNotExist].
func (s Store) Get(kind Kind, name string) (Item, error) {
	folder := s.Folder(kind)
	if shelf.Safe(name) && name == strings.ToLower(name) && shelf.Occupied(filepath.Join(folder, name)) {
		return read(folder, kind, name)
	}
	items, err := s.List(kind)
	if err != nil {
		return Item{}, err
	}
	switch found := called(items, name); len(found) {
	case 0:
		return Item{}, s.notFound(kind, name)
	case 1:
		return found[0], nil
	default:
		return Item{}, fmt.Errorf("%q could be the %s %s or %s; give the slug", name, kind, found[0].Slug, found[1].Slug)
	}
}

func read(folder string, kind Kind, slug string) (Item, error) {
	const separator = string(filepath.Separator)
	dir := folder + separator + slug
	item, err := readMerged[Item](dir + separator + kind.file())
	if errors.Is(err, fs.ErrNotExist) {
		return Item{}, fmt.Errorf("%s has no %s; `rind %s add %s` makes one", dir, kind.file(), kind, slug)
	} else if err != nil {
		return Item{}, err
	}
	// The folder decides, so that one copied by hand is an item of its own.
	item.Kind = kind
	item.Slug = slug
	item.Dir = dir
	item.Name = cmp.Or(item.Name, slug)
	text, err := disk.ReadUTF8(dir + separator + searchFile)
	if err == nil {
		item.Description, item.Tags = parseSearch(text)
		err = checkMerged(dir+separator+searchFile, text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Item{}, err
	}
	if _, err := item.readLooks(); err != nil {
		return Item{}, err
	}
	return item, nil
}
