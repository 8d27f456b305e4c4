package slug_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/slug"
)

func TestFrom(t *testing.T) {
	for text, want := range map[string]string{
		"Smoked haddock_chowder.": "smoked-haddock-chowder", "Crème brûlée": "creme-brulee",
		"Mara's 3 pies": "maras-3-pies", "3 pies": "item-3-pies", "!!!": "item", "x": "item-x",
	} {
		if got := slug.From(text); got != want {
			t.Errorf("From(%q) = %q, want %q", text, got, want)
		}
	}
	if slug.From("清蒸鲈鱼") == slug.From("红烧带鱼") {
		t.Error("two Chinese topics share a slug")
	}
}

func TestCheckSuggestsASlug(t *testing.T) {
	for _, bad := range []string{"", "a", "Mara Q", "a--b", "ab-", "1a", "../up", strings.Repeat("a", 65)} {
		if err := slug.Check("id", bad); err == nil || !strings.Contains(err.Error(), slug.From(bad)) {
			t.Errorf("Check(%q) = %v", bad, err)
		}
	}
}

func TestTags(t *testing.T) {
	got, err := slug.Tags([]string{"Street Food, #Dawn", "street_food", "夜市，小吃", " "})
	if want := []string{"street-food", "dawn", "夜市", "小吃"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := slug.Tags([]string{"a,b,c,d,e,f,g,h,i,j,k"}); err == nil {
		t.Error("eleven tags were taken")
	}
}

func FuzzFromAndFreeGiveSlugs(f *testing.F) {
	for _, seed := range []string{"", "港口", strings.Repeat("a-", 60), strings.Repeat("é", 70) + "港", "\xff-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		taken := map[string]bool{}
		for range 12 {
			name := slug.Free(slug.From(text), func(s string) bool { return taken[s] })
			if !slug.Valid(name) || taken[name] {
				t.Fatalf("%q gave %q", text, name)
			}
			taken[name] = true
		}
	})
}
