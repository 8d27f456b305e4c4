// Package words compares text as people read it: without regard to case,
// accents or character width, and in scripts that have no spaces.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which two texts are compared.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	var out strings.Builder
	for _, r := range norm.NFKD.String(strings.ToValidUTF8(text, "\uFFFD")) {
		r = unicode.ToLower(r)
		if plain, ok := spelling(r); ok {
			out.WriteString(plain)
		} else if r < 0x300 || r > 0x36F { // other marks, as in kana or Thai, make another letter
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

// spelling covers what Unicode doesn't decompose.
func spelling(r rune) (string, bool) {
	switch r {
	case 'ß':
		return "ss", true
	case 'æ':
		return "ae", true
	case 'œ':
		return "oe", true
	case 'ø':
		return "o", true
	case 'ł':
		return "l", true
	case 'đ':
		return "d", true
	case 'ı':
		return "i", true
	case 'ς':
		return "σ", true
	case '‘', '’':
		return "'", true
	}
	return "", false
}

// unspaced reports whether r is of a script that may run one word into the next.
func unspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// A Phrase is folded text as its words, each with a space on both sides. In a
// script without spaces, every character counts as a word.
type Phrase string

// Split makes a phrase of text, dropping its punctuation.
func Split(text string) Phrase {
	out := make([]byte, 1, len(text)+2)
	out[0] = ' '
	gap := func() {
		if out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	for _, r := range Fold(text) {
		switch {
		case unspaced(r):
			gap()
			out = append(utf8.AppendRune(out, r), ' ')
		case inWord(r):
			out = utf8.AppendRune(out, r)
		default:
			gap()
		}
	}
	gap()
	return Phrase(out)
}

// Has reports whether name's words occur in p, whole and in a row.
func (p Phrase) Has(name Phrase) bool {
	return len(name) > 1 && strings.Contains(string(p), string(name))
}

// Terms returns the distinct words that say what p is about. In a script
// without spaces they are its overlapping pairs of characters.
func (p Phrase) Terms() []Phrase {
	var terms []Phrase
	seen := map[string]bool{}
	fields := strings.Fields(string(p))
	runsOn := func(i int) bool {
		if i < 0 || i >= len(fields) {
			return false
		}
		r, _ := utf8.DecodeRuneInString(fields[i])
		return unspaced(r)
	}
	for i, term := range fields {
		if runsOn(i) && runsOn(i+1) {
			term += " " + fields[i+1]
		} else if runsOn(i) && runsOn(i-1) {
			continue
		}
		if !seen[term] && !filler(term) {
			seen[term] = true
			terms = append(terms, Phrase(" "+term+" "))
		}
	}
	return terms
}

// Count returns how many of the terms occur in p.
func (p Phrase) Count(terms []Phrase) int {
	count := 0
	for _, term := range terms {
		if p.Has(term) {
			count++
		}
	}
	return count
}

func filler(term string) bool {
	switch term {
	case "continue", "again", "yesterday", "today", "tomorrow", "next", "series", "episode", "post",
		"the", "a", "an", "and", "or", "of", "to", "in", "on", "at", "for", "from", "with", "about",
		"i", "s", "it", "is", "my", "our", "this", "that", "please", "make", "do", "new", "let",
		"继 续", "系 列", "今 天", "明 天", "昨 天", "下 一", "一 期", "一 集":
		return true
	}
	return false
}

// List splits a typed list at commas or semicolons, Chinese ones too, and drops repeats.
func List(text string) []string {
	var list []string
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '，' || r == '；' || r == '、' }) {
		entry = strings.TrimSpace(entry)
		if entry != "" && !slices.Contains(list, entry) {
			list = append(list, entry)
		}
	}
	return list
}

// Kebab joins text's words with hyphens, in lower case. Letters of any script stay.
func Kebab(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !inWord(r) }), "-")
}

// Line joins text's lines and evens its spaces.
func Line(text string) string { return strings.Join(strings.Fields(text), " ") }
