package language

import "testing"

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		"en": "en", " EN ": "en", "zh_CN": "zh-CN", "zh-Hant": "zh-Hant", "es-419": "es-419", "uk": "uk", "haw": "haw",
		"English": "en", "ENGLISH (UK)": "en-GB", "American English": "en-US", "Brazilian Portuguese": "pt-BR", "Français": "fr",
		"Chinese": "zh", "Chinese (Simplified)": "zh-CN", "traditional chinese": "zh-TW", "Cantonese Chinese": "zh-HK",
		"中文": "zh", "繁體中文": "zh-TW", "日本語": "ja", "हिन्दी": "hi", "Tiếng Việt": "vi", "Bahasa Indonesia": "id",
		"": "", "Elvish": "", "../en": "", "e": "", "en US": "",
	} {
		got, err := Parse(typed)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
		if again, _ := Parse(got); again != got {
			t.Errorf("%q gives %q, and that %q", typed, got, again)
		}
	}
}

func TestATextsScriptOutranksTheExpectedLanguage(t *testing.T) {
	for _, c := range []struct{ text, expected, of, foreign string }{
		{"你好，还有咖啡吗？", "en", "zh", "zh"},
		{"你好，还有咖啡吗？", "", "zh", "zh"},
		{"你好", "zh-HK", "zh-HK", ""},
		{"東京", "ja", "ja", ""},
		{"東京大学へ", "zh-CN", "ja", "ja"},
		{"안녕하세요", "en", "ko", "ko"},
		{"Привет", "fr", "ru", "ru"},
		{"Привіт", "en", "uk", "uk"},
		{"Здравей", "bg", "bg", ""},
		{"Zdravo", "sr", "sr", ""},
		{"مرحبا", "en", "ar", "ar"},
		{"Any coffee?", "zh-CN", "en", "en"},
		{"Un café ?", "fr", "fr", ""},
		{"来杯 cappuccino", "zh", "zh", ""},
		{"Welcome to our cafe in 北京", "en", "en", "zh"},
		{"It is about π", "", "", ""},
		{"42", "ja", "ja", ""},
	} {
		if of, foreign := Of(c.text, c.expected), Foreign(c.text, c.expected); of != c.of || foreign != c.foreign {
			t.Errorf("%+v: got %q and %q", c, of, foreign)
		}
	}
}
