package voice

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/llm"
)

// Audition speaks a text as a character, as "narrator", or in one of the model's
// voices. An empty text is a sample. A speaker with no voice is given one, as by [Studio.Speak].
func (s *Studio) Audition(ctx context.Context, call *agent.Call, in space.Space, who, text string) (artifact.Artifact, []string, error) {
	model, err := s.Model()
	if err != nil {
		return artifact.Artifact{}, nil, err
	}
	if text == "" {
		text = sample(in.Language)
	}
	lines := []storyboard.Line{{Text: text}}
	line := scriptOf(in, lines)[0]
	if line.text == "" {
		return artifact.Artifact{}, nil, fmt.Errorf("%.40q has nothing to pronounce; give some words", text)
	}
	var kept []artifact.Artifact
	var notes []string
	character, err := s.library.Get(library.Character, who)
	switch {
	case err == nil || strings.EqualFold(who, "narrator"):
		lines[0].Speaker = character.Slug
		kept, notes, err = s.Speak(ctx, call, in, lines)
	case errors.Is(err, fs.ErrNotExist):
		kept, notes, err = recorder{s, model, call, in.ID}.recordAs(ctx, who, line)
	}
	if err != nil {
		return artifact.Artifact{}, notes, err
	}
	return kept[0], notes, nil
}

// Sample speaks a few words in one of the model's voices, even if a character has that name.
func (s *Studio) Sample(ctx context.Context, call *agent.Call, in space.Space, voice string) (artifact.Artifact, error) {
	model, err := s.Model()
	if err != nil {
		return artifact.Artifact{}, err
	}
	line := scriptOf(in, []storyboard.Line{{Text: sample(in.Language)}})[0]
	kept, _, err := recorder{s, model, call, in.ID}.recordAs(ctx, voice, line)
	if err != nil {
		return artifact.Artifact{}, err
	}
	return kept[0], nil
}

// recordAs speaks a line in a voice that it gives to nobody.
func (r recorder) recordAs(ctx context.Context, voice string, line cue) ([]artifact.Artifact, []string, error) {
	listed, err := r.model.Voices(ctx)
	if err != nil {
		return nil, nil, err
	}
	offer := offer{r.model, listed}
	name, ok := offer.find(voice)
	if !ok {
		return nil, nil, fmt.Errorf("there is no character or voice %q; %s", voice, offer)
	}
	kept, err := r.recordAll(ctx, []llm.SpeechRequest{line.request(name)})
	return kept, r.model.misreadings([]cue{line}, map[string]part{line.speaker: offer.part(name, "")}), err
}

func sample(language string) string {
	switch primary, _, _ := strings.Cut(strings.ToLower(language), "-"); primary {
	case "zh":
		return "你好，这是我的声音。"
	case "ja":
		return "こんにちは。これがわたしのこえです。"
	case "", "en":
		return "Hello. This is how I sound."
	}
	return "1, 2, 3, 4, 5." // every language has words for these
}
