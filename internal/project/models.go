package project

import (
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
	if provider, model, ok := strings.Cut(text, ":"); ok && slices.Contains(p.ProviderNames(), strings.ToLower(provider)) {
		return ModelRef{strings.ToLower(provider), model}
	}
	return ModelRef{Model: text}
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
