package catalog

import (
	"math"
	"testing"
	"time"

	"github.com/rind/rind/llm"
)

func TestPricesFollowTheDayAndThePromptsLength(t *testing.T) {
	newYear := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	million := llm.Usage{Input: 1e6, Output: 1e6}
	for _, c := range []struct {
		provider, model string
		day             time.Time
		usage           llm.Usage
		want            float64
	}{
		{"gemini", "gemini-3.8-flash", newYear.Add(-time.Second), million, 4.5},
		{"gemini", "gemini-3.6-flash", newYear, million, 9},
		{"vertex", "gemini-3.7-flash", newYear, million, 9},
		{"openai", "gpt-5.6-sol", newYear, llm.Usage{Input: 272_000, Output: 1e6}, 31.36},
		{"azure", "gpt-5.6-sol", newYear, llm.Usage{Input: 100_000, CacheRead: 200_000, Output: 1e6}, 46.2},
		{"anthropic", "claude-haiku-5-5", newYear, million, 3},
		{"vertex", "claude-haiku-4-5@20251001", newYear, million, 6},
	} {
		info, _ := lookupOn(c.day, c.provider, c.model)
		if got := info.Price.Cost(c.usage); got == nil || math.Abs(*got-c.want) > 1e-9 {
			t.Errorf("%+v: priced at %+v", c, info.Price)
		}
	}
}

func TestAnUnknownModelHasALikelyWindow(t *testing.T) {
	for model, want := range map[string]int{
		"anthropic/claude-sonnet-4-6": 1_000_000, "gpt-4o": 128_000, "us.anthropic.claude-next": 200_000, "gpt-oss:20b": 64_000,
	} {
		if got := LikelyWindow(model); got != want {
			t.Errorf("%s: got %d, want %d", model, got, want)
		}
	}
}
