package catalog

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/llm"
)

func TestCachePricesMeanTheSameForEveryVendor(t *testing.T) {
	for name, want := range map[string]llm.Price{
		"anthropic:claude-opus-5":              {Input: 5, CacheRead: 0.5, CacheWrite: 6.25, Output: 25},
		"anthropic:claude-haiku-4-5":           {Input: 1, CacheRead: 0.1, CacheWrite: 1.25, Output: 5},
		"openai:gpt-5.5-2026-04-23":            {Input: 5, CacheRead: 0.5, CacheWrite: 5, Output: 30, Long: llm.Tier{Above: 272000, Input: 10, CacheRead: 1, CacheWrite: 10, Output: 45}},
		"openai:gpt-4.1-mini":                  {Input: 0.4, CacheRead: 0.1, CacheWrite: 0.4, Output: 1.6},
		"openai:gpt-5.5-pro":                   {Input: 30, CacheRead: 30, CacheWrite: 30, Output: 180, Long: llm.Tier{Above: 272000, Input: 60, CacheRead: 60, CacheWrite: 60, Output: 270}},
		"gemini:gemini-3.7-flash":              {Input: 0.75, CacheRead: 0.075, CacheWrite: 0.75, Output: 3.75},
		"gemini:models/gemini-3.5-flash":       {Input: 1.5, CacheRead: 0.15, CacheWrite: 1.5, Output: 9},
		"openrouter:google/gemini-3.7-flash":   {Input: 0.75, CacheRead: 0.075, CacheWrite: 0.75, Output: 3.75},
		"openrouter:anthropic/claude-sonnet-5": {Input: 2, CacheRead: 0.2, CacheWrite: 2.5, Output: 10},
	} {
		provider, model, _ := strings.Cut(name, ":")
		if info, _ := lookupOn(time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC), provider, model); info.Price == nil || *info.Price != want {
			t.Errorf("%s: got %+v, want %+v", name, info.Price, want)
		}
	}
}

func TestUnknownStaysUnknown(t *testing.T) {
	for _, name := range []string{"ollama:gpt-5.5", "openai:gpt-5.5-turbo", "openai:gpt", "openai:", ":", "#:provider", "openai:gpt-5.5 1050000", "openrouter:acme/gpt-image-2"} {
		provider, model, _ := strings.Cut(name, ":")
		if info, ok := Lookup(provider, model); ok || info != (Info{}) {
			t.Errorf("%s: %+v", name, info)
		}
		if price, estimate := ImageCost(provider, model); price != nil || estimate != 0 {
			t.Errorf("%s: %v, %v", name, price, estimate)
		}
	}
}

func TestEveryRowIsSound(t *testing.T) {
	for line := range strings.Lines(newerModels + catwalkModels) {
		fields := strings.Fields(line)
		if fields[0] == "#" {
			continue
		}
		info, ok := Lookup(fields[0], fields[1])
		if p := info.Price; !ok || info.Window < 4000 || (p != nil) != (len(fields) >= 9) || p != nil && (p.CacheRead > p.Input || p.CacheWrite < p.Input) {
			t.Errorf("%s: %+v", line, info)
		}
	}
}

func TestEverySuggestedModelHasAPrice(t *testing.T) {
	var names []string
	for _, p := range Providers() {
		names = append(names, p.Name)
		if p.NeedsKey != (len(p.TextModels) > 0) || (p.BaseURL == "") != (p.Name == "azure") || p.API == "" {
			t.Errorf("%+v", p)
		}
		for _, model := range p.TextModels {
			if info, _ := Lookup(p.Name, model); info.Price == nil || !info.Vision {
				t.Errorf("%s:%s: %+v", p.Name, model, info)
			}
		}
		for _, model := range p.ImageModels {
			if price, estimate := ImageCost(p.Name, model); price == nil || estimate <= 0 {
				t.Errorf("%s:%s has no price", p.Name, model)
			}
			if strings.HasSuffix(model, "gpt-image-2") {
				t.Errorf("%s suggests %s, which is listed as ending on 2027-02-10", p.Name, model)
			}
		}
	}
	if got := strings.Join(names, " "); got != "openrouter openai anthropic gemini ollama llamacpp lmstudio deepseek groq mistral xai azure bedrock vertex comfyui" {
		t.Error(got)
	}
}

func TestAnImagesEstimateIsItsListPrice(t *testing.T) {
	if _, estimate := ImageCost("openrouter", "google/gemini-3-pro-image"); math.Abs(estimate-0.134) > 0.001 {
		t.Error(estimate)
	}
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		Lookup("openrouter", "z-ai/unknown")
		Lookup("openrouter", "openai/gpt-5.5")
	}
}
