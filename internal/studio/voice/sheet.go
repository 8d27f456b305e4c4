package voice

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

// A Kind is a kind of speaker.
type Kind string

// The kinds. A stranger speaks in a storyboard, but is not in the library.
const (
	Character Kind = "character"
	Narrator  Kind = "narrator"
	Stranger  Kind = "stranger"
)

// A role is someone who needs a voice.
type role struct {
	kind Kind
	// id is a character's slug, a narrator's space, or a stranger's folded name.
	id string
	// speaker is as in a [cue], and name is for the user.
	speaker, name string
	// chosen is the voice in the character's or the space's own file.
	chosen           string
	gender, language string
}

func (r role) key() string { return string(r.kind) + "/" + r.id }

func characterRole(it library.Item) role {
	return role{kind: Character, id: it.Slug, name: it.Name, chosen: it.Voice(), gender: genderIn(it.Description, it.Identity())}
}

func narratorRole(in space.Space) role {
	name := "the narrator"
	if in.ID != "" {
		name += " of " + in.ID
	}
	return role{kind: Narrator, id: in.ID, name: name, chosen: strings.TrimSpace(in.Narrator)}
}

func (s *Studio) roleOf(in space.Space, speaker string) (role, error) {
	if speaker != "" {
		it, err := s.library.At(library.Character, speaker)
		if !errors.Is(err, fs.ErrNotExist) {
			return characterRole(it), err
		}
	}
	if speaker != "" && !strings.EqualFold(speaker, "narrator") {
		return role{kind: Stranger, id: words.Fold(speaker), name: speaker, gender: genderIn(speaker)}, nil
	}
	if stored, err := s.spaces.Get(in.ID); err == nil && in.Narrator == "" {
		in = stored // it may have been given one since the caller read it
	}
	return narratorRole(in), nil
}

// A sheet is voices.json: the voice that each role has with each family of
// models. It lets a user change models, and back, without losing a choice.
type sheet struct {
	Models map[string]map[string]part `json:"models"`
}

type part struct {
	Voice string `json:"voice"`
	// Chosen is what the role's own file said then. It differs from Voice if that stands in for another model's.
	Chosen string `json:"chosen,omitempty"`
	// Language and Gender are what the model said of Voice, so that it needn't be asked again.
	Language string `json:"language,omitempty"`
	Gender   string `json:"gender,omitempty"`
}

func (s *Studio) sheetPath() string { return filepath.Join(s.config.Home.Dir, "voices.json") }

func (s *Studio) readSheet() (sheet, error) {
	read, err := disk.ReadJSON[sheet](s.sheetPath())
	if errors.Is(err, fs.ErrNotExist) {
		return sheet{}, nil
	}
	return read, err
}

// readCast returns the sheet, and a role for each speaker of a script.
func (s *Studio) readCast(in space.Space, script []cue) (sheet, []role, error) {
	var roles []role
	seen := map[string]bool{}
	for _, line := range script {
		if line.text == "" || seen[line.speaker] {
			continue
		}
		seen[line.speaker] = true
		r, err := s.roleOf(in, line.speaker)
		if err != nil {
			return sheet{}, nil, err
		}
		r.speaker, r.language = line.speaker, languageOf(line.speaker, script)
		roles = append(roles, r)
	}
	read, err := s.readSheet()
	return read, roles, err
}

// languageOf returns the language that a speaker says most in.
func languageOf(speaker string, script []cue) (most string) {
	said := map[string]int{}
	for _, line := range script {
		if line.speaker != speaker {
			continue
		}
		said[line.language] += len(line.text)
		if said[line.language] > said[most] {
			most = line.language
		}
	}
	return most
}

// settled returns the voice that a role has with a model, unless the user has chosen anew.
func (sh sheet) settled(model Model, r role) (part, bool) {
	if p := sh.Models[model.Family][r.key()]; p.Voice != "" && p.Chosen == r.chosen {
		return p, true
	}
	return part{}, false
}

// genderOf returns the gender of a voice that has been in use, or "".
func (sh sheet) genderOf(voice string) string {
	for _, parts := range sh.Models {
		for _, p := range parts {
			if p.Gender != "" && strings.EqualFold(p.Voice, voice) {
				return p.Gender
			}
		}
	}
	return ""
}

func anyFamily(string) bool { return true }

// knows reports whether a voice has been in use, which tells it from a slip of the hand.
func (sh sheet) knows(voice string, counts func(family string) bool) bool {
	for family, parts := range sh.Models {
		for _, p := range parts {
			if counts(family) && (strings.EqualFold(p.Voice, voice) || strings.EqualFold(p.Chosen, voice)) {
				return true
			}
		}
	}
	return false
}
