package images

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A member is a character in a picture. The zero look is the usual one.
type member struct {
	library.Item
	look library.Look
}

// addCast adds the characters asked for, as "slug" or "slug:look". Only when
// that list is nil are they whoever the text names.
func (sc *scene) addCast(asked []string, text string) error {
	if asked == nil {
		return sc.addNamed(text)
	}
	for _, typed := range asked {
		name, lookName := storyboard.SplitLook(typed)
		character, err := sc.library.Get(library.Character, name)
		if err != nil {
			return err
		}
		m := member{Item: character}
		if lookName != "" {
			if m.look, err = character.Look(lookName); err != nil {
				return err
			}
		}
		if len(m.pictures()) == 0 && m.Description+m.Identity() == "" {
			return fmt.Errorf("the character %s has no portrait and no description; give one with save_character", m.Slug)
		}
		if err := sc.addMember(m); err != nil {
			return err
		}
	}
	return nil
}

func (sc *scene) addNamed(text string) error {
	if mentions(text, "nobody in", "no one in", "no people", "no characters", "空无一人", "没有人物", "不要人物") {
		return nil
	}
	// The names of a character that can't be read are unknown, so the text may hold one.
	broken := sc.library.Broken(library.Character)
	if len(broken) > 0 {
		slug := slices.Min(slices.Collect(maps.Keys(broken)))
		return fmt.Errorf("the character %s is broken: %w", slug, broken[slug])
	}
	all, err := sc.library.List(library.Character)
	if err != nil {
		return err
	}
	deserted := mentions(text, "nobody", "no one", "无人", "没人")
	for _, character := range named(all, text) {
		if deserted && !appears(text, character) {
			continue
		}
		if err := sc.addMember(member{Item: character}); err != nil {
			return err
		}
	}
	return nil
}

// appears reports whether a text names a character other than as an owner, as in "Bao's cup".
func appears(text string, character library.Item) bool {
	for _, name := range namesOf(character) {
		for _, mark := range possessives() {
			text = strings.ReplaceAll(text, name+mark, " ")
		}
	}
	return len(named([]library.Item{character}, text)) > 0
}

func possessives() []string { return []string{"'", "’", "的"} }

// avoidMarkers start the part of a prompt that says what must not be in the picture.
func avoidMarkers() []string { return []string{"Avoid:", "避免："} }

// named finds the characters that a prompt puts in the picture. Letter case
// counts here, or every rose would bring in the portrait of Rose.
func named(characters []library.Item, prompt string) []library.Item {
	for _, marker := range avoidMarkers() {
		prompt, _, _ = strings.Cut(prompt, marker)
	}
	phrase := words.Split(prompt)
	return slices.DeleteFunc(library.Named(characters, phrase), func(c library.Item) bool {
		return !slices.ContainsFunc(namesOf(c), func(name string) bool {
			if strings.ContainsAny(name, " -") {
				return phrase.Has(words.Split(name))
			}
			return strings.Contains(prompt, name) && (name != c.Slug || name == c.Name)
		})
	})
}

func namesOf(item library.Item) []string {
	names := append(item.Aliases(), item.Name, item.Slug)
	if given, _, several := strings.Cut(item.Name, " "); several && item.Kind == library.Character {
		names = append(names, given)
	}
	return names
}

// pictures returns the look's pictures, or the character's own if it has none.
func (m member) pictures() []string {
	if len(m.look.Images) > 0 {
		return m.look.Images
	}
	return m.Images()
}

func (sc *scene) has(slug string) bool {
	return slices.ContainsFunc(sc.cast, func(m member) bool { return m.Slug == slug })
}

func (sc *scene) addMember(m member) error {
	if sc.has(m.Slug) {
		return nil
	}
	sc.cast = append(sc.cast, m)
	pictures := m.pictures()
	if len(pictures) == 0 {
		sc.notes = append(sc.notes, m.Slug+" has no portrait, and was drawn from the description")
		return nil
	}
	clothes := ""
	switch {
	case len(m.look.Images) > 0:
		clothes = " and these clothes"
	case m.look.Name != "":
		clothes = ", but not the clothes"
	}
	if err := sc.attach(attachment{path: pictures[0], portrait: m.Name, role: sc.portraitRole(m.Item, pictures[0], clothes)}); err != nil {
		return fmt.Errorf("the portrait of %s: %w", m.Slug, err)
	}
	return nil
}

func (sc *scene) portraitRole(character library.Item, path, clothes string) string {
	what := "the portrait of " + character.Name
	if character.IsSheet(path) {
		what = "a sheet that shows one character, " + character.Name + ", in several views; draw " + character.Name + " once"
	}
	if sc.editing {
		return what + ". Use it only to keep the face, hair, age and build true"
	}
	return what + ". Keep this face, hair, age and build" + clothes + "; take pose and background from the prompt"
}

const neverShow = "Never show"

// rule returns all that must hold of a character, given the decisions about them.
func (m member) rule(decided []string) string {
	description, identity, outfit := m.Description, m.Identity(), labelled("Wears, unless the scene says otherwise", m.Outfit())
	if m.look.Name != "" {
		description, identity, outfit = withoutClothes(description), withoutClothes(identity), ""
	}
	rule := sentences(description, labelled("Always", identity), outfit, labelled("Style", m.Style()), sentences(decided...),
		labelled(neverShow, m.Avoid()))
	if m.look.Name != "" {
		worn := cmp.Or(m.look.Outfit, "the look \""+m.look.Name+"\"")
		rule = sentences(rule, "In this picture, in place of the usual clothes: "+worn)
	}
	return rule
}

// withoutClothes drops the clauses that name a garment, which a look replaces.
// People write the usual outfit into a character's identity.
func withoutClothes(traits string) string {
	clauses := strings.FieldsFunc(traits, func(r rune) bool { return strings.ContainsRune(",;，；、。", r) })
	clauses = slices.DeleteFunc(clauses, func(clause string) bool {
		return mentions(clause, "apron", "coat", "raincoat", "jacket", "shirt", "t-shirt", "blouse", "dress", "skirt", "trousers", "pants",
			"jeans", "shorts", "sweater", "jumper", "hoodie", "cardigan", "vest", "waistcoat", "suit", "uniform", "overalls", "robe",
			"kimono", "boots", "shoes", "sneakers", "outfit", "围裙", "外套", "衬衫", "裙", "裤", "毛衣", "卫衣", "制服", "西装", "鞋", "靴", "身穿", "穿着")
	})
	for i := range clauses {
		clauses[i] = strings.TrimSpace(clauses[i])
	}
	return strings.Join(clauses, ", ")
}
