package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A ModelRef names a model. The zero value is no model.
type ModelRef struct{ Provider, Model string }

func (m ModelRef) String() string {
	if m.Model == "" {
		return ""
	}
	return m.Provider + ":" + m.Model
}

// SplitModel splits at the first colon only when a known provider precedes
// it, since model ids such as "qwen3:8b" hold colons too.
func (p *Project) SplitModel(text string) ModelRef {
	text = strings.TrimSpace(text)
	provider, model, ok := strings.Cut(text, ":")
	provider = strings.ToLower(provider)
	if ok && slices.Contains(p.ProviderNames(), provider) && !p.ollamaTag(provider, model) {
		return ModelRef{provider, model}
	}
	return ModelRef{Model: text}
}

// ollamaTag tells Ollama's "mistral:7b" and "mistral:latest" from the Mistral
// service's ids, which start with a letter and hold a hyphen.
func (p *Project) ollamaTag(provider, model string) bool {
	if provider != "mistral" || model == "" || p.Account(provider).BaseURL != "" {
		return false
	}
	return !strings.Contains(model, "-") || model[0] >= '0' && model[0] <= '9'
}

// TextModel returns the text model in force. Its provider is empty if none is
// named and none has a key.
func (p *Project) TextModel() ModelRef { return p.ParseModel(p.Get(Model).Value) }

// ParseModel reads a text model's name, whose provider may be left out.
func (p *Project) ParseModel(text string) ModelRef {
	return p.complete(text, p.Get(Provider).Value, []string{"anthropic", "openai", "openrouter", "gemini"})
}

// ImageModel returns the image model in force, or no model.
func (p *Project) ImageModel() ModelRef { return p.ParseImageModel(p.Get(ImageModel).Value) }

// ParseImageModel is [Project.ParseModel] for image models, where "none" is no model.
func (p *Project) ParseImageModel(text string) ModelRef {
	if text == "" || strings.EqualFold(text, "none") {
		return ModelRef{}
	}
	candidates := []string{"openrouter", "openai", "gemini"}
	if same := p.TextModel().Provider; slices.Contains(candidates, same) {
		candidates = append([]string{same}, candidates...)
	}
	return p.complete(text, p.Get(ImageProvider).Value, candidates)
}

// complete falls back on the first of the candidates that has a key.
func (p *Project) complete(text, provider string, candidates []string) ModelRef {
	ref := p.SplitModel(text)
	if ref.Provider == "" && provider != "auto" {
		ref.Provider = provider
	}
	if i := slices.IndexFunc(candidates, func(name string) bool { return p.Account(name).Key != "" }); ref.Provider == "" && i >= 0 {
		ref.Provider = candidates[i]
	}
	return ref
}

// The speech models that need no account, as [ModelRef.Provider] has them.
const (
	NoSpeech     = "none"
	SystemSpeech = "system"
	Piper        = "piper"
)

// ParseSpeechModel reads a value of [SpeechModel]. An empty one is the system's voice.
func ParseSpeechModel(text string) (ModelRef, error) {
	provider, model, _ := strings.Cut(text, ":")
	ref := ModelRef{cmp.Or(strings.ToLower(strings.TrimSpace(provider)), SystemSpeech), strings.TrimSpace(model)}
	takesModel := ref.Provider != NoSpeech && ref.Provider != SystemSpeech
	if takesModel != (ref.Model != "") {
		return ModelRef{}, fmt.Errorf("the speech model can't be %q; use PROVIDER:MODEL, piper:FOLDER, system or none", text)
	}
	return ref, nil
}
