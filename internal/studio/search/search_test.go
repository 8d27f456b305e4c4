package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/search"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/studiotest"
)

func lighthouse(t testing.TB) shelf.Home {
	root, dir := studiotest.Lighthouse(t)
	return shelf.Home{Root: root, Dir: dir}
}

func slugs(t testing.TB, home shelf.Home, text string) ([]string, error) {
	query, err := search.Parse(text)
	if err != nil {
		return nil, err
	}
	results, err := query.Run(home)
	if err != nil {
		t.Fatal(err)
	}
	found := make([]string, len(results))
	for i, r := range results {
		found[i] = r.Slug
	}
	return found, nil
}

func TestQueries(t *testing.T) {
	home := lighthouse(t)
	for text, want := range map[string]string{
		"INES":                    "ines-varga",
		"ínês cook":               "ines-varga",
		"lamp-room":               "lamp-room",
		"伊内":                      "ines-varga",
		"灯塔\u3000夜晚":              "lamp-room",
		"lead":                    "ines-varga",
		"night":                   "lamp-room ines-varga",
		"lens":                    "lens lamp-room",
		"mussel":                  "stew-cover mussel-stew",
		"lighthouse kind:spaces":  "lighthouse-suppers",
		"-gull kind:character":    "ines-varga",
		"night -tag:lead":         "lamp-room",
		"night -kind:refs":        "ines-varga",
		"kind:asset Kind:Episode": "lens mussel-stew",
		`tag:night-scene`:         "lamp-room",
		`TAG:"Night Scene"`:       "lamp-room",
		"tag:nigh":                "",
		`"cooks at night"`:        "ines-varga",
		`“cooks at night”`:        "ines-varga",
		`"night at cooks"`:        "",
		`night -"brass lens"`:     "ines-varga",
		`"-eyed"`:                 "odo",
		`"tag:lead"`:              "",
	} {
		if got, err := slugs(t, home, text); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s found %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		`"open`: "never closed", "kind:cat": "choose from", "tag: x": "needs a value", strings.Repeat("a", search.MaxQuery+1): "limit",
	} {
		if _, err := search.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: %v", text, err)
		}
	}
}

func FuzzAnotherConditionOnlyNarrows(f *testing.F) {
	home := lighthouse(f)
	for _, seed := range []string{`night -"a b" tag:x`, `-"" - -- "`, `kind:refs 灯`, "\xff\"\t\" -tag:\"é\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, err := slugs(t, home, text)
		if err != nil || len(text) > search.MaxQuery-10 {
			return
		}
		with, withErr := slugs(t, home, text+" night")
		without, withoutErr := slugs(t, home, "-night "+text)
		if withErr != nil || withoutErr != nil || !slices.Equal(slices.Sorted(slices.Values(all)), slices.Sorted(slices.Values(append(with, without...)))) {
			t.Errorf("%q found %q, but %q (%v) with night and %q (%v) without", text, all, with, withErr, without, withoutErr)
		}
	})
}
