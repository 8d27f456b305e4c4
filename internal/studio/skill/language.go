package skill

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// quotation matches dialogue and code. An apostrophe is within a word, so it opens nothing.
const quotation = "(?s)```.*?```|`[^`]*`" + `|"[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』|\B'[^'\n]*'\B|‘[^’]*’`

// mostlyChinese reports whether most of a message is in Chinese. What it quotes
// counts only if it says nothing else.
func mostlyChinese(message string) bool {
	own := regexp.MustCompile(quotation).ReplaceAllString(message, " ")
	counted := cmp.Or(countScripts(own), countScripts(message))
	// Japanese always has kana among its characters, where Chinese borrows one now and then.
	japanese := counted.kana*5 > counted.han
	// A Chinese word is about a character and a half.
	return !japanese && counted.han*2 > counted.otherWords*3
}

type scripts struct{ han, kana, otherWords int }

func countScripts(text string) scripts {
	var counted scripts
	rest := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Han, r):
			counted.han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			counted.kana++
		default:
			return r
		}
		return ' '
	}, text)
	for word := range strings.FieldsSeq(rest) {
		if strings.ContainsFunc(word, unicode.IsLetter) {
			counted.otherWords++
		}
	}
	return counted
}
