package words_test

import (
	"slices"
	"testing"

	"github.com/rind/rind/internal/base/words"
)

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"Crème BRÛLÉE": "creme brulee", "cre\u0300me": "creme", "Straße": "strasse", "Ｔａｇ：Ａ": "tag:a",
		"Søren Łódź": "soren lodz", "İSTANBUL": "istanbul", "港口": "港口", "がか": "がか", "한국": "한국",
	} {
		if got := words.Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestHasTakesWholeWords(t *testing.T) {
	for _, c := range []struct {
		text, name string
		want       bool
	}{
		{"Draw Mara's apron", "mara", true},
		{"a marathon", "mara", false},
		{"with @mara-quill.", "Mara Quill", true},
		{"画一张老王在厨房", "老王", true},
		{"让Mara做饭", "mara", true},
		{"anything", "!!", false},
	} {
		if got := words.Split(c.text).Has(words.Split(c.name)); got != c.want {
			t.Errorf("%q has %q = %v", c.text, c.name, got)
		}
	}
}

func TestTerms(t *testing.T) {
	got := words.Split("Continue the crab, CRAB series: 港口厨 蟹x").Terms()
	if want := []words.Phrase{" crab ", " 港 口 ", " 口 厨 ", " 厨 蟹 ", " x "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
