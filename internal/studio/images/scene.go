package images

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

const (
	maxAssets = 3
	// maxRules is how many decisions on one subject reach a prompt, weightiest first.
	maxRules = 12
)

// A scene is a request in the making: what the model asked for, and what the
// project says must hold. Building one reads no image, so it can precede consent.
type scene struct {
	*studio
	prompt, label, ratio, size string
	skill, space               string
	characters, references     []string
	attachments                []attachment
	// rules follow the prompt. castRules are those that a review checks.
	rules, castRules []string
	// notes tell the model what rind did, or left out.
	notes []string
}

type attachment struct {
	path string
	// role tells the image model what the image is for.
	role string
	// portrait names the character that it shows.
	portrait string
}

// resolve finds an image that must exist. A path from before the project moved still works.
func (s *studio) resolve(path string) (string, error) {
	found, err := s.Policy.Resolve(path)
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
	for _, path := range paths {
		if err := sc.attach(attachment{path: path, role: "a reference"}); err != nil {
			return fmt.Errorf("reference_images: %w", err)
		}
	}
	return nil
}

// addCast adds the characters asked for, then those that are only implied: the
// given slugs, and whoever the text names.
func (sc *scene) addCast(asked, implied []string, text string) error {
	var cast []library.Item
	for _, name := range asked {
		character, err := sc.library.Get(library.Character, name)
		if err != nil {
			return err
		}
		if len(character.Images()) == 0 {
			return fmt.Errorf("the character %s has no portrait; "+
				"the user can add one with `rind character add %[1]s --update --portrait FILE`. "+
				"To draw from the description alone, name them in the prompt and leave them out of characters", character.Slug)
		}
		cast = append(cast, character)
	}
	all, err := sc.library.List(library.Character)
	if err != nil {
		return err
	}
	for _, character := range all {
		if slices.Contains(implied, character.Slug) {
			cast = append(cast, character)
		}
	}
	for _, character := range append(cast, named(all, text)...) {
		if err := sc.addCharacter(character); err != nil {
			return err
		}
	}
	return nil
}

// named finds the characters that a prompt puts in the picture. Letter case
// counts here, or every rose would bring in the portrait of Rose.
func named(characters []library.Item, prompt string) []library.Item {
	for _, marker := range []string{"Avoid:", "避免："} {
		prompt, _, _ = strings.Cut(prompt, marker)
	}
	phrase := words.Split(prompt)
	return slices.DeleteFunc(library.Named(characters, phrase), func(c library.Item) bool {
		given, _, _ := strings.Cut(c.Name, " ")
		return !slices.ContainsFunc(append(c.Aliases(), c.Name, c.Slug, given), func(name string) bool {
			if strings.ContainsAny(name, " -") {
				return phrase.Has(words.Split(name))
			}
			return strings.Contains(prompt, name) && (name != c.Slug || name == c.Name)
		})
	})
}

func (sc *scene) addCharacter(c library.Item) error {
	if slices.Contains(sc.characters, c.Slug) {
		return nil
	}
	sc.characters = append(sc.characters, c.Slug)
	if portraits := c.Images(); len(portraits) == 0 {
		sc.notes = append(sc.notes, c.Slug+" has no portrait, and was drawn from the description")
	} else if err := sc.attach(attachment{
		path: portraits[0], portrait: c.Name,
		role: "the portrait of " + c.Name + ". Keep this face, hair, age and build; take pose and background from the prompt",
	}); err != nil {
		return fmt.Errorf("the portrait of %s: %w", c.Slug, err)
	}
	decided, err := sc.decisions(append(c.Aliases(), c.Slug, c.Name)...)
	rule := sentences(c.Description, labelled("Always", c.Identity()), labelled("Style", c.Style()), decided,
		labelled("Never show", c.Avoid()))
	if rule != "" {
		sc.rules = append(sc.rules, c.Name+": "+rule)
		sc.castRules = append(sc.castRules, c.Name+": "+rule)
	}
	return err
}

func (sc *scene) addReferences(names []string) error {
	for _, name := range names {
		reference, err := sc.library.Get(library.Reference, name)
		if err != nil {
			return err
		}
		images := reference.Images()
		if len(images) == 0 {
			return fmt.Errorf("the reference %s has no image; "+
				"leave it out, or have the user run `rind reference add %[1]s --update --image FILE`", reference.Slug)
		}
		decided, err := sc.decisions(append(reference.Aliases(), reference.Slug, reference.Name)...)
		if err == nil {
			err = sc.attach(attachment{path: images[0], role: sentences("a reference for "+reference.Name, reference.Description, decided)})
		}
		if err != nil {
			return fmt.Errorf("the reference %s: %w", reference.Slug, err)
		}
		if !slices.Contains(sc.references, reference.Slug) {
			sc.references = append(sc.references, reference.Slug)
		}
	}
	return nil
}

// decisions returns, as text, the space's decisions in force on any of the targets.
func (sc *scene) decisions(targets ...string) (string, error) {
	if sc.space == "" {
		return "", nil
	}
	all, err := sc.spaces.ActiveDecisions(sc.space, targets...)
	return sc.quote(all), err
}

func (sc *scene) quote(decisions []space.Decision) string {
	if len(decisions) > maxRules {
		sc.notes = append(sc.notes,
			fmt.Sprintf("of %d decisions on %s, the %d weightiest were sent", len(decisions), decisions[0].Target, maxRules))
	}
	var texts []string
	for _, d := range decisions[:min(len(decisions), maxRules)] {
		texts = append(texts, d.Decision)
	}
	return sentences(texts...)
}

// addStyle adds the canon's visual style and the decisions about it. Until the
// canon has one, the founding decision is the best word on the look.
func (sc *scene) addStyle() error {
	if sc.space == "" {
		return nil
	}
	style, err := sc.spaces.VisualStyle(sc.space)
	if err != nil {
		return err
	}
	all, err := sc.spaces.ActiveDecisions(sc.space)
	all = slices.DeleteFunc(all, func(d space.Decision) bool {
		if d.Target == space.Founding {
			return style != ""
		}
		return !aboutLook(d)
	})
	if text := strings.TrimSpace(style + "\n" + sc.quote(all)); text != "" {
		sc.rules = append(sc.rules, "The series' visual style, which outranks any other style above:\n"+text)
	}
	return err
}

func aboutLook(d space.Decision) bool {
	subject := words.Split(d.Scope + " " + d.Target + " " + d.About)
	has := func(terms ...string) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return subject.Has(words.Split(term)) })
	}
	return has("visual", "visuals", "style", "look", "palette", "color", "colour", "lighting", "composition",
		"image", "images", "art", "视觉", "画风", "风格", "配色") &&
		!has("character", "caption", "writing", "voice", "文案")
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
		[]string{sc.prompt, strings.Join(roles, "\n"), strings.Join(sc.rules, "\n")},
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
		} else if strings.TrimRight(text, ".!?。！？") == text {
			text += "."
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}
