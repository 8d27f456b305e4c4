package catalog

import (
	"strings"
	"time"

	"github.com/rind/rind/llm"
)

// SpeechPrice returns a speech model's price, or nil if it is unknown.
func SpeechPrice(provider, model string) *llm.Price {
	return speechPriceOn(time.Now(), provider, model)
}

func speechPriceOn(day time.Time, provider, model string) *llm.Price {
	provider, model = maker(provider, model)
	output := map[string]float64{"gemini-3.8-flash-tts": 9, "gemini-3.8-flash-lite-tts": 6}[strings.TrimPrefix(model, "models/")]
	if provider != "gemini" || output == 0 {
		return nil
	}
	if day.UTC().Year() <= 2026 { // the launch prices
		return &llm.Price{Input: 0.5, Output: output}
	}
	return &llm.Price{Input: 1, Output: 2 * output}
}
