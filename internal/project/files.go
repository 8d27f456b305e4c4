package project

import (
	"encoding/json"
	"strconv"
	"time"
)

// preferences are the fields that project.json and config.json share.
type preferences struct {
	Defaults  defaults                 `json:"defaults"`
	Providers map[string]providerEntry `json:"providers,omitempty"`
	Models    map[string]ModelFacts    `json:"models,omitempty"`
	Settings  settings                 `json:"settings"`
	Version   int                      `json:"format_version,omitempty"`
}

type projectFile struct {
	Info
	preferences
	CreatedAt time.Time `json:"created_at,omitzero"`
}

type configFile struct {
	CurrentProject string `json:"current_project,omitempty"`
	preferences
	TrustedDirs []string `json:"trusted_dirs,omitempty"`
}

type defaults struct {
	Provider      string `json:"llm_provider,omitempty"`
	Model         string `json:"llm_model,omitempty"`
	ImageProvider string `json:"image_provider,omitempty"`
	ImageModel    string `json:"image_model,omitempty"`
	SpeechModel   string `json:"speech_model,omitempty"`
	VisionModel   string `json:"vision_model,omitempty"`
	Locale        string `json:"locale,omitempty"`
	Effort        string `json:"reasoning_effort,omitempty"`
}

type settings struct {
	Mode            string          `json:"bash_permission_mode,omitempty"`
	Effort          string          `json:"reasoning_effort,omitempty"`
	MaxContextFiles *int            `json:"max_context_files,omitempty"`
	UI              string          `json:"ui,omitempty"`
	Watch           *bool           `json:"watch,omitempty"`
	ImageReview     *bool           `json:"image_review,omitempty"`
	PacketBytes     *int            `json:"context_packet_bytes,omitempty"`
	Hooks           json.RawMessage `json:"hooks,omitempty"`
}

type providerEntry struct {
	APIKey  string            `json:"api_key,omitempty"`
	BaseURL string            `json:"base_url,omitempty"`
	API     string            `json:"api,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// ModelFacts are what a user says about a model that rind has no figures for.
type ModelFacts struct {
	ContextWindow int    `json:"context_window,omitempty"`
	Price         *Price `json:"price,omitempty"`
}

// A Price is in US dollars a million tokens.
type Price struct {
	Input      float64 `json:"input"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
	Output     float64 `json:"output"`
	Long       Tier    `json:"long,omitzero"`
}

// A Tier prices the whole of a request whose prompt is more than Above tokens.
type Tier struct {
	Above      int     `json:"above"`
	Input      float64 `json:"input"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
	Output     float64 `json:"output"`
}

type openMindSettings struct {
	Provider        string `json:"provider,omitempty"`
	Model           string `json:"model,omitempty"`
	Mode            string `json:"approvalMode,omitempty"`
	MaxContextFiles *int   `json:"maxContextFiles,omitempty"`
	UI              string `json:"ui,omitempty"`
	Watch           *bool  `json:"watch,omitempty"`
}

type credentialsFile struct {
	APIKeys map[string]string `json:"api_keys,omitempty"`
}

// A field is where one setting lives in one file. At most one pointer is set.
type field struct {
	text   *string
	number **int
	toggle **bool
}

func (f field) get() string {
	switch {
	case f.text != nil:
		return *f.text
	case f.number != nil && *f.number != nil:
		return strconv.Itoa(**f.number)
	case f.toggle != nil && *f.toggle != nil && **f.toggle:
		return "on"
	case f.toggle != nil && *f.toggle != nil:
		return "off"
	}
	return ""
}

// set takes a value that [Key.Normalise] has passed.
func (f field) set(value string) {
	switch {
	case f.text != nil:
		*f.text = value
	case f.number != nil:
		number, _ := strconv.Atoi(value)
		*f.number = &number
	case f.toggle != nil:
		*f.toggle = new(value == "on")
	}
}

func (p *preferences) field(key Key) field {
	switch key {
	case Provider:
		return field{text: &p.Defaults.Provider}
	case Model:
		return field{text: &p.Defaults.Model}
	case ImageProvider:
		return field{text: &p.Defaults.ImageProvider}
	case ImageModel:
		return field{text: &p.Defaults.ImageModel}
	case SpeechModel:
		return field{text: &p.Defaults.SpeechModel}
	case VisionModel:
		return field{text: &p.Defaults.VisionModel}
	case Locale:
		return field{text: &p.Defaults.Locale}
	case Effort:
		if p.Settings.Effort == "" && p.Defaults.Effort != "" {
			return field{text: &p.Defaults.Effort}
		}
		return field{text: &p.Settings.Effort}
	case Mode:
		return field{text: &p.Settings.Mode}
	case MaxContextFiles:
		return field{number: &p.Settings.MaxContextFiles}
	case UI:
		return field{text: &p.Settings.UI}
	case Watch:
		return field{toggle: &p.Settings.Watch}
	case ImageReview:
		return field{toggle: &p.Settings.ImageReview}
	case PacketBytes:
		return field{number: &p.Settings.PacketBytes}
	}
	return field{}
}

func (o *openMindSettings) field(key Key) field {
	switch key {
	case Provider:
		return field{text: &o.Provider}
	case Model:
		return field{text: &o.Model}
	case Mode:
		return field{text: &o.Mode}
	case MaxContextFiles:
		return field{number: &o.MaxContextFiles}
	case UI:
		return field{text: &o.UI}
	case Watch:
		return field{toggle: &o.Watch}
	}
	return field{}
}
