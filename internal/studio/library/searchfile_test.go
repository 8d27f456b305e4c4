package library

import (
	"slices"
	"testing"
)

func FuzzSearchFileSurvivesARewrite(f *testing.F) {
	f.Add("# note\ndescription: a: b\ntags: x, y\nTags：z\nother")
	f.Fuzz(func(t *testing.T, text string) {
		description, tags := parseSearch(text)
		rewritten := string(formatSearch(text, description, tags))
		if again, tagsAgain := parseSearch(rewritten); again != description || !slices.Equal(tags, tagsAgain) {
			t.Errorf("%q became %q", text, rewritten)
		}
	})
}
