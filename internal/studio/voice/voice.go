// Package voice speaks a storyboard's lines. It gives each speaker a voice that
// lasts from episode to episode, and keeps each line so that it is paid for once.
package voice

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/language"
	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/voice/program"
	"github.com/rind/rind/llm"
)

// ErrNone is the reason that there is no model, when the user asked for none.
var ErrNone = errors.New("the speech model is none; name one with --speech-model, or `rind config set speech_model`")

// A Model is a speech model with what it costs.
type Model struct {
	llm.SpeechModel
	// Family names the models that have the same voices.
	Family string
	// Price is nil when unknown. Free is for the user's own machine.
	Price *llm.Price
	Free  bool
}

// OfProgram returns the model that a program is.
func OfProgram(p program.Program) Model { return Model{SpeechModel: p, Family: p.Name(), Free: true} }

func (m Model) isProgram() bool {
	_, is := m.SpeechModel.(program.Program)
	return is
}

func (m Model) nameFor(request llm.SpeechRequest) string {
	if p, is := m.SpeechModel.(program.Program); is {
		return p.ModelFor(request)
	}
	return m.Name()
}

// Config is what a [Studio] works with.
type Config struct {
	Home shelf.Home
	// Model fails with [ErrNone] or [program.ErrNoSystemVoice] if lines are to stay silent.
	Model func() (Model, error)
	// Session, if set, returns the id that goes into provenance.
	Session func() string
}

// A Studio is a project's voices. It is safe for use by several goroutines and processes.
type Studio struct {
	config    Config
	artifacts artifact.Store
	library   library.Store
	spaces    space.Store
}

// New returns a studio. It does no I/O.
func New(config Config) *Studio {
	home := config.Home
	return &Studio{config, artifact.Store{Home: home}, library.Store{Home: home}, space.Store{Home: home}}
}

// Model returns the speech model in use.
func (s *Studio) Model() (Model, error) { return s.config.Model() }

// Silent reports whether an error of [Studio.Model] only means that nothing is to be spoken.
func Silent(err error) bool {
	return errors.Is(err, ErrNone) || errors.Is(err, program.ErrNoSystemVoice)
}

// Speak returns each line's kept sound, in order, and a zero Artifact for a line with nothing
// to pronounce. A speaker is a character's slug or a stranger's name; narration, or no
// speaker, is the narrator. With no speech model, kept is nil. The notes hold after an error too.
func (s *Studio) Speak(
	ctx context.Context, call *agent.Call, in space.Space, lines []storyboard.Line,
) (kept []artifact.Artifact, notes []string, err error) {
	model, err := s.Model()
	switch {
	case errors.Is(err, ErrNone) || len(lines) == 0:
		return nil, nil, nil
	case Silent(err):
		return nil, []string{"Nothing is spoken: " + err.Error() + "."}, nil
	case err != nil:
		return nil, nil, err
	}
	script := scriptOf(in, lines)
	voices, notes, err := s.cast(ctx, model, in, script)
	if err != nil {
		return nil, notes, err
	}
	requests := make([]llm.SpeechRequest, len(script))
	for i, line := range script {
		requests[i] = line.request(voices[line.speaker].Voice)
	}
	notes = append(notes, model.misreadings(script, voices)...)
	kept, err = recorder{s, model, call, in.ID}.recordAll(ctx, requests)
	return kept, notes, err
}

// Estimate says how many of the lines aren't kept yet, and what they would cost
// in US dollars, which is nil if unknown. It sends and writes nothing.
func (s *Studio) Estimate(in space.Space, lines []storyboard.Line) (missing int, cost *float64, err error) {
	model, err := s.Model()
	if Silent(err) || len(lines) == 0 {
		return 0, new(0.0), nil
	}
	if err != nil {
		return 0, nil, err
	}
	script := scriptOf(in, lines)
	sheet, roles, err := s.readCast(in, script)
	if err != nil {
		return 0, nil, err
	}
	voices := map[string]string{}
	for _, r := range roles {
		settled, _ := sheet.settled(model, r)
		voices[r.speaker] = cmp.Or(settled.Voice, r.chosen, r.key()) // the key stands for a voice yet to be given
	}
	total := 0.0
	counted := map[string]bool{}
	for _, line := range script {
		request := line.request(voices[line.speaker])
		name := model.slug(request)
		if _, kept := s.find(name); kept || line.text == "" || counted[name] {
			continue
		}
		counted[name] = true
		total += model.estimate(request)
	}
	if len(counted) > 0 && model.Price == nil && !model.Free {
		return len(counted), nil, nil
	}
	return len(counted), &total, nil
}

// A cue is a line as it is spoken. Its speaker is empty for the narrator, and its text if it has no words.
type cue struct{ speaker, text, language string }

func (c cue) request(voice string) llm.SpeechRequest {
	return llm.SpeechRequest{Text: c.text, Voice: voice, Language: c.language}
}

func scriptOf(in space.Space, lines []storyboard.Line) []cue {
	expected, err := language.Parse(in.Language) // a file that was edited by hand may have a name
	if err != nil {
		expected = in.Language
	}
	script := make([]cue, len(lines))
	for i, line := range lines {
		if !strings.ContainsFunc(line.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
			continue
		}
		script[i] = cue{text: words.Line(line.Text), language: language.Of(line.Text, expected)}
		if line.Kind != storyboard.Narration {
			script[i].speaker = words.Line(line.Speaker)
		}
	}
	return script
}
