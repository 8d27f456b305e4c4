package lettering

import (
	"slices"
	"strings"
	"unicode"
)

// languageTag turns a language as people write it ("zh_TW", "Japanese", "中文") into a lower-case tag.
// Only the languages that change the lettering are known by name.
func languageTag(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return ""
	}
	is := func(code string, names ...string) bool {
		return words[0] == code || slices.ContainsFunc(names, func(n string) bool { return strings.Contains(name, n) })
	}
	chinese := is("zh", "chinese", "mandarin", "中文", "汉语", "简体")
	switch {
	case is("yue", "cantonese", "粵") || chinese && slices.Contains(words, "hk"):
		return "zh-hk"
	case is("", "繁") || chinese && (is("", "hant", "traditional") || slices.Contains(words, "tw")):
		return "zh-hant"
	case chinese:
		return "zh-hans"
	case is("ja", "japanese", "日本"):
		return "ja"
	case is("ko", "korean", "한국"):
		return "ko"
	case is("ar", "arabic", "عرب"):
		return "ar"
	case is("he", "hebrew", "עברית"):
		return "he"
	case is("fa", "persian", "farsi", "فارسی"):
		return "fa"
	case is("ur", "urdu", "اردو"):
		return "ur"
	}
	return words[0]
}

func readsRightToLeft(lang string) bool {
	return slices.Contains([]string{"ar", "he", "fa", "ur", "yi", "ps", "sd", "ug", "dv", "ckb"}, lang)
}

// GuessLanguage names the language of a text as far as lettering depends on it, or returns "".
func GuessLanguage(text string) string {
	count := func(scripts ...*unicode.RangeTable) (n int) {
		for _, r := range text {
			if unicode.In(r, scripts...) {
				n++
			}
		}
		return n
	}
	half := count(unicode.Letter) / 2
	switch {
	case count(unicode.Arabic) > half:
		return "ar"
	case count(unicode.Hebrew) > half:
		return "he"
	case count(unicode.Hiragana, unicode.Katakana)*8 > count(unicode.Han):
		return "ja"
	case count(unicode.Hangul) > count(unicode.Han):
		return "ko"
	case count(unicode.Han) > 0:
		return "zh-hans"
	}
	return ""
}

// languageOfLine keeps the series' language, unless the line has Han, kana or Hangul and the series does not say which forms to use.
func languageOfLine(text, series string) string {
	if strings.HasPrefix(series, "zh") || series == "ja" || series == "ko" || !strings.ContainsFunc(text, isCJK) {
		return series
	}
	return GuessLanguage(text)
}

func isCJK(r rune) bool {
	punctuation := r >= 0x3000 && r <= 0x30ff || r >= 0xff00 && r <= 0xffef
	return punctuation || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Bopomofo)
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Thaana, unicode.Syriac, unicode.Nko)
}

// startsRightToLeft gives a paragraph's direction. In a right-to-left series, a line may open with a Latin name.
func startsRightToLeft(text []rune, lang string) bool {
	if readsRightToLeft(lang) {
		return slices.ContainsFunc(text, isRightToLeft)
	}
	first := slices.IndexFunc(text, unicode.IsLetter)
	return first >= 0 && isRightToLeft(text[first])
}
