package policy

import (
	"slices"
	"strings"
)

// Shorter keys are stand-ins, such as "ollama", and would match ordinary words.
const minSecret = 8

// standInWords make up the keys that manuals give for servers that check none.
const standInWords = "lm studio lmstudio llama cpp llamacpp llamafile ollama vllm litellm local localai localhost ai openai " +
	"sk api key apikey token no not non none needed required necessary used unused ignored empty any anything whatever " +
	"dummy fake test testing example placeholder changeme your here abc123 123 1234"

// isStandIn reports whether a key only fills a required setting, as "lm-studio" and "sk-no-key-required" do.
func isStandIn(key string) bool {
	if len(key) < minSecret {
		return true
	}
	known := strings.Fields(standInWords)
	words := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(known, word) })
}
