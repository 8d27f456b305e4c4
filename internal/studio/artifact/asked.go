package artifact

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/words"
)

// Asked returns the prompt without the direction, traits and style that rind added to it.
func (a Artifact) Asked() string {
	record := a.Provenance
	switch {
	case record == nil:
		return a.Prompt
	case record.Asked != "":
		return record.Asked
	case a.Kind != Image || record.Model == "":
		return a.Prompt
	}
	// Older records have only the whole prompt. These words opened each addition when they were written.
	asked := strings.TrimPrefix(a.Prompt, "Edit image 1. ")
	for _, opening := range []string{
		"\nSubject: exactly as described, clearly the focus", "\nKeep everything else as it is: subject,",
		"\nThe series' visual style, which outranks",
	} {
		asked, _, _ = strings.Cut(asked, opening)
	}
	if at := strings.LastIndex(asked, "\n\nImage 1 is "); at >= 0 && len(record.Inputs) > 0 {
		return asked[:at]
	}
	return withoutTraits(strings.TrimSpace(asked), record.Characters)
}

// withoutTraits drops a last paragraph such as "Lin: a tired nurse.", which is
// all that shows of a character who had no portrait.
func withoutTraits(prompt string, cast []string) string {
	at := strings.LastIndex(prompt, "\n\n")
	if at < 0 || len(cast) == 0 {
		return prompt
	}
	name, _, labelled := strings.Cut(prompt[at+2:], ": ")
	if labelled && (slices.Contains(cast, words.Kebab(name)) || strings.Contains(prompt[:at], name)) {
		return prompt[:at]
	}
	return prompt
}

// AskedOf returns, on one line, what was asked for the artifacts that [Store.Current] gives for a slug.
func AskedOf(current []Artifact) string {
	var asked []string
	for _, a := range current {
		asked = append(asked, a.Asked())
	}
	return words.Line(strings.Join(slices.Compact(asked), " "))
}
