// Package catalog knows the usual providers, and the prices and limits of their
// models. It is embedded data, searched in place, so it costs nothing at start.
package catalog

import (
	_ "embed"
	"fmt"
	"strings"
	"time"

	"github.com/rind/rind/llm"
)

//go:generate go run ./generate catwalk.txt

var (
	//go:embed catwalk.txt
	catwalkModels string
	//go:embed newer.txt
	newerModels string
	//go:embed images.txt
	imageModels string
)

// Info is what is known of a text model.
type Info struct {
	// Price is nil if it is unknown.
	Price *llm.Price
	// Window is the context window, and MaxOutput a length of reply that the model allows, in tokens.
	Window, MaxOutput int
	Vision            bool
}

// Lookup returns what is known of a text model. A dated id, such as
// gpt-5.5-2026-04-23, finds the model without the date.
func Lookup(provider, model string) (Info, bool) { return lookupOn(time.Now(), provider, model) }

func lookupOn(day time.Time, provider, model string) (Info, bool) {
	provider, model = maker(provider, model)
	row, ok := find(provider, model, newerModels, catwalkModels)
	var info Info
	if _, err := fmt.Sscan(row, &info.Window, &info.MaxOutput, &info.Vision); !ok || err != nil {
		return Info{}, false
	}
	periods := strings.Split(strings.Join(strings.Fields(row)[3:], " "), " from ")
	info.Price = parsePrice(periods[0])
	for _, period := range periods[1:] {
		start, price, _ := strings.Cut(period, " ")
		if start <= day.UTC().Format(time.DateOnly) {
			info.Price = parsePrice(price)
		}
	}
	return info, true
}

// LikelyWindow guesses the window of a model that [Lookup] doesn't know, such
// as one behind a gateway or newer than the table. It errs low.
func LikelyWindow(model string) int {
	id := model[strings.LastIndexByte(model, '/')+1:]
	for _, vendor := range []string{"anthropic", "openai", "gemini", "xai"} {
		if info, known := Lookup(vendor, id); known {
			return info.Window
		}
	}
	for _, family := range []string{"claude-", "gpt-5", "gpt-6", "gemini-", "grok-"} {
		if strings.Contains(id, family) {
			return 200_000
		}
	}
	return 64_000
}

// parsePrice reads four prices, which "above TOKENS" and four more may follow. It returns nil for anything else.
func parsePrice(text string) *llm.Price {
	usual, long, tiered := strings.Cut(text, " above ")
	var p llm.Price
	_, err := fmt.Sscan(usual, &p.Input, &p.CacheRead, &p.CacheWrite, &p.Output)
	if err == nil && tiered {
		_, err = fmt.Sscan(long, &p.Long.Above, &p.Long.Input, &p.Long.CacheRead, &p.Long.CacheWrite, &p.Long.Output)
	}
	if err != nil {
		return nil
	}
	return &p
}

// maker returns whose rows hold a model that a cloud sells at its maker's price.
func maker(provider, model string) (string, string) {
	switch {
	case provider != "azure" && provider != "vertex":
		return provider, model
	case strings.HasPrefix(model, "claude"):
		return "anthropic", strings.Replace(model, "@", "-", 1)
	case provider == "azure":
		return "openai", model
	}
	return "gemini", model
}

// ImageCost returns an image model's price, and an estimate in US dollars for
// one picture of the default size, for use before it is drawn. They are nil and
// zero if unknown. Text tokens cost what image tokens do, which errs a little high.
func ImageCost(provider, model string) (price *llm.Price, estimate float64) {
	if vendor, id, ok := strings.Cut(model, "/"); ok && provider == "openrouter" {
		// OpenRouter passes on the vendors' prices, and reports the real charge afterwards.
		provider, model = vendor, id
		if vendor == "google" {
			provider = "gemini"
		}
	}
	provider, model = maker(provider, model)
	row, _ := find(provider, model, imageModels)
	var input, output, tokens float64
	if _, err := fmt.Sscan(row, &input, &output, &tokens); err != nil {
		return nil, 0
	}
	return &llm.Price{Input: input, CacheRead: input, CacheWrite: input, Output: output}, output * tokens / 1e6
}

// find returns the rest of a model's row from the first table that has one.
func find(provider, model string, tables ...string) (row string, ok bool) {
	if strings.ContainsAny(provider+model, " \n") {
		return "", false
	}
	model = strings.TrimPrefix(model, "models/")
	for _, id := range []string{model, undated(model)} {
		for _, table := range tables {
			if _, rest, ok := strings.Cut(table, "\n"+provider+" "+id+" "); ok {
				row, _, _ = strings.Cut(rest, "\n")
				return row, true
			}
		}
	}
	return "", false
}

func undated(id string) string {
	if at := strings.LastIndex(id, "-20"); at > 0 && len(id)-at >= len("-20260101") && strings.Trim(id[at:], "-0123456789") == "" {
		return id[:at]
	}
	return id
}
