package voice

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// A Speaker is someone who has a voice, or will be given one.
type Speaker struct {
	Kind Kind `json:"kind"`
	// ID is a character's slug, a narrator's space, or a stranger's name.
	ID string `json:"id"`
	// Voice is the stored choice. StandIn replaces it with the model in use, which lacks it.
	Voice   string `json:"voice"`
	StandIn string `json:"stand_in,omitempty"`
}

// A Listing is who has which voice, and the voices of the model in use.
type Listing struct {
	// Model is empty if there is none.
	Model    string    `json:"model"`
	Speakers []Speaker `json:"speakers"`
	Voices   []Listed  `json:"voices"`
	// Problem says why the model's voices are missing.
	Problem string `json:"problem,omitempty"`
}

// Listed is one of a model's voices.
type Listed struct {
	Name     string `json:"name"`
	Language string `json:"language,omitempty"`
	Gender   string `json:"gender,omitempty"`
	Sound    string `json:"sound,omitempty"`
}

// List costs nothing and writes nothing. It names the speakers even if the model can't be reached.
func (s *Studio) List(ctx context.Context) (Listing, error) {
	list := Listing{Speakers: []Speaker{}, Voices: []Listed{}}
	model, err := s.Model()
	if err == nil {
		list.Model = model.Name()
		list.Voices, err = voicesOf(ctx, model)
	}
	if err != nil {
		list.Problem = err.Error()
	}
	read, err := s.readSheet()
	if err != nil {
		return Listing{}, err
	}
	roles, err := s.everyRole()
	if err != nil {
		return Listing{}, err
	}
	for _, r := range roles {
		speaker := Speaker{Kind: r.kind, ID: r.id, Voice: r.chosen}
		if p, _ := read.settled(model, r); !strings.EqualFold(p.Voice, r.chosen) {
			speaker.StandIn = p.Voice
		}
		list.Speakers = append(list.Speakers, speaker)
	}
	parts := read.Models[model.Family]
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		if name, is := strings.CutPrefix(key, role{kind: Stranger}.key()); is {
			list.Speakers = append(list.Speakers, Speaker{Kind: Stranger, ID: name, Voice: parts[key].Voice})
		}
	}
	return list, ctx.Err()
}

func voicesOf(ctx context.Context, model Model) ([]Listed, error) {
	voices, err := model.Voices(ctx)
	listed := make([]Listed, len(voices))
	for i, voice := range voices {
		listed[i] = Listed(voice)
	}
	return listed, err
}
