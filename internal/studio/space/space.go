// Package space stores a project's spaces: the canon, decisions, feedback,
// memory, plan, episodes and assets of each series.
//
// The store does what it is told. Getting a person's consent for a change to
// canon is up to its callers.
package space

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/shelf"
)

// The statuses that rind acts on.
const (
	Draft        = "draft"
	Active       = "active"
	Published    = "published"
	Superseded   = "superseded"
	Provisional  = "provisional"
	Promoted     = "promoted"
	Rejected     = "rejected"
	Canonical    = "canonical"
	Experimental = "experimental"
	Archived     = "archived"
)

// Limits in bytes: of the text in one record, and of a document.
const (
	MaxRecord   = 32 << 10
	MaxDocument = 256 << 10
)

// A Space is a series, with rules that last.
type Space struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Platform    string   `json:"platform,omitempty"`
	Audience    string   `json:"audience,omitempty"`
	Status      string   `json:"status,omitempty"`
	Description string   `json:"description,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Format
	CreatedAt time.Time `json:"created_at,omitzero"`
	UpdatedAt time.Time `json:"updated_at,omitzero"`
}

// A Format is what every episode of a series has in common. Each field may be empty.
type Format struct {
	// Size is "WxH" or a preset's name, and Layout is "pages", "grid" or "strip".
	Size   string `json:"size,omitempty"`
	Layout string `json:"layout,omitempty"`
	// Font is a family's name, or a file in the project's fonts folder.
	Font string `json:"font,omitempty"`
	// Language is a tag such as "en" or "zh-CN".
	Language string `json:"language,omitempty"`
	// Narrator is the name of the voice that reads narration.
	Narrator string `json:"narrator,omitempty"`
	// Cast has the slugs of the regular characters.
	Cast []string `json:"cast,omitempty"`
}

// A Store is one project's spaces. It is safe for use by several goroutines
// and processes. Every method that takes a space's id returns fs.ErrNotExist,
// with the ids there are, when there is no such space.
type Store struct{ shelf.Home }

// Open returns the spaces of the project at root, whose own folder is dir. It does no I/O.
func Open(root, dir string) Store { return Store{shelf.Home{Root: root, Dir: dir}} }

// Folder returns a space's folder, or with an empty id the folder of them all.
func (s Store) Folder(id string) string { return filepath.Join(s.Dir, "spaces", id) }

// path returns a file of a space that exists.
func (s Store) path(id string, names ...string) (string, error) {
	if !shelf.Safe(id) || !shelf.Occupied(s.Folder(id)) {
		return "", shelf.NotIn(s.Folder(""), "space", id)
	}
	return filepath.Join(s.Folder(id), filepath.Join(names...)), nil
}

// change runs edit under the lock, on a space that exists.
func (s Store) change(id string, edit func(Space) error) error {
	if _, err := s.path(id); err != nil {
		return err
	}
	return s.Lock("spaces", func() error {
		found, err := s.Get(id)
		if err != nil {
			return err
		}
		if err := edit(found); err != nil {
			return err
		}
		return s.keepMergeable()
	})
}

// List returns the spaces, by id.
func (s Store) List() ([]Space, error) { return shelf.ReadAll(s.Home, s.Folder(""), s.Get) }

// Get returns the space with an id.
func (s Store) Get(id string) (Space, error) {
	path, err := s.path(id, "space.json")
	if err != nil {
		return Space{}, err
	}
	found, err := disk.ReadJSON[Space](path)
	found.ID = id
	found.Name = cmp.Or(found.Name, id)
	found.Status = status(found.Status, Active)
	return found, err
}

// Called returns the space that a person means: by its id in any letter case,
// or by a name that only one space has.
func (s Store) Called(typed string) (Space, error) {
	found, err := s.Get(typed)
	if !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	all, _ := s.List() // the first error says more
	want := words.Split(typed)
	for _, name := range []func(Space) string{func(sp Space) string { return sp.ID }, func(sp Space) string { return sp.Name }} {
		named := slices.DeleteFunc(slices.Clone(all), func(sp Space) bool { return len(want) < 2 || words.Split(name(sp)) != want })
		switch {
		case len(named) == 1:
			return named[0], nil
		case len(named) > 1:
			return Space{}, fmt.Errorf("%q could be the space %s or %s; give the id", typed, named[0].ID, named[1].ID)
		}
	}
	return Space{}, err
}

// Create makes a draft space.
func (s Store) Create(draft Space, assumptions string) (Space, error) {
	var err error
	draft.Tags, err = slug.Tags(draft.Tags)
	if err = errors.Join(slug.Check("space id", draft.ID), err, draft.check(),
		checkSize(draft.Name, draft.Platform, draft.Audience, draft.Description, assumptions)); err != nil {
		return Space{}, err
	}
	draft.Name = cmp.Or(words.Line(draft.Name), draft.ID)
	draft.Status = Draft
	draft.CreatedAt = time.Now().UTC()
	draft.UpdatedAt = draft.CreatedAt
	record, err := humanjson.Indent(draft)
	if err != nil {
		return Space{}, err
	}
	return draft, s.Lock("spaces", func() error {
		if shelf.Occupied(s.Folder(draft.ID)) {
			return fmt.Errorf("the space %s exists; work in it, or choose another id", draft.ID)
		}
		if err := s.keepMergeable(); err != nil {
			return err
		}
		return shelf.Put(s.Folder(draft.ID), map[string][]byte{
			"space.json":       record,
			Assumptions.file(): []byte(cmp.Or(strings.TrimSpace(assumptions), "# Assumptions") + "\n"),
			Canon.file():       []byte("# Canon\n\n## Voice\n- TBD\n\n## Visual Style\n- TBD\n\n## Episode Structure\n- TBD\n"),
			Notes.file():       []byte("# Memory\n"),
			Plan.file():        []byte("# Plan\n\n## Backlog\n- TBD\n"),
		})
	})
}

// status reads a status as a person may have typed it.
func status(typed, absent string) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(typed)), absent)
}

func checkSize(texts ...string) error {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if size > MaxRecord {
		return fmt.Errorf("the text is %d bytes, over the limit of %d for one record; shorten it", size, MaxRecord)
	}
	return nil
}

func checkText(what, text string, others ...string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("the %s is empty; say it in a few words", what)
	}
	return checkSize(append(others, text)...)
}

func checkWeight(weight float64) error {
	if weight < 0 || math.IsNaN(weight) || math.IsInf(weight, 0) {
		return fmt.Errorf("the weight %v must be a number, 0 or more", weight)
	}
	return nil
}

func checkChoice(what, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("the %s %.40q must be one of %s", what, value, strings.Join(choices, ", "))
}
