// Package setup holds what follows from a project's settings: its models, its
// instruction files and its workers. A command can change the settings while runs go on.
package setup

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/app/prompts"
	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/voice"
	"github.com/rind/rind/internal/tools/workers"
	"github.com/rind/rind/llm"
)

// Overrides are what flags decide, whatever the settings say.
type Overrides struct {
	// BaseURL and ImageBaseURL replace the address of the providers in force at the start.
	BaseURL, ImageBaseURL string
	// SpeechModel replaces the setting.
	SpeechModel string
	// NoDrawing leaves the image model out.
	NoDrawing bool
	// Demo, if set, stands in for every model.
	Demo *Script
}

// A Script is the demo's models.
type Script struct {
	Text  llm.Model
	Image llm.ImageModel
}

// Settings hold the [Setup] in force. They are safe for concurrent use.
type Settings struct {
	Overrides
	policy *policy.Policy
	// first is the project as it was at the start.
	first   *project.Project
	current atomic.Pointer[Setup]
}

// New reads a project's instruction files, commands and workers. It calls no model.
func New(p *project.Project, guard *policy.Policy, overrides Overrides) *Settings {
	s := &Settings{Overrides: overrides, policy: guard, first: p}
	s.current.Store(s.newSetup(p))
	return s
}

// Current returns the setup in force.
func (s *Settings) Current() *Setup { return s.current.Load() }

// Save stores settings in project.json, or config.json outside a project, and
// puts them in force over any flag. It returns the file's name.
func (s *Settings) Save(values project.Values) (string, error) {
	p := s.Current().Project
	path := cmp.Or(p.FilePath(), p.ConfigPath())
	if err := p.SetIn(path, values); err != nil {
		return "", err
	}
	p, err := p.With(values)
	if err != nil {
		return "", err
	}
	s.current.Store(s.newSetup(p))
	return p.Short(path), nil
}

// A Setup is what follows from the settings as they stood at one moment.
type Setup struct {
	Project *project.Project
	// Instructions is the text of the InstructionFiles.
	Instructions     string
	InstructionFiles []string
	Workers          []workers.Definition
	Prompts          []prompts.Prompt
	// These say what became of the files.
	InstructionNotes, PromptNotes []places.Note
	WorkerProblems                []string
	// Problems name the files of every kind that couldn't be used.
	Problems []string

	settings *Settings
	image    func() (pricedImageModel, error)

	mu sync.Mutex
	// models are kept, since an adapter learns what its server takes.
	models map[project.ModelRef]llm.Model
	facts  map[string]agent.Facts
}

type pricedImageModel struct {
	model llm.ImageModel
	price *llm.Price
}

func (s *Settings) newSetup(p *project.Project) *Setup {
	next := &Setup{settings: s, Project: p, models: map[project.ModelRef]llm.Model{}, facts: map[string]agent.Facts{}}
	next.readFiles(s.policy)
	next.image = sync.OnceValues(next.openImageModel)
	return next
}

// CanDraw reports whether there is an image model to use.
func (s *Setup) CanDraw() bool { return s.Project.ImageModel().Model != "" && !s.settings.NoDrawing }

// Image returns the image model, and its price if that is known.
func (s *Setup) Image() (llm.ImageModel, *llm.Price, error) {
	image, err := s.image()
	return image.model, image.price, err
}

func (s *Setup) openImageModel() (pricedImageModel, error) {
	if demo := s.settings.Demo; demo != nil {
		return pricedImageModel{model: demo.Image}, nil
	}
	ref, baseURL := s.Project.ImageModel(), ""
	if ref.Provider == s.settings.first.ImageModel().Provider {
		baseURL = s.settings.ImageBaseURL
	}
	model, price, err := provider.Image(s.Project, ref, baseURL)
	return pricedImageModel{model, price}, err
}

// Speech returns the speech model. The demo, which must cost nothing, has the system's voice unless a flag names another.
func (s *Setup) Speech() (voice.Model, error) {
	setting := s.Project.Get(project.SpeechModel).Value
	if s.settings.Demo != nil {
		setting = project.SystemSpeech
	}
	return provider.Speech(s.Project, cmp.Or(s.settings.SpeechModel, setting), s.settings.policy.Environ)
}

// Vision returns the model that reviews pictures.
func (s *Setup) Vision() (llm.Model, *llm.Price, error) {
	return provider.Vision(s.Project, s.baseURL(s.Project.TextModel()))
}

func (s *Setup) baseURL(ref project.ModelRef) string {
	if ref.Provider != s.settings.first.TextModel().Provider {
		return ""
	}
	return s.settings.BaseURL
}

// Text returns a text model.
func (s *Setup) Text(ref project.ModelRef) (llm.Model, error) {
	if demo := s.settings.Demo; demo != nil {
		return demo.Text, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if model := s.models[ref]; model != nil {
		return model, nil
	}
	model, err := provider.Text(s.Project, ref, s.baseURL(ref))
	if err == nil {
		s.models[ref] = model
	}
	return model, err
}

// Facts returns what is known of a model, by its name.
func (s *Setup) Facts(model string) agent.Facts {
	s.mu.Lock()
	defer s.mu.Unlock()
	facts, ok := s.facts[model]
	if !ok {
		facts = provider.Facts(s.Project, model)
		s.facts[model] = facts
	}
	return facts
}
