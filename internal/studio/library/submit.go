package library

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/rind/rind/llm"
)

// ErrNothingToDescribe is the error for describing an item that has no picture.
var ErrNothingToDescribe = errors.New("there is no picture to describe")

// A Submission is a change that a person makes, by a command or a form. It needs no consent.
type Submission struct {
	Change
	// Update lets it change an item that exists.
	Update bool
	// Vision, if set, returns the model that writes the description and tags which the change lacks.
	Vision func() (llm.Model, error)
}

// Submit adds or changes a character or a reference. If the slug is taken and
// Update isn't set, the error is [fs.ErrExist], and no model has been asked.
func (s Store) Submit(ctx context.Context, kind Kind, name string, sub Submission) (saved Item, existed bool, err error) {
	old, err := s.At(kind, name)
	existed = err == nil
	if !existed && !errors.Is(err, fs.ErrNotExist) {
		return Item{}, false, err
	}
	if existed && !sub.Update {
		return Item{}, true, errTaken(kind, name)
	}
	pictures := slices.Concat(sub.Images, old.Images())
	if sub.Look != "" { // the description is of the character, not of one outfit
		pictures = slices.Concat(old.Images(), sub.Images)
	}
	change, err := sub.described(ctx, kind, pictures)
	if err != nil {
		return Item{}, existed, err
	}
	save := s.Add
	if sub.Update {
		save = s.Update
	}
	saved, err = save(kind, name, change)
	return saved, existed, err
}

// SubmitMaterial is [Store.AddMaterial] for a submission.
func (s Store) SubmitMaterial(ctx context.Context, path string, sub Submission) (Item, error) {
	change, err := sub.described(ctx, Material, []string{path})
	if err != nil {
		return Item{}, err
	}
	return s.AddMaterial(path, change)
}

// described returns the change, with what the vision model says of the first picture in place of what it lacks.
func (sub Submission) described(ctx context.Context, kind Kind, pictures []string) (Change, error) {
	change := sub.Change
	if sub.Vision == nil || change.Description != nil && change.Tags != nil {
		return change, nil
	}
	if len(pictures) == 0 {
		return change, ErrNothingToDescribe
	}
	model, err := sub.Vision()
	if err != nil {
		return change, err
	}
	description, tags, err := Describe(ctx, model, kind, pictures[0])
	if err != nil {
		return change, fmt.Errorf("describing the picture: %w", err)
	}
	if change.Description == nil {
		change.Description = &description
	}
	if change.Tags == nil {
		change.Tags = tags
	}
	return change, nil
}

func errTaken(kind Kind, name string) error {
	return fmt.Errorf("%s %s: %w; update it, or choose another slug", kind, name, fs.ErrExist)
}
