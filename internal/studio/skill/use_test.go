package skill_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheLanguageIsThatOfMostOfTheMessage(t *testing.T) {
	set := setUp(t)
	for message, chinese := range map[string]bool{
		`Lin says "还有咖啡吗？我今天真的很需要一杯热咖啡"`:                        false,
		"Lin's line is '还有咖啡吗？我今天真的很需要一杯热咖啡'":                   false,
		"Make a comic about the cafe at midnight.\nLin: 还有咖啡吗？": false,
		"猫の四コマ漫画を描いて":                                           false,
		"고양이 漫畫 그려 주세요":                                         false,
		"":                                                      false,
		"画一则四格漫画，小林说“Is there any coffee left for me tonight, my old friend?”": true,
		"用 comic-strip 画 Lin 和 Bao 的故事，发 Instagram":                            true,
		"画一家叫深夜の食堂的小店":                                                         true,
		"“深夜的面摊”":                                                              true,
	} {
		text := must(begin(t, set, "travel-scene", message))
		if strings.Contains(text, "提示词") != chinese {
			t.Errorf("%q: want Chinese: %v", message, chinese)
		}
	}
}

func TestPicturesAndTextsEachFollowTheirOwnSkill(t *testing.T) {
	set := setUp(t, "skills/plain/SKILL.md", doc("d", "x"), "skills/odd/SKILL.md", doc("d\nmakes: soup", "x"),
		"skills/poster/SKILL.md", doc("d", "x"), "skills/poster/schema.json", `{"type":"object","properties":{"generation_prompt":{}}}`,
		"skills/tags/SKILL.md", doc("d", "x"), "skills/tags/schema.json", `{"type":"array"}`)
	for _, c := range []struct{ loaded, image, text string }{
		{"comic-strip social-caption", "comic-strip", "social-caption"},
		{"social-caption travel-scene comic-strip", "comic-strip", "social-caption"},
		{"social-caption", "", "social-caption"},
		{"comic-strip plain", "comic-strip", "plain"},
		{"plain", "plain", "plain"},
		{"", "", ""},
		{"poster tags", "poster", "tags"},
	} {
		must(begin(t, set, "", "next"))
		for name := range strings.FieldsSeq(c.loaded) {
			must(set.Tool().Call(t.Context(), `{"skill":"`+name+`"}`))
		}
		if set.ForImage().Name() != c.image || set.ForText().Name() != c.text {
			t.Errorf("%s: pictures follow %q, and texts %q", c.loaded, set.ForImage().Name(), set.ForText().Name())
		}
	}
	contains(t, fmt.Sprint(set.ForImage().ImagePrompt("a cat")), "doesn't fit skill poster")
	contains(t, fmt.Sprint(set.ForText().CheckText("{}")), "doesn't fit skill tags")
	_, err := set.Tool().Call(t.Context(), `{"skill":"odd"}`)
	contains(t, fmt.Sprint(err), "write image or text")
}

func TestBuiltInSkillsEndWithTheToolThatFinishesTheJob(t *testing.T) {
	set := setUp(t)
	for name, tools := range map[string][]string{
		"comic-strip":         {"write_storyboard", "export_episode", "generate_image"},
		"travel-scene":        {"write_storyboard", "export_episode"},
		"street-food-realism": {"write_storyboard", "export_episode"},
		"social-caption":      {"write_storyboard", "save_artifact"},
		"character-sheet":     {"save_character", "!rind character add"},
	} {
		for _, message := range []string{"skewers", "烤串"} {
			contains(t, must(begin(t, set, name, message)), tools...)
		}
	}
}
