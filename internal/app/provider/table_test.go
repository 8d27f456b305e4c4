package provider

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rind/rind/llm"
)

func TestATableReplacesTheLastOneUnlessItIsBad(t *testing.T) {
	p := load(t, `{"models": {"anthropic:mine": {"context_window": 4096}}}`, "{}")
	refresh := func(text string) (int, error) {
		path := filepath.Join(t.TempDir(), "prices.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		count, refreshErr := RefreshTable(p, path)
		loaded, err := p.Reload()
		if err != nil {
			t.Fatal(err)
		}
		p = loaded
		return count, refreshErr
	}
	count, err := refresh("\uFEFF" + `{"note": 1,
		"gpt-5.5": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 5e-6, "output_cost_per_token": 3e-5},
		"drawer": {"litellm_provider": "openai", "mode": "image_generation", "input_cost_per_token": 1, "output_cost_per_token": 1},
		"mine": {"litellm_provider": "anthropic", "mode": "chat", "max_input_tokens": 9000, "input_cost_per_token": "ask"},
		"twice": {"litellm_provider": "deepseek", "mode": "chat", "max_input_tokens": 1},
		"deepseek/twice": {"litellm_provider": "deepseek", "mode": "chat", "max_input_tokens": 2},
		"vertex_ai/next": {"litellm_provider": "vertex_ai-anthropic_models", "mode": "chat", "max_input_tokens": 3},
		"gemini/next": {"litellm_provider": "gemini", "mode": "chat", "max_input_tokens": 2e6,
			"input_cost_per_token": 1e-6, "cache_read_input_token_cost": "1e-7", "output_cost_per_token": 4e-6,
			"input_cost_per_token_above_100k_tokens_batches": 1,
			"input_cost_per_token_above_200k_tokens": 2e-6, "output_cost_per_token_above_200k_tokens": 6e-6}}`)
	if count != 4 || err != nil {
		t.Fatal(count, err)
	}
	for _, bad := range []string{"", "{}", "[]", "<html>", `{"data": [{"id": "a"}]}`} {
		if _, err := refresh(bad); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
	for name, want := range map[string]int{"anthropic:mine": 4096, "deepseek:twice": 2, "vertex:next": 3, "gemini:next": 2_000_000} {
		if got := Window(p, name); got != want {
			t.Errorf("%s: window %d, want %d", name, got, want)
		}
	}
	want := llm.Price{Input: 1, CacheRead: 0.1, CacheWrite: 1, Output: 4}
	want.Long = llm.Tier{Above: 200_000, Input: 2, CacheRead: 2, CacheWrite: 2, Output: 6}
	if price := Facts(p, "gemini:next").Price; price == nil || *price != want {
		t.Errorf("price: %+v", price)
	}
	if Facts(p, "anthropic:mine").Price != nil || Facts(p, "openai:drawer").Price != nil || Facts(p, "openai:gpt-5.5").Price.Long.Above == 0 {
		t.Error("a price that is none was taken, or the catalog's tier was lost")
	}

	if _, err := refresh(`{"other": {"litellm_provider": "openai", "mode": "chat", "max_input_tokens": 5}}`); err != nil {
		t.Fatal(err)
	}
	if Window(p, "gemini:next") != 0 || Window(p, "openai:other") != 5 {
		t.Error("the second table didn't replace the first")
	}
}

func TestATablePricesImageModels(t *testing.T) {
	p := load(t, `{"providers": {"openai": {"api_key": "k"}, "gemini": {"api_key": "k"}}}`, "{}")
	path := filepath.Join(t.TempDir(), "prices.json")
	err := os.WriteFile(path, []byte(`{
		"gpt-image-9": {"litellm_provider": "openai", "mode": "image_generation", "input_cost_per_token": 5e-6,
			"output_cost_per_token": 1e-5, "input_cost_per_image_token": 8e-6, "output_cost_per_image_token": 4e-5},
		"gpt-image-2": {"litellm_provider": "openai", "mode": "image_generation",
			"input_cost_per_image_token": 8e-6, "output_cost_per_image_token": 3e-5},
		"gemini/gemini-3-pro-image": {"litellm_provider": "gemini", "mode": "image_generation", "input_cost_per_token": 2e-6,
			"output_cost_per_token": 1.2e-5, "output_cost_per_image_token": 2.4e-4}}`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	if count, err := RefreshTable(p, path); count != 2 || err != nil {
		t.Fatal(count, err)
	}
	wantImagePrices(t, p, map[string]float64{"openai:gpt-image-9": 40, "openai:gpt-image-2": 30, "gemini:gemini-3-pro-image": 240})
}
