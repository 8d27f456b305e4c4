package voice

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
)

// cast returns each speaker's voice, and stores those that are new.
func (s *Studio) cast(ctx context.Context, model Model, in space.Space, script []cue) (map[string]part, []string, error) {
	read, roles, err := s.readCast(in, script)
	if err != nil {
		return nil, nil, err
	}
	voices := map[string]part{}
	for _, r := range roles {
		if voice, ok := read.settled(model, r); ok {
			voices[r.speaker] = voice
		}
	}
	// A server isn't asked again, so that kept lines need no network. A program's voices come and go with its files.
	if len(voices) == len(roles) && !model.isProgram() {
		return voices, nil, nil
	}
	listed, err := model.Voices(ctx)
	if err != nil {
		return nil, nil, err
	}
	c := casting{offer: offer{model, listed}, parts: map[string]part{}}
	err = s.config.Home.Lock("voices", func() (err error) {
		c.sheet, roles, err = s.readCast(in, script)
		if err != nil {
			return err
		}
		c.others, err = s.everyRole()
		if err != nil {
			return err
		}
		if err := c.fill(roles); err != nil {
			return err
		}
		return s.store(c, roles)
	})
	if err != nil {
		return nil, nil, err
	}
	for _, r := range roles {
		voices[r.speaker] = c.parts[r.key()]
	}
	return voices, c.notes, nil
}

// A casting gives roles their voices with one model.
type casting struct {
	offer offer
	sheet sheet
	// others are the project's characters and narrators, whose voices are avoided if there are enough.
	others []role
	parts  map[string]part
	notes  []string
}

func (c *casting) fill(roles []role) error {
	var open []role
	for _, r := range roles {
		voice, err := c.keep(r)
		if err != nil {
			return err
		}
		if voice == "" {
			r.gender = cmp.Or(c.sheet.genderOf(r.chosen), r.gender) // a stand-in is like the voice that it stands in for
			open = append(open, r)
		} else {
			c.parts[r.key()] = c.offer.part(voice, r.chosen)
		}
	}
	// Those whom fewer voices suit go first.
	sorting.Stable(open, func(a, b role) int { return min(len(b.gender), 1) - min(len(a.gender), 1) })
	for _, r := range open {
		if _, done := c.parts[r.key()]; !done { // a stranger may be spelt in two ways
			c.give(r)
		}
	}
	return nil
}

// keep returns the voice that a role has already, or "" if it needs one.
func (c *casting) keep(r role) (string, error) {
	model := c.offer.model
	before := c.sheet.Models[model.Family][r.key()]
	earlier, stillThere := c.offer.find(before.Voice)
	chosen, offered := c.offer.find(r.chosen)
	if len(c.offer.listed) == 0 { // such a server is offered any name but another model's
		elsewhere := c.sheet.knows(r.chosen, func(family string) bool { return family != model.Family })
		offered = offered && (!elsewhere || strings.EqualFold(before.Voice, r.chosen))
	}
	switch {
	case offered:
		return chosen, nil
	case r.chosen != "" && !c.sheet.knows(r.chosen, anyFamily):
		return "", fmt.Errorf("there is no voice %q for %s; %s. Set one with `%s`, or name the model that has it with --speech-model",
			r.chosen, r.name, c.offer, r.command())
	case stillThere && before.Chosen == r.chosen:
		return earlier, nil
	case stillThere && r.chosen != "":
		c.notes = append(c.notes, c.standsIn(r, earlier)+".")
		return earlier, nil
	}
	return "", nil
}

func (c *casting) standsIn(r role, voice string) string {
	return fmt.Sprintf("The voice of %s stays %s, which %s lacks; with this model it is %s", r.name, r.chosen, c.offer.model.Family, voice)
}

func (c *casting) give(r role) {
	here, anywhere := map[string]int{}, map[string]int{}
	for _, p := range c.parts {
		here[p.Voice]++
	}
	for _, p := range c.sheet.Models[c.offer.model.Family] {
		anywhere[p.Voice]++
	}
	for _, other := range c.others {
		if voice, ok := c.offer.find(other.chosen); ok {
			anywhere[voice]++
		}
	}
	voice := c.offer.pick(r, here, anywhere)
	given := c.offer.part(voice.Name, r.chosen)
	note := c.standsIn(r, voice.Name)
	if r.chosen == "" {
		note = fmt.Sprintf("Gave %s the voice %s", r.name, voice.Name)
	}
	if here[voice.Name] > 0 {
		note += ", shared for want of more"
	}
	if !speaks(voice, r.language) {
		note += fmt.Sprintf(", though it speaks %s", voice.Language)
	}
	if r.hasFile() && r.chosen == "" {
		given.Chosen = voice.Name
		note += fmt.Sprintf("; `%s` changes it", r.command())
	}
	c.parts[r.key()] = given
	c.notes = append(c.notes, note+".")
}

func (r role) hasFile() bool { return r.kind != Stranger && r.id != "" }

func (r role) command() string {
	if r.kind == Narrator {
		return "rind space set " + r.id + " --narrator NAME"
	}
	return "rind character add " + r.id + " --update --voice NAME"
}

// store writes the roles' own files first: the sheet can be made again from them.
func (s *Studio) store(c casting, roles []role) error {
	for _, r := range roles {
		if !r.hasFile() || r.chosen != "" {
			continue
		}
		if err := s.choose(r, c.parts[r.key()].Voice); err != nil {
			return err
		}
	}
	family := c.offer.model.Family
	parts := map[string]part{}
	maps.Copy(parts, c.sheet.Models[family])
	maps.Copy(parts, c.parts)
	if maps.Equal(parts, c.sheet.Models[family]) {
		return nil
	}
	return disk.EditJSON(s.sheetPath(), 0o644, func(stored *sheet) error {
		if stored.Models == nil {
			stored.Models = map[string]map[string]part{}
		}
		stored.Models[family] = parts
		return nil
	})
}

func (s *Studio) choose(r role, voice string) error {
	if r.kind == Character {
		_, err := s.library.Update(library.Character, r.id, library.Change{Voice: &voice})
		return err
	}
	_, err := s.spaces.SetFormat(r.id, func(format *space.Format) error {
		format.Narrator = voice
		return nil
	})
	return err
}

// everyRole returns the project's characters, then its narrators.
func (s *Studio) everyRole() ([]role, error) {
	characters, err := s.library.List(library.Character)
	if err != nil {
		return nil, err
	}
	spaces, err := s.spaces.List()
	var roles []role
	for _, it := range characters {
		roles = append(roles, characterRole(it))
	}
	for _, in := range spaces {
		roles = append(roles, narratorRole(in))
	}
	return roles, err
}
