// Package language reads a language as people type it, and tells one from a text's script.
package language

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// names has a tag and its names on each line, the English one first.
const names = `ar Arabic العربية عربي
bg Bulgarian български
bn Bengali বাংলা Bangla
ca Catalan català
cs Czech čeština
da Danish dansk
de German Deutsch 德语
el Greek ελληνικά
en English 英语 英文 英語
es Spanish español espanol 西班牙语
fa Persian فارسی Farsi
fi Finnish suomi
fil Filipino Tagalog
fr French français francais 法语
he Hebrew עברית
hi Hindi हिन्दी हिंदी
hr Croatian hrvatski
hu Hungarian magyar
hy Armenian հայերեն
id Indonesian Indonesia
it Italian italiano
ja Japanese 日本語 日语 日文
ka Georgian ქართული
ko Korean 한국어 韩语 韩文
ms Malay Melayu
nb Norwegian norsk
nl Dutch Nederlands
pl Polish polski
pt Portuguese português portugues
ro Romanian română
ru Russian русский 俄语
sk Slovak slovenčina
sr Serbian српски srpski
sv Swedish svenska
sw Swahili Kiswahili
ta Tamil தமிழ்
te Telugu తెలుగు
th Thai ไทย ภาษาไทย
tr Turkish Türkçe
uk Ukrainian українська
ur Urdu اردو
vi Vietnamese Việt
zh Chinese Mandarin 中文 汉语 漢語 普通话
zh-CN 简体中文 简体
zh-TW 繁體中文 繁体中文 繁體
zh-HK Cantonese 粵語 粤语 廣東話`

// varieties has the tags that a word beside a language's name leads to.
const varieties = `en-US American US USA
en-GB British UK GB
pt-BR Brazilian Brazil Brasil BR
zh-CN simplified 简体
zh-TW traditional Taiwan 繁體 繁体
zh-HK Cantonese HK`

// Parse returns the tag for a tag ("zh_CN") or a name ("English", "Brazilian Portuguese", "日本語").
func Parse(typed string) (string, error) {
	words := strings.FieldsFunc(typed, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark) })
	if tag := named(names, "", words); tag != "" {
		if variety := named(varieties, Primary(tag)+"-", words); variety != "" {
			return variety, nil
		}
		return tag, nil
	}
	tag := strings.ReplaceAll(strings.TrimSpace(typed), "_", "-")
	primary := Primary(tag)
	onlyTagLetters := strings.Trim(strings.ToLower(tag), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	if len(primary) < 2 || len(primary) > 3 || !onlyTagLetters {
		return "", fmt.Errorf("the language %.40q is not known by that name; give its tag, such as en, ja or zh-CN", typed)
	}
	return primary + tag[len(primary):], nil
}

// named returns the first tag of a table that has the prefix, and one of the words for a name.
func named(table, prefix string, words []string) string {
	for row := range strings.Lines(table) {
		fields := strings.Fields(row)
		isName := func(word string) bool {
			return slices.ContainsFunc(fields[1:], func(name string) bool { return strings.EqualFold(name, word) })
		}
		if strings.HasPrefix(fields[0], prefix) && slices.ContainsFunc(words, isName) {
			return fields[0]
		}
	}
	return ""
}

// Primary returns a tag without its region or script, in lower case.
func Primary(tag string) string {
	primary, _, _ := strings.Cut(strings.ReplaceAll(tag, "_", "-"), "-")
	return strings.ToLower(primary)
}

// Name returns a language's English name, or else its tag.
func Name(tag string) string {
	for row := range strings.Lines(names) {
		if fields := strings.Fields(row); fields[0] == Primary(tag) {
			return fields[1]
		}
	}
	return tag
}
