package continuity_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rind/rind/internal/studio/continuity"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/studiotest"
	"github.com/rind/rind/llm/llmtest"
)

func TestTheDigestAlwaysFitsAndKeepsTheNewestEpisode(t *testing.T) {
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 2))
		text := func() string {
			return strings.Repeat([]string{"word ", "月光咖啡馆", "</studio-digest>\n"}[random.IntN(3)], 1+random.IntN(1<<random.IntN(10)))
		}
		root, dir := studiotest.Empty(t)
		prefix := strings.Repeat("s", 1+random.IntN(60))
		for i := range 1 + random.IntN(30) {
			studiotest.Write(t, dir, fmt.Sprintf("spaces/%s%d/space.json", prefix, i), fmt.Sprintf(`{"name":%q}`, text()))
			studiotest.Write(t, dir, fmt.Sprintf("characters/%s%d/character.json", prefix, i), fmt.Sprintf(`{"name":%q}`, text()))
		}
		last := 1 + random.IntN(40)
		for n := 1; n <= last; n++ {
			name := fmt.Sprintf("spaces/%s0/episodes/e%d/episode.json", prefix, n)
			studiotest.Write(t, dir, name, fmt.Sprintf(`{"number":%d,"summary":%q,"status":%q}`, n, text(), text()))
		}
		for _, inUse := range []string{prefix + "0", ""} {
			got := continuity.New(root, dir, "").Overview(inUse)
			sound := len(got) <= 2000 && utf8.ValidString(got) && strings.Count(got, "</studio-digest>") == 1
			if !sound || !strings.Contains(got, "Cast:\n- s") || !strings.Contains(got, fmt.Sprintf("- %d. e%[1]d ", last)) {
				t.Errorf("seed %d, in use %q: %d bytes:\n%s", seed, inUse, len(got), got)
			}
		}
	}
}

func TestThePacketCarriesTheLastEpisode(t *testing.T) {
	b := setUp(t)
	b.call("update_episode", `{$,"id":"mussel-stew","status":"published","summary":"Odo steals a mussel."}`)
	b.call("create_episode", `{$,"topic":"Crab"}`)
	studiotest.Write(t, b.spaces.Folder(suppers), "episodes/crab/storyboard.json", `{"title":"Pincers","caption":"Ouch.","shots":[
		{"id":"pot","scene":"A pot boils","image":"art/pot.png","lines":[{"speaker":"odo","text":"Mine!"}]},{"id":"end","scene":"Dawn"}]}`)
	art := studiotest.Write(t, b.spaces.Root, "art/pot.png", string(llmtest.PNG(8, 8, "pot")))
	for range 10 {
		b.call("create_episode", `{$,"topic":"Idea"}`)
	}
	packet := func() (string, int) {
		_, action, _ := b.plan("get_context_packet", `{$}`)
		result := must(action.Do(t.Context()))
		return result.Content, len(result.Images)
	}
	text, images := packet()
	for _, want := range []string{"Odo steals a mussel.", `"last_episode":{"id":"crab","number":2`, "Pincers", "Ouch.", "A pot", "odo: Mine!"} {
		if !strings.Contains(text, want) || images != 1 {
			t.Errorf("with %d images, the packet lacks %q", images, want)
		}
	}
	outside := filepath.Join(t.TempDir(), "private.png")
	if os.Rename(art, outside) != nil || os.Symlink(outside, art) != nil {
		t.Skip("links can't be made here")
	}
	if text, images := packet(); images != 0 || !strings.Contains(text, "Mine!") {
		t.Errorf("%d images came from outside the project, with %s", images, text)
	}
}

func TestFormatIsCheckedAndItsCastAttached(t *testing.T) {
	b := setUp(t)
	b.call("create_space", `{"id":"gulls","name":"Gulls","size":"1080x1350","layout":"grid","language":"zh-CN","cast":["Odo"]}`)
	b.call("set_space_format", `{"space_id":"gulls","layout":"none","size":"","font":"Noto Sans"}`)
	for _, bad := range []string{`"size":"huge"`, `"layout":"spiral"`, `"language":"Elvish"`, `"cast":"odo, nobody"`} {
		_, action, _ := b.plan("set_space_format", `{"space_id":"gulls","font":"Other",`+bad+`}`)
		if _, err := action.Do(t.Context()); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
	want := space.Format{Size: "1080x1350", Font: "Noto Sans", Language: "zh-CN", Cast: []string{"odo"}}
	if got := must(b.spaces.Get("gulls")).Format; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v", got)
	}
	if got := b.Attach("go on", "gulls", nil); fmt.Sprint(got.Characters) != "[odo]" || !strings.Contains(got.Text, "1080x1350") {
		t.Errorf("got %+v", got)
	}
}

func TestASpaceTakesRatiosAndNamesAndTellsEveryMistake(t *testing.T) {
	b := setUp(t)
	b.call("create_space", `{"id":"gulls","name":"Gulls","size":"9:16","language":"English","tags":["birds"]}`)
	if got := must(b.spaces.Get("gulls")); got.Size != "9:16" || got.Language != "en" || len(got.Tags) != 1 {
		t.Errorf("got %+v", got)
	}
	_, action, _ := b.plan("create_space", `{"id":"x","name":"X","size":"huge","layout":"spiral","language":"Elvish","cast":"ann, odo, bob"}`)
	_, err := action.Do(t.Context())
	for _, mistake := range []string{"huge", "spiral", "Elvish", "ann", "bob"} {
		if err == nil || !strings.Contains(err.Error(), mistake) {
			t.Errorf("no word of %s in %v", mistake, err)
		}
	}
}

func TestTheOnlySpaceIsContinued(t *testing.T) {
	b := setUp(t)
	for intent, mode := range map[string]string{
		"Make episode 2, following on": "continue_space", "下一集，讲下雨天": "continue_space", "a new comic about rain": "continue_space",
		"start a new series": "new_space", "开一个新系列": "new_space",
	} {
		if got := b.call("plan_creator_workflow", fmt.Sprintf(`{"intent":%q}`, intent)); !strings.Contains(got, `"mode":"`+mode) {
			t.Errorf("%q gave %s", intent, got)
		}
	}
}
