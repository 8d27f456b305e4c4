package catalog

import "strings"

// A Provider is a service that works without being defined in the settings.
type Provider struct {
	Name, Label string
	// API is "chat", "responses", "anthropic" or "gemini".
	API      string
	BaseURL  string
	NeedsKey bool
	// TextModels and ImageModels are suggestions, the default first.
	TextModels, ImageModels []string
}

// EnvPrefix goes before API_KEY and BASE_URL, for a provider that needs a key: "OPENAI_".
func (p Provider) EnvPrefix() string { return strings.ToUpper(p.Name) + "_" }

// Named returns a built-in provider, or the zero Provider.
func Named(name string) Provider {
	for _, p := range Providers() {
		if p.Name == name {
			return p
		}
	}
	return Provider{}
}

// Providers returns the built-in providers, in the order in which to offer them.
func Providers() []Provider {
	return []Provider{
		{
			Name: "openrouter", Label: "OpenRouter", API: "chat", BaseURL: "https://openrouter.ai/api/v1", NeedsKey: true,
			TextModels: []string{
				"anthropic/claude-sonnet-5", "anthropic/claude-opus-5",
				"openai/gpt-5.6-sol", "openai/gpt-5.6-luna", "google/gemini-3.7-flash",
			},
			ImageModels: []string{"google/gemini-nano-banana-2.1", "google/gemini-3-pro-image", "openai/gpt-image-2"},
		},
		{
			Name: "openai", Label: "OpenAI", API: "responses", BaseURL: "https://api.openai.com/v1", NeedsKey: true,
			TextModels:  []string{"gpt-6.1-sol", "gpt-6-astra", "gpt-6-luna", "gpt-5.6-sol"},
			ImageModels: []string{"gpt-image-2.5-flare", "gpt-image-2.5-sunburst", "gpt-image-2"},
		},
		{
			Name: "anthropic", Label: "Anthropic", API: "anthropic", BaseURL: "https://api.anthropic.com", NeedsKey: true,
			TextModels: []string{"claude-sonnet-5-5", "claude-opus-5-5", "claude-haiku-5-5", "claude-sonnet-5"},
		},
		{
			Name: "gemini", Label: "Google Gemini", API: "gemini", BaseURL: "https://generativelanguage.googleapis.com", NeedsKey: true,
			TextModels:  []string{"gemini-3.8-flash", "gemini-3.1-pro-preview", "gemini-3.5-flash-lite"},
			ImageModels: []string{"gemini-nano-banana-2.1", "gemini-3-pro-image", "gemini-3.1-flash-lite-image"},
		},
		{Name: "ollama", Label: "Ollama (local)", API: "chat", BaseURL: "http://localhost:11434/v1"},
		{Name: "llamacpp", Label: "llama.cpp (local)", API: "chat", BaseURL: "http://localhost:8080/v1"},
		{Name: "lmstudio", Label: "LM Studio (local)", API: "chat", BaseURL: "http://localhost:1234/v1"},
	}
}
