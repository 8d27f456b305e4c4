package library

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/base/words"
)

// MaxText is the most bytes in an item's name, description, aliases or traits.
const MaxText = 2000

// A Change is what to set on an item. What is nil stays as it is.
type Change struct {
	Name, Description            *string
	Role, Identity, Style, Avoid *string
	Voice                        *string
	Tags, Aliases                []string
	// Images are the paths of pictures to add. One that the item has is not added again.
	Images []string
	// Uploads are more pictures to add, which are in no file.
	Uploads []Upload
	// Default names the picture that comes first: one the item has, or one of Images.
	Default string
	// Sheet says whether Images, or else the picture that comes first, show a character
	// in several views. Left nil, the record of a drawing decides.
	Sheet *bool
	// Look names a character's look, which is made if need be. Outfit, Images, Default and Sheet are then the look's.
	Look   string
	Outfit *string
}

// An Upload is a picture's content, and the name by which errors call it.
type Upload struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func (c Change) addsPictures() bool { return len(c.Images)+len(c.Uploads) > 0 }

// oneLine is a text as it is stored.
func oneLine(text string) string {
	return words.Line(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD"))
}

// apply sets all of the change but its pictures and its look.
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
		keyRole: c.Role, keyIdentity: c.Identity, keyStyle: c.Style, keyAvoid: c.Avoid, keyOutfit: c.Outfit, keyVoice: c.Voice,
	} {
		if value == nil {
			continue
		}
		switch text := oneLine(*value); {
		case len(text) > MaxText:
			return fmt.Errorf("%s is %d bytes, over the limit of %d; shorten it", key, len(text), MaxText)
		case key == keyOutfit && c.Look != "": // it goes in the look's own file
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
