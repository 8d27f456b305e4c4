package voice

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// listTimeout is how long setting a voice waits for a server's list.
const listTimeout = 2 * time.Second

// offerNow returns the voices of the model in use. It lists none if there is no model, or it can't be asked.
func (s *Studio) offerNow(ctx context.Context) offer {
	model, err := s.Model()
	if err != nil {
		return offer{}
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	listed, _ := model.Voices(ctx) // speaking reports a model that fails
	return offer{model, listed}
}

// Check lists the model's voices in an error, if a voice is none of them and was never in use with another
// model. Any voice passes while there is no list to hold it against.
func (s *Studio) Check(ctx context.Context, voice string) error {
	voice = strings.TrimSpace(voice)
	offer := s.offerNow(ctx)
	if _, has := offer.find(voice); has || len(offer.listed) == 0 {
		return nil
	}
	read, err := s.readSheet()
	if err != nil || read.knows(voice, anyFamily) {
		return err
	}
	return fmt.Errorf("the speech model in use has no voice %q; %s", voice, offer)
}

// Remember notes which of the voices that characters and narrators have been set are the model's.
// Under another model they then get a stand-in, even if they have never spoken.
func (s *Studio) Remember(ctx context.Context) error {
	offer := s.offerNow(ctx)
	if len(offer.listed) == 0 {
		return nil
	}
	return s.config.Home.Lock("voices", func() error {
		roles, err := s.everyRole()
		if err != nil {
			return err
		}
		c := casting{offer: offer, parts: map[string]part{}}
		c.sheet, err = s.readSheet()
		if err != nil {
			return err
		}
		for _, r := range roles {
			if voice, has := offer.find(r.chosen); has {
				c.parts[r.key()] = offer.part(voice, r.chosen)
			}
		}
		return s.store(c, nil)
	})
}
