package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/rind/rind/internal/catalog"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/llm"
)

// Refresh stores the windows and prices in a provider's list of models, and
// returns for how many models they add to the catalog or differ from it.
func Refresh(ctx context.Context, p *project.Project, name string) (int, error) {
	var last lastReply
	if _, err := listModels(ctx, p.Account(name), &http.Client{Transport: &last}); err != nil {
		return 0, err
	}
	var list struct{ Data, Models []listedModel }
	_ = json.Unmarshal(last.body.Bytes(), &list) // the adapter has read it; a field of another type costs only itself
	models := map[string]project.ModelFacts{}
	for _, model := range slices.Concat(list.Data, list.Models) {
		id := cmp.Or(model.ID, strings.TrimPrefix(model.Name, "models/"))
		known, draws := builtIn(name, id)
		price := model.price()
		if draws && model.Pricing.ImageOutput == "" {
			price = nil // that of its text, which is far below that of its pictures
		}
		if facts := beyond(known, model.window(), price); facts != (project.ModelFacts{}) {
			models[id] = facts
		}
	}
	return len(models), p.SetListed(name, models)
}

// lastReply keeps a reply as an adapter reads it, since adapters return only the ids in a list.
type lastReply struct{ body bytes.Buffer }

func (l *lastReply) RoundTrip(req *http.Request) (*http.Response, error) {
	res, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	l.body.Reset()
	res.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(res.Body, &l.body), res.Body}
	return res, nil
}

// A listedModel has each service's name for the window.
type listedModel struct {
	ID, Name   string
	OpenRouter int `json:"context_length"` // and xAI
	Groq       int `json:"context_window"`
	Mistral    int `json:"max_context_length"`
	VLLM       int `json:"max_model_len"`
	Anthropic  int `json:"max_input_tokens"`
	Gemini     int `json:"inputTokenLimit"`
	// Pricing is OpenRouter's, in US dollars a token.
	Pricing struct {
		Prompt, Completion string
		CacheRead          string `json:"input_cache_read"`
		CacheWrite         string `json:"input_cache_write"`
		ImageOutput        string `json:"image_output"`
	}
	// These are xAI's, in US cents for 100 million tokens.
	Input         float64 `json:"prompt_text_token_price"`
	CacheRead     float64 `json:"cached_prompt_text_token_price"`
	Output        float64 `json:"completion_text_token_price"`
	LongAbove     int     `json:"long_context_threshold"`
	LongInput     float64 `json:"prompt_text_token_price_long_context"`
	LongCacheRead float64 `json:"cached_prompt_text_token_price_long_context"`
	LongOutput    float64 `json:"completion_text_token_price_long_context"`
}

func (m listedModel) window() int {
	return cmp.Or(m.VLLM, m.OpenRouter, m.Groq, m.Mistral, m.Anthropic, m.Gemini)
}

func (m listedModel) price() *project.Price {
	if m.Input > 0 && m.Output > 0 {
		const unit = 1e-4
		usual := newPrice(unit, m.Input, m.CacheRead, 0, m.Output)
		// A long prompt's price of zero means the usual one.
		long := newPrice(unit, cmp.Or(m.LongInput, m.Input), cmp.Or(m.LongCacheRead, m.CacheRead), 0, cmp.Or(m.LongOutput, m.Output))
		return withTier(usual, m.LongAbove, long)
	}
	number := func(text string) float64 { return parseNumber([]byte(text)) }
	output := max(number(m.Pricing.Completion), number(m.Pricing.ImageOutput))
	return newPrice(1e6, number(m.Pricing.Prompt), number(m.Pricing.CacheRead), number(m.Pricing.CacheWrite), output)
}

// builtIn returns what the catalog says of a text model or, with true, of an image model.
func builtIn(provider, id string) (info catalog.Info, draws bool) {
	if price, _ := catalog.ImageCost(provider, id); price != nil {
		return catalog.Info{Price: price}, true
	}
	info, _ = catalog.Lookup(provider, id)
	return info, false
}

// beyond leaves out what agrees with the catalog, whose dated prices and tiers then still hold.
func beyond(known catalog.Info, window int, price *project.Price) project.ModelFacts {
	var facts project.ModelFacts
	if window > 0 && window != known.Window {
		facts.ContextWindow = window
	}
	if price != nil && !agrees(known.Price, *fullPrice(price)) {
		facts.Price = price
	}
	return facts
}

// agrees lets a list be silent on the cache and on long prompts.
func agrees(known *llm.Price, listed llm.Price) bool {
	if known == nil || known.Input != listed.Input || known.Output != listed.Output {
		return false
	}
	sameCache := listed.CacheRead == listed.Input || listed.CacheRead == known.CacheRead
	sameTier := listed.Long.Above == known.Long.Above && listed.Long.Input == known.Long.Input && listed.Long.Output == known.Long.Output
	return sameCache && (listed.Long.Above == 0 || sameTier)
}

// newPrice multiplies a list's figures by unit, to give US dollars a million tokens.
// It returns nil if input or output is negative: missing, or varying, as a router's does.
func newPrice(unit, input, cacheRead, cacheWrite, output float64) *project.Price {
	if input < 0 || output < 0 {
		return nil
	}
	if cacheRead <= 0 {
		cacheRead = input
	}
	dollars := func(figure float64) float64 { return math.Round(figure*unit*1e6) / 1e6 }
	return &project.Price{Input: dollars(input), CacheRead: dollars(cacheRead), CacheWrite: dollars(max(input, cacheWrite)), Output: dollars(output)}
}

// withTier adds the price of a prompt of more than above tokens, if there is one.
func withTier(usual *project.Price, above int, long *project.Price) *project.Price {
	if above > 0 && long != nil {
		usual.Long = project.Tier{Above: above, Input: long.Input, CacheRead: long.CacheRead, CacheWrite: long.CacheWrite, Output: long.Output}
	}
	return usual
}

// parseNumber returns -1 for anything but a JSON number, bare or in quotes.
func parseNumber(text []byte) float64 {
	var number *float64
	if json.Unmarshal(bytes.Trim(text, `"`), &number) != nil || number == nil {
		return -1
	}
	return *number
}
