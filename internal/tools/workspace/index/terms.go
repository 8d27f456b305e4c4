package index

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

const (
	maxTerms      = 24
	maxQueryBytes = 8 << 10
)

// terms are the words of a message that may name something in the project, in
// lower case, each with its bit in a mask.
type terms struct {
	words []string
	// first and second have, for a byte, the mask of the words with it in that place.
	first, second [256]uint32
}

func termsOf(query string) *terms {
	t := &terms{}
	add := func(word string) {
		word = strings.ToLower(word)
		if len(word) >= 2 && len(t.words) < maxTerms && !slices.Contains(t.words, word) && !filler(word) {
			t.first[word[0]] |= 1 << len(t.words)
			t.second[word[1]] |= 1 << len(t.words)
			t.words = append(t.words, word)
		}
	}
	words := strings.FieldsFunc(query[:min(len(query), maxQueryBytes)], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	})
	// Words that look like code go first, in case the message is long.
	for _, word := range words {
		word = strings.Trim(word, "-.")
		if strings.ContainsAny(word, "_-.") || len(word) > 1 && word[1:] != strings.ToLower(word[1:]) {
			add(word)
		}
	}
	for _, word := range words {
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '.' || r == '-' }) {
			if !filler(strings.ToLower(part)) {
				add(stem(part))
			}
		}
	}
	// Chinese and Japanese have no spaces, so each pair of characters may be a word.
	for _, word := range words {
		for run := range strings.FieldsFuncSeq(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			if run != word {
				add(strings.Trim(run, "-."))
			}
		}
		for runes := []rune(word); len(runes) >= 2; runes = runes[1:] {
			if unicode.In(runes[0], unicode.Han, unicode.Katakana) && unicode.In(runes[1], unicode.Han, unicode.Katakana) {
				add(string(runes[:2]))
			}
		}
	}
	copy(t.first['A':'Z'+1], t.first['a':])
	copy(t.second['A':'Z'+1], t.second['a':])
	return t
}

// stem drops an English ending, so that "parsing" finds parser.go.
func stem(word string) string {
	for _, ending := range [...]string{"ing", "ies", "ed", "es", "s"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 4 {
			return rest
		}
	}
	return word
}

func filler(word string) bool {
	return strings.Contains(" a about add all an and any are as at be but by can change code could do does file files fix for from"+
		" has have hello hey hi how if in into is it its make me my no not of on or our please should so that the their them then there"+
		" thanks this to up us use want was we what when where which why will with would you your ", " "+word+" ")
}

// in returns the terms that start a word of text, and those that are a whole
// word. Words end at punctuation and at the humps of camelCase.
func (t *terms) in(text string) (starts, whole uint32) {
	for i := range len(text) - 1 {
		mask := t.first[text[i]] & t.second[text[i+1]]
		if mask == 0 || !boundary(text, i) {
			continue
		}
		for ; mask != 0; mask &= mask - 1 {
			n := bits.TrailingZeros32(mask)
			word := t.words[n]
			if end := i + len(word); end <= len(text) && strings.EqualFold(text[i:end], word) {
				if boundary(text, end) {
					whole |= 1 << n
					starts |= 1 << n
				} else if len(word) >= 4 {
					starts |= 1 << n
				}
			}
		}
	}
	return starts, whole
}

func boundary[Text string | []byte](text Text, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	before, here := text[at-1], text[at]
	letter := func(c byte) bool { return lower(c) >= 'a' && lower(c) <= 'z' }
	return !letter(before) || !letter(here) ||
		here != lower(here) && (before == lower(before) || at+1 < len(text) && text[at+1] == lower(text[at+1]) && letter(text[at+1]))
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
