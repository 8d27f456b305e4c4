package search_test

import (
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/studiotest"
)

func TestOnlyWhatPeopleWroteIsSearched(t *testing.T) {
	home := lighthouse(t)
	save := func(slug string, kind artifact.Kind, prompt, asked string) {
		record := artifact.NewProvenance("fake:paint")
		record.Prompt, record.Asked = prompt, asked
		draft := artifact.Draft{Kind: kind, Data: []byte(studiotest.PNG(9)), Record: record}
		if _, err := (artifact.Store{Home: home}).Save(slug, draft); err != nil {
			t.Fatal(err)
		}
	}
	save("new", artifact.Image, "A teapot. Lin always wears a raincoat.", "A teapot.")
	save("old", artifact.Image, "A teapot.\n\nThe series' visual style, which outranks any other style above:\nraincoat yellow", "")
	save("wet", artifact.Image, "A raincoat on a hook.", "")
	save("wet", artifact.Text, "", "")
	const episode = "spaces/lighthouse-suppers/episodes/decaf/"
	studiotest.Write(t, home.Dir, episode+"episode.json", `{"summary": "Odo confesses."}`)
	studiotest.Write(t, home.Dir, episode+"storyboard.json", `{"shots": [{"scene": "An umbrella", "lines": ["还有咖啡吗？"]}]}`)
	for text, want := range map[string]string{
		"raincoat": "wet", "teapot": "new old", "confesses": "decaf", "umbrella 咖啡": "decaf", "kind:episode -umbrella": "mussel-stew",
	} {
		if got, err := slugs(t, home, text); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s found %q, %v; want %q", text, got, err, want)
		}
	}
}
