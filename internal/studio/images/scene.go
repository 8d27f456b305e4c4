package images

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

const maxAssets = 3

// A scene is a request in the making: what was asked for, and what the project
// says must hold. Building one reads no image, so it can precede consent.
type scene struct {
	*Studio
	// asked is the caller's own words, and prompt is what the request opens with.
	asked, prompt      string
	label, ratio, size string
	skill, space       string
	// seed is nil unless one was asked for.
	seed *uint64
	// avoid is what was moved from the prompt to a workflow's negative prompt.
	avoid string
	// editing says that image 1 is to be changed, not that a new picture is to be made.
	editing     bool
	cast        []member
	references  []library.Item
	attachments []attachment
	// rules follow the prompt. castRules are those that a review checks.
	rules, castRules []string
	// styled says that the series has a visual style, or a premise that may name one.
	styled bool
	// leftOut has the confirmed rules that don't apply to this picture, each with the reason.
	leftOut []string
	// notes tell the model what rind did, or couldn't.
	notes []string
}

type attachment struct {
	path string
	// role tells the image model what the image is for.
	role string
	// portrait names the character that it shows.
	portrait string
	// description goes into the prompt if the image can't be sent.
	description string
	// loose is set on a file that was given by its path.
	loose bool
	// optional is set on an image that is dropped for a model that takes too few.
	optional bool
}

// resolve finds an image that must exist. A path from before the project moved still works.
func (s *Studio) resolve(path string) (string, error) {
	found, err := s.Policy.Find(path)
	if err == nil && !disk.Exists(found.Abs) {
		if moved := s.artifacts.Abs(path); disk.Exists(moved) {
			found, err = s.Policy.Resolve(moved)
		}
	}
	if err != nil {
		return "", err
	}
	_, err = disk.Stat(found.Abs, picture.MaxBytes)
	return found.Abs, err
}

// attach adds an image once, in the role that it was first given.
func (sc *scene) attach(a attachment) (err error) {
	a.path, err = sc.resolve(a.path)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(sc.attachments, func(b attachment) bool { return a.path == b.path }) {
		sc.attachments = append(sc.attachments, a)
	}
	return nil
}

func (sc *scene) attachAll(paths []string) error {
	for _, typed := range paths {
		path, err := sc.resolve(typed)
		if err == nil {
			err = sc.attach(attachment{path: path, role: sc.roleOf(path), loose: true})
		}
		if err != nil {
			return fmt.Errorf("reference_images: %w", err)
		}
	}
	return nil
}

// roleOf says what a loose image is, as far as the project knows.
func (sc *scene) roleOf(path string) string {
	for _, kind := range []library.Kind{library.Character, library.Reference} {
		rel, inside := disk.Inside(sc.library.Folder(kind), path)
		owner, _, _ := strings.Cut(filepath.ToSlash(rel), "/")
		item, err := sc.library.At(kind, owner)
		switch {
		case !inside || err != nil:
		case kind == library.Character:
			return sc.portraitRole(item, path, "")
		default:
			return referenceRole(item)
		}
	}
	const use = "Take from it only what the text above asks for, and otherwise only its style"
	if made, _ := sc.artifacts.RecordOf(path); made.Asked != "" {
		return fmt.Sprintf("an earlier picture, of: %s %s", sentences(plaintext.Line(made.Asked, 160)), use)
	}
	return fmt.Sprintf("the user's file %s. %s", plaintext.Line(filepath.Base(path), 80), use)
}

func referenceRole(reference library.Item) string {
	return sentences("a place or thing, "+reference.Name, reference.Description, "Keep its shapes, layout and colours")
}

// addPlaces adds the references asked for. Only when that list is nil are they those that the scene names.
func (sc *scene) addPlaces(asked []string) error {
	if asked != nil {
		return sc.addReferences(asked)
	}
	all, err := sc.library.List(library.Reference)
	for _, reference := range named(all, sc.asked) {
		if len(reference.Images()) > 0 || reference.Description != "" {
			asked = append(asked, reference.Slug)
		}
	}
	return cmp.Or(err, sc.addReferences(asked))
}

func (sc *scene) addReferences(names []string) error {
	for _, name := range names {
		reference, err := sc.library.Get(library.Reference, name)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(sc.references, func(added library.Item) bool { return added.Slug == reference.Slug }) {
			continue
		}
		sc.references = append(sc.references, reference)
		images := reference.Images()
		switch {
		case len(images) > 0:
			description := labelled(reference.Name, sentences(reference.Description))
			err = sc.attach(attachment{path: images[0], role: referenceRole(reference), description: description})
		case reference.Description != "":
			sc.rules = append(sc.rules, reference.Name+": "+sentences(reference.Description))
			sc.notes = append(sc.notes, reference.Slug+" has no image, and was drawn from the description")
		default:
			return fmt.Errorf("the reference %s has no image and no description; leave it out, or give it one with save_reference",
				reference.Slug)
		}
		if err != nil {
			return fmt.Errorf("the reference %s: %w", reference.Slug, err)
		}
	}
	return nil
}

// addAssets attaches the images of the space's canonical assets.
func (sc *scene) addAssets() error {
	if sc.space == "" {
		return nil
	}
	assets, err := sc.spaces.Assets(sc.space)
	attached := 0
	for _, asset := range assets {
		at := slices.IndexFunc(asset.Files, picture.Portable)
		if asset.Status != space.Canonical || at < 0 {
			continue
		}
		attached++
		if attached > maxAssets {
			sc.notes = append(sc.notes, fmt.Sprintf("the asset %s was not sent, as only the %d weightiest canonical ones are; "+
				"pass it in reference_images if needed", asset.ID, maxAssets))
			continue
		}
		role := sentences("a fixture of the series, for where the scene calls for it", asset.Description, asset.ReusePolicy)
		if err := sc.attach(attachment{path: asset.Files[at], role: role}); err != nil {
			return fmt.Errorf("the canonical asset %s: %w, or archive the asset with update_asset_weight", asset.ID, err)
		}
	}
	return err
}

// text returns the prompt as it is sent.
func (sc *scene) text() string {
	var roles []string
	for i, a := range sc.attachments {
		roles = append(roles, fmt.Sprintf("Image %d is %s", i+1, sentences(a.role)))
	}
	return strings.Join(slices.DeleteFunc(
		[]string{cmp.Or(sc.prompt, sc.asked), strings.Join(roles, "\n"), strings.Join(sc.rules, "\n")},
		func(part string) bool { return part == "" }), "\n\n")
}

func labelled(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + ": " + text
}

// sentences joins the texts that aren't empty, ending each with a stop.
func sentences(texts ...string) string {
	var parts []string
	for _, text := range texts {
		text = words.Line(text)
		if text == "" {
			continue
		}
		if strings.TrimRight(text, ".!?。！？…") == text {
			text += "."
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

// mentions reports whether a text holds any of the terms as a word.
func mentions(text string, terms ...string) bool {
	phrase := words.Split(text)
	return slices.ContainsFunc(terms, func(term string) bool { return phrase.Has(words.Split(term)) })
}
