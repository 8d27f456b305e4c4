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
		known, _ := catalog.Lookup(name, id)
		if facts := model.beyond(known); facts != (project.ModelFacts{}) {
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
	OpenRouter int `json:"context_length"`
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
	}
}

// beyond leaves out what agrees with the catalog, whose dated prices and tiers then still hold.
func (m listedModel) beyond(known catalog.Info) project.ModelFacts {
	var facts project.ModelFacts
	window := cmp.Or(m.VLLM, m.OpenRouter, m.Groq, m.Mistral, m.Anthropic, m.Gemini)
	if window > 0 && window != known.Window {
		facts.ContextWindow = window
	}
	input, output := perMillion(m.Pricing.Prompt), perMillion(m.Pricing.Completion)
	agrees := known.Price != nil && known.Price.Input == input && known.Price.Output == output
	if input < 0 || output < 0 || agrees {
		return facts
	}
	facts.Price = &project.Price{Input: input, CacheRead: input, CacheWrite: max(input, perMillion(m.Pricing.CacheWrite)), Output: output}
	if read := perMillion(m.Pricing.CacheRead); read > 0 {
		facts.Price.CacheRead = read
	}
	return facts
}

// perMillion is negative for a price that is missing, or that varies, as a router's does.
func perMillion(perToken string) float64 {
	var price *float64
	if json.Unmarshal([]byte(perToken), &price) != nil || price == nil {
		return -1
	}
	return math.Round(*price*1e12) / 1e6
}
