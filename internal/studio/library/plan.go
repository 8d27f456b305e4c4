package library

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
)

// A Replacement is something an item already has, which a change would overwrite.
type Replacement struct {
	Field, Old, New string
	// Picture is set when Old and New are paths.
	Picture bool
}

// A Plan is a change that was asked for by someone who may not overwrite what a person has confirmed.
type Plan struct {
	// Exists is false if the change makes the item.
	Exists bool
	// Replaces is what needs consent.
	Replaces []Replacement
	// Whole is all of the change, and Harmless the part of it that replaces nothing.
	Whole, Harmless Change
}

// Plan checks a change and sorts it by whether it overwrites anything. In a plan,
// the first of the change's pictures becomes the default, and aliases add to the item's.
func (s Store) Plan(kind Kind, name string, c Change) (Plan, error) {
	if err := s.checkSlug(kind, name); err != nil {
		return Plan{}, err
	}
	it, err := s.At(kind, name)
	exists := err == nil
	if errors.Is(err, fs.ErrNotExist) {
		it = Item{Kind: kind, Slug: name, Name: name, Dir: filepath.Join(s.Folder(kind), name)}
	} else if err != nil {
		return Plan{}, err
	}
	for _, path := range c.Images {
		if _, err := disk.Stat(path, picture.MaxBytes); err != nil {
			return Plan{}, err
		}
	}
	if c.Aliases != nil {
		c.Aliases = slices.Concat(it.Aliases(), c.Aliases)
	}
	if err := c.apply(&Item{Extra: map[string]string{}}); err != nil {
		return Plan{}, err
	}
	plan, err := it.plan(c)
	plan.Exists = exists
	return plan, err
}

func (it Item) plan(c Change) (Plan, error) {
	dressed, label := Look{Outfit: it.Outfit(), Images: it.Images()}, ""
	if c.Look != "" {
		var err error
		dressed, _, err = it.lookToChange(c.Look)
		if err != nil {
			return Plan{}, err
		}
		label = dressed.Name + " "
	}
	name := it.Name
	if name == it.Slug { // it was never given one
		name = ""
	}
	p := Plan{Whole: c, Harmless: c}
	p.compare("name", name, &p.Harmless.Name)
	p.compare("description", it.Description, &p.Harmless.Description)
	p.compare("role", it.Role(), &p.Harmless.Role)
	p.compare("identity", it.Identity(), &p.Harmless.Identity)
	p.compare("style", it.Style(), &p.Harmless.Style)
	p.compare("avoid", it.Avoid(), &p.Harmless.Avoid)
	p.compare("voice", it.Voice(), &p.Harmless.Voice)
	p.compare(label+"outfit", dressed.Outfit, &p.Harmless.Outfit)
	if len(c.Images) == 0 || len(dressed.Images) == 0 {
		return p, nil
	}
	current, _ := picture.ReadFile(dressed.Images[0]) // one that can't be read is replaced by any other
	if !holds(c.Images[0], current) {
		p.Whole.Default = c.Images[0]
		p.Harmless.Images, p.Harmless.Sheet = nil, nil
		p.Replaces = append(p.Replaces, Replacement{Field: label + "picture", Old: dressed.Images[0], New: c.Images[0], Picture: true})
	}
	return p, nil
}

// compare takes a field out of the harmless change if it would overwrite old.
func (p *Plan) compare(field, old string, asked **string) {
	if *asked == nil || old == "" || oneLine(**asked) == oneLine(old) {
		return
	}
	p.Replaces = append(p.Replaces, Replacement{Field: field, Old: old, New: oneLine(**asked)})
	*asked = nil
}

// Apply makes a planned change, unless it would by now overwrite anything but what was agreed.
func (s Store) Apply(kind Kind, name string, c Change, agreed []Replacement) (Item, error) {
	if err := s.checkSlug(kind, name); err != nil {
		return Item{}, err
	}
	return s.save(kind, name, c, func(it *Item, _ bool, _ map[string][]byte) error {
		now, err := it.plan(c)
		if slices.ContainsFunc(now.Replaces, func(r Replacement) bool { return !slices.Contains(agreed, r) }) {
			return fmt.Errorf("the %s %s has changed since this was planned; read it, and save again", kind, name)
		}
		return err
	})
}
