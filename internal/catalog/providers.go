package catalog

import (
	"cmp"
	"strings"
)

// ComfyUI names a built-in provider and its API. It only draws, and its models are the user's workflows.
const ComfyUI = "comfyui"

// A Provider is a service that works without being defined in the settings.
type Provider struct {
	Name, Label string
	// API is "chat", "responses", "anthropic", "gemini" or [ComfyUI].
	API string
	// BaseURL is empty if each account has its own.
	BaseURL  string
	NeedsKey bool
	// TextModels and ImageModels are suggestions, the default first.
	TextModels, ImageModels []string

	// keyVariable and urlVariable are set where the vendor's tools don't use the usual names.
	keyVariable, urlVariable string
}

func (p Provider) envPrefix() string { return strings.ToUpper(p.Name) + "_" }

// KeyVariable names the environment variable that holds the key.
func (p Provider) KeyVariable() string { return cmp.Or(p.keyVariable, p.envPrefix()+"API_KEY") }

// URLVariable names the environment variable that holds the address.
func (p Provider) URLVariable() string { return cmp.Or(p.urlVariable, p.envPrefix()+"BASE_URL") }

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
			ImageModels: []string{"google/gemini-nano-banana-2.1", "google/gemini-3-pro-image"},
		},
		{
			Name: "openai", Label: "OpenAI", API: "responses", BaseURL: "https://api.openai.com/v1", NeedsKey: true,
			TextModels:  []string{"gpt-6.1-sol", "gpt-6-astra", "gpt-6-luna", "gpt-5.6-sol"},
			ImageModels: []string{"gpt-image-2.5-flare", "gpt-image-2.5-sunburst"},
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
		{
			Name: "deepseek", Label: "DeepSeek", API: "chat", BaseURL: "https://api.deepseek.com/v1", NeedsKey: true,
			TextModels: []string{"deepseek-flash"},
		},
		{
			Name: "groq", Label: "Groq", API: "chat", BaseURL: "https://api.groq.com/openai/v1", NeedsKey: true,
			TextModels: []string{"qwen/qwen3.8-27b"},
		},
		{
			Name: "mistral", Label: "Mistral", API: "chat", BaseURL: "https://api.mistral.ai/v1", NeedsKey: true,
			TextModels: []string{"mistral-large-latest", "mistral-medium-latest", "mistral-small-latest"},
		},
		{
			Name: "xai", Label: "xAI", API: "chat", BaseURL: "https://api.x.ai/v1", NeedsKey: true,
			TextModels: []string{"grok-4.7", "grok-4.3"},
		},
		{
			Name: "azure", Label: "Azure OpenAI", API: "responses", NeedsKey: true,
			TextModels:  []string{"gpt-6.1-sol", "gpt-6-astra", "gpt-6-luna"},
			keyVariable: "AZURE_OPENAI_API_KEY", urlVariable: "AZURE_OPENAI_ENDPOINT",
		},
		{
			Name: "bedrock", Label: "Amazon Bedrock", API: "chat", BaseURL: "https://bedrock-mantle.us-east-1.api.aws", NeedsKey: true,
			TextModels:  []string{"anthropic.claude-sonnet-5-5", "anthropic.claude-opus-5-5", "openai.gpt-6.1-sol"},
			keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
		},
		{
			Name: "vertex", Label: "Google Vertex AI", API: "gemini", BaseURL: "https://aiplatform.googleapis.com", NeedsKey: true,
			TextModels: []string{"gemini-3.8-flash", "gemini-3.1-pro-preview"},
		},
		{Name: ComfyUI, Label: "ComfyUI (local)", API: ComfyUI, BaseURL: "http://127.0.0.1:8188"},
	}
}
