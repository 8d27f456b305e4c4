package lettering

import (
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/storyboard"
)

// testLetterer has the built-in font and the subsets in testdata, and none of the system's.
func testLetterer(t *testing.T, language string) *Letterer {
	t.Helper()
	l, err := New(Options{Language: language, FontsDir: "testdata/fonts"})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func mustSet(t *testing.T, l *Letterer, words string) item {
	t.Helper()
	it, err := l.set(storyboard.Line{Text: words})
	if err != nil {
		t.Fatal(err)
	}
	return it
}

func rowsOf(it item, f form) []string {
	var rows []string
	for _, r := range f.rows {
		rows = append(rows, string(it.text.runes[r.start:r.end]))
	}
	return rows
}

func TestRowsAreBalancedAndKeepNewlines(t *testing.T) {
	l := testLetterer(t, "")
	for words, want := range map[string][]string{
		"No.":                    {"No."},
		"Wait.\r\n\r\nWhat?":     {"Wait.", "", "What?"},
		"给你的话，永远都有。":             {"给你的话，", "永远都有。"},
		"For you?   Always.":     {"For you?", "Always."},
		"Cafe\u0301\u200b\ufe0f": {"Café\u200b\ufe0f"},
	} {
		it := mustSet(t, l, words)
		got := rowsOf(it, it.forms[0])
		if !slices.Equal(got, want) {
			t.Errorf("%q is set as %q, want %q", words, got, want)
		}
	}
}

func TestNoRowStartsWithClosingPunctuation(t *testing.T) {
	const words = "「还有咖啡吗？」她发现，这些、一直都是低因咖啡……哐当！「秘密」。"
	it := mustSet(t, testLetterer(t, "zh"), words)
	if len(it.forms) < 4 {
		t.Fatalf("only %d forms", len(it.forms))
	}
	for _, f := range it.forms {
		rows := rowsOf(it, f)
		for _, r := range rows {
			if strings.ContainsRune("，。？！、」…", []rune(r)[0]) || strings.HasSuffix(r, "「") {
				t.Errorf("bad break in %q", rows)
			}
		}
		if strings.Join(rows, "") != words {
			t.Errorf("text was lost: %q", rows)
		}
	}
}

func TestLanguagePicksTheHanForms(t *testing.T) {
	drawn := func(language string) path {
		l := testLetterer(t, language)
		it := mustSet(t, l, "直骨")
		return l.outline(it.text, it.forms[0].rows[0])
	}
	if reflect.DeepEqual(drawn("zh-CN"), drawn("ja")) {
		t.Error("Chinese and Japanese got the same forms")
	}
	if !reflect.DeepEqual(drawn("Japanese"), drawn("ja_JP")) || !reflect.DeepEqual(drawn("en"), drawn("中文")) {
		t.Error("two names of one language got different forms")
	}
}

func TestLanguageNames(t *testing.T) {
	for name, want := range map[string]string{
		"": "", "en-GB": "en", "zh_TW": "zh-hant", "Traditional Chinese": "zh-hant", "繁體中文": "zh-hant", "zh-HK": "zh-hk",
		"简体中文": "zh-hans", "日本語": "ja", "Korean": "ko", "AR": "ar", "Persian": "fa",
	} {
		if got := languageTag(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
	for words, want := range map[string]string{"Hello": "", "还有吗": "zh-hans", "深夜のカフェ": "ja", "안녕": "ko", "نعم Al": "ar"} {
		if got := GuessLanguage(words); got != want {
			t.Errorf("%q is taken for %q, want %q", words, got, want)
		}
	}
}

func TestMixedDirectionsAreReordered(t *testing.T) {
	l := testLetterer(t, "")
	for words, want := range map[string]string{"نعم Lin مع": "مع|Lin|نعم", "Say نعم 12 مع now": "Say|مع|12|نعم|now"} {
		shaped := mustSet(t, l, words).text
		var parts []string
		for _, r := range shaped.visualRuns(shaped.row(0, len(shaped.runes))) {
			parts = append(parts, strings.Fields(string(shaped.runes[r.RunStart:r.RunEnd]))...)
		}
		if got := strings.Join(parts, "|"); got != want {
			t.Errorf("%q runs %q from the left, want %q", words, got, want)
		}
	}
}

func TestFaultsNameTheLine(t *testing.T) {
	l := testLetterer(t, "")
	for words, want := range map[string][]string{
		"Hi 猫":                         {"line 2", "'猫'", "U+732B", "fonts-noto-cjk"},
		"Hi 🦊":                         {"line 2", "U+1F98A", "emoji"},
		" \u200b\n":                    {"line 2", "no text"},
		strings.Repeat("word ", 100):   {"line 2", "can't fit"},
		strings.Repeat("a\n", 40):      {"line 2", "can't fit"},
		"a" + strings.Repeat("!", 499): {"line 2", "can't fit"},
	} {
		_, err := l.Set(Panel{Size: image.Pt(500, 400), PageWidth: 1080, Lines: []storyboard.Line{{Text: "Fine."}, {Text: words}}})
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%.20q: got %v, want %q in it", words, err, part)
			}
		}
	}
}

func TestChoosingAFont(t *testing.T) {
	for _, name := range []string{"noto sans cjk jp", "jp.otf", "JP"} {
		l, err := New(Options{Font: name, Language: "zh", FontsDir: "testdata/fonts"})
		if err != nil {
			t.Fatal(err)
		}
		family := mustSet(t, l, "直 ok").text.runs[0].Face.Describe().Family
		if family != "Noto Sans CJK JP" {
			t.Errorf("%q chose %q", name, family)
		}
	}
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "Torn.otf"), builtInFont[:900], 0o600)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"Torn", "Nowhere Sans"} {
		_, err = New(Options{Font: name, FontsDir: dir})
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
