package provider

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

func TestRefreshTakesFiguresFromTheServicesList(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data": [
			{"id": "odd", "context_length": "long", "pricing": {"prompt": "-1", "completion": "-1"}},
			{"id": "new", "context_length": 300000, "pricing": {"prompt": "0.000002", "completion": "0.00001", "input_cache_read": "0.0000002"}},
			{"id": "gpt-5.5", "pricing": {"prompt": "0.000005", "completion": "0.00003"}},
			{"id": "grok", "prompt_text_token_price": 12500, "cached_prompt_text_token_price": 2000, "completion_text_token_price": 25000,
				"long_context_threshold": 200000, "prompt_text_token_price_long_context": 25000, "completion_text_token_price_long_context": 50000},
			{"id": "small", "max_model_len": 8192}, {"id": "mine", "max_model_len": 8192}]}`)
	}))
	defer server.Close()
	p := load(t, `{"providers": {"openai": {"api_key": "k", "base_url": "`+server.URL+`"}}, "models": {"openai:mine": {"context_window": 4096}}}`, "{}")
	if count, err := Refresh(t.Context(), p, "openai"); count != 4 || err != nil {
		t.Fatal(count, err)
	}
	reload := func() *project.Project {
		loaded, err := p.Reload()
		if err != nil {
			t.Fatal(err)
		}
		return loaded
	}
	p = reload()
	for name, want := range map[string]int{"openai:odd": 0, "openai:new": 300_000, "openai:small": 8192, "openai:mine": 4096} {
		if got := Window(p, name); got != want {
			t.Errorf("%s: window %d, want %d", name, got, want)
		}
	}
	if price := Facts(p, "openai:new").Price; price == nil || *price != (llm.Price{Input: 2, CacheRead: 0.2, CacheWrite: 2, Output: 10}) {
		t.Errorf("price: %+v", price)
	}
	long := llm.Tier{Above: 200_000, Input: 2.5, CacheRead: 0.2, CacheWrite: 2.5, Output: 5}
	if price := Facts(p, "openai:grok").Price; price == nil || *price != (llm.Price{Input: 1.25, CacheRead: 0.2, CacheWrite: 1.25, Output: 2.5, Long: long}) {
		t.Errorf("xAI's price: %+v", price)
	}
	if Facts(p, "openai:odd").Price != nil || Facts(p, "openai:gpt-5.5").Price.Long.Above == 0 {
		t.Error("a varying price was taken, or the catalog's tier was lost")
	}
	if err := p.SetBaseURL("openai", server.URL+"/other"); err != nil {
		t.Fatal(err)
	}
	if got := Window(reload(), "openai:small"); got != 0 {
		t.Errorf("another server got this one's window, %d", got)
	}
}

func TestRefreshPricesAModelThatDrawsByItsImageTokens(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data": [
			{"id": "google/gemini-3-pro-image", "pricing": {"prompt": "0.000002", "completion": "0.000012", "image_output": "0.00015"}},
			{"id": "google/gemini-3.1-flash-image", "pricing": {"prompt": "0.0000005", "completion": "0.000003"}},
			{"id": "only/draws", "pricing": {"prompt": "0", "completion": "0", "image_output": "0.000007"}}]}`)
	}))
	defer server.Close()
	p := load(t, `{"providers": {"openrouter": {"api_key": "k", "base_url": "`+server.URL+`"}}}`, "{}")
	if _, err := Refresh(t.Context(), p, "openrouter"); err != nil {
		t.Fatal(err)
	}
	wantImagePrices(t, p, map[string]float64{
		"openrouter:google/gemini-3-pro-image": 150, "openrouter:google/gemini-3.1-flash-image": 60, "openrouter:only/draws": 7,
	})
}

// wantImagePrices takes what a million output tokens cost, by model.
func wantImagePrices(t *testing.T, p *project.Project, want map[string]float64) {
	t.Helper()
	p, err := p.Reload()
	if err != nil {
		t.Fatal(err)
	}
	for name, output := range want {
		_, price, err := Image(p, p.ParseImageModel(name), "")
		if err != nil || price == nil || price.Output != output {
			t.Errorf("%s costs %+v, want %v for output: %v", name, price, output, err)
		}
	}
}
