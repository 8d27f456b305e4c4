package program

import (
	"slices"
	"testing"

	"github.com/rind/rind/llm"
)

func TestSaysPeopleComeBeforeItsNoises(t *testing.T) {
	got := sayVoices("Bad News            en_US    # Hello!\nEddy (German (Germany)) de_DE    # Hallo!\n\nSamantha  en_US # Hi # there\n")
	want := []llm.Voice{
		{Name: "Samantha", Language: "en-US", Gender: "female"},
		{Name: "Eddy (German (Germany))", Language: "de-DE", Gender: "male"},
		{Name: "Bad News", Language: "en-US"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestALanguageIsNeverAPathToEspeak(t *testing.T) {
	for tag, want := range map[string]string{"": "en-us", "en_GB": "en-gb", "zh-Hans": "cmn-latn-pinyin", "de-AT": "de", "../": "en-us", "-w": "en-us"} {
		if got := espeakLanguage(tag); got != want {
			t.Errorf("%q gives %q, want %q", tag, got, want)
		}
	}
}
