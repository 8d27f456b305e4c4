package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/project"
)

// RefreshTable stores the windows and prices of text and image models in a copy of LiteLLM's list, in place of those
// from any earlier copy. It returns for how many models they add to the catalog or differ from it.
func RefreshTable(p *project.Project, path string) (int, error) {
	if _, err := disk.Stat(path, disk.MaxText); err != nil {
		return 0, err
	}
	list, err := disk.ReadJSON[map[string]json.RawMessage](path)
	if err != nil {
		return 0, err
	}
	models := map[string]project.ModelFacts{}
	recognised := false
	for key, raw := range list {
		var row tableRow
		_ = json.Unmarshal(raw, &row) // a row that is no object has no provider
		provider, id := row.model(key)
		// Some models are listed twice, and the row with the provider's prefix is the one kept up.
		if provider == "" || list[row.text("litellm_provider")+"/"+key] != nil {
			continue
		}
		recognised = true
		known, _ := builtIn(provider, id)
		if facts := beyond(known, int(row.number("max_input_tokens")), row.price()); facts != (project.ModelFacts{}) {
			models[provider+":"+id] = facts
		}
	}
	if !recognised {
		return 0, fmt.Errorf("%s lists no model of a provider that rind knows; give LiteLLM's model_prices_and_context_window.json", path)
	}
	return len(models), p.SetTable(models)
}

const imageMode = "image_generation"

// A tableRow is read by name, since the names of a long prompt's prices hold its length.
type tableRow map[string]json.RawMessage

func (r tableRow) text(name string) string {
	var text string
	_ = json.Unmarshal(r[name], &text) // empty if it is missing, or of another type
	return text
}

// number is negative if it is missing, or no number.
func (r tableRow) number(name string) float64 { return parseNumber(r[name]) }

// model returns rind's name for the provider of a text or image model, and the id. They are empty for any other row.
func (r tableRow) model(key string) (provider, id string) {
	if !slices.Contains([]string{"chat", "responses", imageMode}, r.text("mode")) {
		return "", ""
	}
	provider = r.text("litellm_provider")
	id = strings.TrimPrefix(key, provider+"/")
	switch {
	case provider == "bedrock_mantle":
		return "bedrock", id
	case strings.HasPrefix(provider, "vertex_ai") && strings.HasPrefix(key, "vertex_ai/"):
		return "vertex", strings.TrimPrefix(key, "vertex_ai/")
	case slices.Contains([]string{"openai", "anthropic", "gemini", "deepseek", "groq", "mistral", "xai", "azure"}, provider):
		return provider, id
	}
	return "", ""
}

func (r tableRow) price() *project.Price {
	if r.text("mode") == imageMode {
		// As in the catalog, text tokens cost what image tokens do.
		input := max(r.number("input_cost_per_token"), r.number("input_cost_per_image_token"))
		return newPrice(1e6, input, 0, 0, r.number("output_cost_per_image_token"))
	}
	price := r.priceAt("")
	if price == nil {
		return nil
	}
	shortest := 0
	for name := range r {
		length, tiered := strings.CutPrefix(name, "input_cost_per_token_above_")
		thousands, err := strconv.Atoi(strings.TrimSuffix(length, "k_tokens"))
		if tiered && err == nil {
			shortest = min(cmp.Or(shortest, thousands), thousands)
		}
	}
	return withTier(price, shortest*1000, r.priceAt(fmt.Sprintf("_above_%dk_tokens", shortest)))
}

func (r tableRow) priceAt(suffix string) *project.Price {
	return newPrice(1e6, r.number("input_cost_per_token"+suffix), r.number("cache_read_input_token_cost"+suffix),
		r.number("cache_creation_input_token_cost"+suffix), r.number("output_cost_per_token"+suffix))
}
