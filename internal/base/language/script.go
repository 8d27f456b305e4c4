package language

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	bcp47 "golang.org/x/text/language"
)

// A script is a way of writing, with the language that is taken for it when nothing else is known.
type script struct {
	letters *unicode.RangeTable
	usual   string
	// codes are the ISO 15924 scripts that include it.
	codes string
	// weight is about how many Latin letters one of its own stands for.
	weight int
}

func scripts() []script {
	return []script{
		{unicode.Latin, "en", "Latn", 1}, {unicode.Han, "zh", "Hans Hant Jpan Kore", 3},
		{unicode.Hiragana, "ja", "Jpan", 2}, {unicode.Katakana, "ja", "Jpan", 2}, {unicode.Hangul, "ko", "Kore", 3},
		{unicode.Cyrillic, "ru", "Cyrl", 1}, {unicode.Greek, "el", "Grek", 1}, {unicode.Arabic, "ar", "Arab", 1},
		{unicode.Hebrew, "he", "Hebr", 1}, {unicode.Devanagari, "hi", "Deva", 2}, {unicode.Bengali, "bn", "Beng", 2},
		{unicode.Tamil, "ta", "Taml", 2}, {unicode.Telugu, "te", "Telu", 2}, {unicode.Thai, "th", "Thai", 1},
		{unicode.Georgian, "ka", "Geor", 1}, {unicode.Armenian, "hy", "Armn", 1},
	}
}

// Of returns the language of a text that was expected to be in another. That one stands, unless most
// of the text is in a script which it isn't written in. No expected language is taken for English.
func Of(text, expected string) string {
	own, others := weigh(text, expected)
	if other := heaviest(others); others[other] > own {
		return other
	}
	return expected
}

// Foreign returns the language of what a reader of another can't read in a text, or "".
// Every reader copes with a name in Latin letters, and with a Greek letter as a symbol.
func Foreign(text, reader string) string {
	if most := Of(text, reader); most != reader {
		return most
	}
	_, others := weigh(text, reader)
	delete(others, "en")
	delete(others, "el")
	return heaviest(others)
}

// weigh says how much of a text is in a language's own scripts, and how much in other languages'.
func weigh(text, tag string) (own int, others map[string]int) {
	written, _ := bcp47.Make(cmp.Or(tag, "en")).Script()
	alsoLatin := slices.Contains([]string{"sr", "kk"}, Primary(tag))
	isJapanese := strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) })
	others = map[string]int{}
	for _, s := range scripts() {
		amount := 0
		for _, r := range text {
			if unicode.IsLetter(r) && unicode.Is(s.letters, r) {
				amount += s.weight
			}
		}
		switch {
		case amount == 0:
		case s.letters == unicode.Han && isJapanese && written.String() != "Jpan":
			others["ja"] += amount
		case strings.Contains(s.codes, written.String()), s.letters == unicode.Latin && alsoLatin:
			own += amount
		case s.letters == unicode.Cyrillic && strings.ContainsAny(text, "іїєґІЇЄҐ"):
			others["uk"] += amount
		case s.letters == unicode.Arabic && strings.ContainsAny(text, "پچژگکی"):
			others["fa"] += amount
		default:
			others[s.usual] += amount
		}
	}
	// A Chinese or Russian sentence stays one, however long the English name in it.
	if own > 0 {
		delete(others, "en")
	}
	return own, others
}

func heaviest(amounts map[string]int) (tag string) {
	for other, amount := range amounts {
		if amount > amounts[tag] || amount == amounts[tag] && other < tag {
			tag = other
		}
	}
	return tag
}
