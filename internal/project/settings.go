package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/catalog"
)

// A Key names a setting.
type Key string

// The settings.
const (
	Provider        Key = "provider"
	Model           Key = "model"
	ImageProvider   Key = "image_provider"
	ImageModel      Key = "image_model"
	SpeechModel     Key = "speech_model"
	VisionModel     Key = "vision_model"
	Effort          Key = "reasoning_effort"
	Locale          Key = "locale"
	Mode            Key = "mode"
	MaxContextFiles Key = "max_context_files"
	UI              Key = "ui"
	Watch           Key = "watch"
	ImageReview     Key = "image_review"
	PacketBytes     Key = "context_packet_bytes"
)

// Keys lists the settings in the order they are shown.
func Keys() []Key {
	return []Key{
		Provider, Model, ImageProvider, ImageModel, SpeechModel, VisionModel,
		Effort, Locale, Mode, MaxContextFiles, UI, Watch, ImageReview, PacketBytes,
	}
}

// Choices lists the values that a setting takes, if they are few.
func (k Key) Choices() []string {
	switch k {
	case Mode:
		return []string{"strict", "auto", "plan", "workspace", "trusted"} // from tight to loose
	case UI:
		return []string{"auto", "rich", "plain"}
	case Watch, ImageReview:
		return []string{"off", "on"}
	case Effort:
		return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	}
	return nil
}

func (k Key) fallback() string {
	switch k {
	case Mode, UI, Watch, ImageReview:
		return k.Choices()[0]
	case MaxContextFiles:
		return "80"
	case PacketBytes:
		return "24576"
	}
	return ""
}

// Normalise returns a value of the setting in its one spelling, or says what is wrong with it.
func (k Key) Normalise(value string) (string, error) {
	value = strings.TrimSpace(value)
	choices := k.Choices()
	if choices != nil || k == Provider || k == ImageProvider {
		value = strings.ToLower(value)
	}
	switch {
	case k == Mode && value == "safe":
		return "strict", nil
	case k == SpeechModel:
		_, err := ParseSpeechModel(value)
		return value, err
	case value != "" && choices != nil && !slices.Contains(choices, value):
		return "", fmt.Errorf("%s can't be %q; use %s", k, value, strings.Join(choices, ", "))
	case value != "" && (k == MaxContextFiles || k == PacketBytes):
		if number, err := strconv.Atoi(value); err != nil || number < 0 {
			return "", fmt.Errorf("%s can't be %q; use a whole number, zero or more", k, value)
		}
	}
	return value, nil
}

// Values gives settings values.
type Values map[Key]string

// Sources of a setting that aren't files.
const (
	FromFlag    = "flag"
	FromDefault = "default"
)

// A Setting is the value in force, and the file or other source that gave it.
type Setting struct {
	Key    Key    `json:"key"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

// Int returns the value of a numeric setting.
func (s Setting) Int() int {
	number, _ := strconv.Atoi(s.Value) // checked by Load
	return number
}

// On reports whether a switch is on.
func (s Setting) On() bool { return s.Value == "on" }

// A layer is a file of settings.
type layer struct {
	path  string
	field func(Key) field
}

// layers lists the files, strongest first. The last is the user's own.
func (p *Project) layers() []layer {
	return []layer{
		{p.FilePath(), p.file.field},
		{filepath.Join(p.Root, openMindFile), p.openMind.field},
		{p.ConfigPath(), p.config.field},
	}
}

// Get returns a setting.
func (p *Project) Get(key Key) Setting {
	if value := p.flags[key]; value != "" {
		return Setting{key, value, FromFlag}
	}
	return p.stored(key)
}

func (p *Project) stored(key Key) Setting {
	for _, l := range p.layers() {
		if value := l.field(key).get(); value != "" {
			return Setting{key, value, l.path}
		}
	}
	return Setting{key, key.fallback(), FromDefault}
}

// Facts returns what the files say about a "provider:model".
func (p *Project) Facts(model string) ModelFacts {
	own, user := p.file.Models[model], p.config.Models[model]
	listed := p.listedFacts(model)
	return ModelFacts{cmp.Or(own.ContextWindow, user.ContextWindow, listed.ContextWindow), cmp.Or(own.Price, user.Price, listed.Price)}
}

// check validates the files, and leaves each value in its one spelling.
func (p *Project) check() error {
	for _, l := range p.layers() {
		for _, key := range Keys() {
			f := l.field(key)
			if f.get() == "" {
				continue
			}
			value, err := key.Normalise(f.get())
			if err != nil && key == Mode {
				value, err = "strict", nil // as in OpenMelon, and the safe reading
			}
			if err != nil {
				return fmt.Errorf("%s: %w", l.path, err)
			}
			f.set(value)
		}
	}
	return cmp.Or(p.file.check(p.FilePath()), p.config.check(p.ConfigPath()))
}

func (p *preferences) check(path string) error {
	if p.Version > formatVersion {
		return fmt.Errorf("%s: format version %d is newer than this rind reads; upgrade rind", path, p.Version)
	}
	providers := make(map[string]providerEntry, len(p.Providers))
	for name, entry := range p.Providers {
		entry.API = strings.ToLower(strings.TrimSpace(entry.API))
		if !slices.Contains([]string{"", "chat", "responses", "anthropic", "gemini", catalog.ComfyUI}, entry.API) {
			return fmt.Errorf("%s: providers.%s.api can't be %q; use chat, responses, anthropic, gemini or comfyui", path, name, entry.API)
		}
		providers[strings.ToLower(name)] = entry
	}
	p.Providers = providers
	return nil
}

// Set stores each value in the file where the winning one lives, else in
// project.json, else in config.json. It returns the files it changed.
func (p *Project) Set(values Values) ([]string, error) {
	byFile := map[string]Values{}
	for key, value := range values {
		path := p.stored(key).Source
		if path == FromDefault {
			path = cmp.Or(p.FilePath(), p.ConfigPath())
		}
		if byFile[path] == nil {
			byFile[path] = Values{}
		}
		byFile[path][key] = value
	}
	paths := slices.Sorted(maps.Keys(byFile))
	for _, path := range paths {
		if err := p.SetIn(path, byFile[path]); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// SetIn stores values in one settings file: [Project.FilePath] or [Project.ConfigPath].
func (p *Project) SetIn(path string, values Values) error {
	apply := func(field func(Key) field) error {
		for key, value := range values {
			value, err := key.Normalise(value)
			if err != nil {
				return err
			}
			field(key).set(value)
		}
		return nil
	}
	switch path {
	case p.ConfigPath():
		return updateConfig(p.Home, func(f *configFile) error { return apply(f.field) })
	case p.FilePath():
		return disk.UpdateJSON(path, 0o600, func(f *projectFile) error { return apply(f.field) })
	}
	// The lock lives elsewhere, to leave nothing in the user's tree.
	return disk.Lock(p.StateDir(), func() error {
		return disk.EditJSON(path, 0o644, func(f *openMindSettings) error {
			err := apply(f.field)
			if values[Mode] != "" && f.Mode == "strict" {
				f.Mode = "safe"
			}
			return err
		})
	})
}

func updateConfig(home string, change func(*configFile) error) error {
	return disk.UpdateJSON(filepath.Join(home, "config.json"), 0o600, func(f *configFile) error {
		f.Version = max(f.Version, formatVersion)
		return change(f)
	})
}
