//go:build unix

package skill_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rind/rind/internal/studio/skill"
)

const compiler = `#!/bin/sh
echo "$*" >> calls
case $1 in
list) echo '[{"id":"brand-logo","name":"Logo","description":"A logo","source":"bundled"}]';;
brand-logo|*.skillplus) echo '{"package":{"id":"brand-logo"},"compiled_prompt":"Draw a mark","lifecycle":{"stage":"x"},"output_schema":
  {"$schema":"http://json-schema.org/draft-07/schema","required":["generation_prompt","why"],"properties":{"generation_prompt":{"type":"string"}}}}';;
noisy) echo hello;;
*) echo "no package $1" >&2; exit 3;;
esac
`

func TestSkillplus(t *testing.T) {
	set := setUp(t, "bin/skillplus", compiler, "my.skillplus/x", "")
	calls := filepath.Join(set.Project.Root, "calls")
	contains(t, set.Listing(), "keyword")
	if _, err := os.Stat(calls); err == nil {
		t.Error("the listing started skillplus")
	}
	for arguments, want := range map[string]string{
		`"skill":"skillplus:brand-logo","vars":{"b":"x y","a":"1"}`:     `"lifecycle":{"stage":"x"}`,
		`"skill":"path:my.skillplus","locale":"US","model_profile":"p"`: "Draw a mark",
		`"skill":"brand-logo"`:       "Draw a mark",
		`"skill":"logo"`:             "are:\n- skillplus:brand-logo: A logo",
		`"skill":"skillplus:nope"`:   "skillplus: no package nope",
		`"skill":"skillplus:noisy"`:  "printed no JSON",
		`"skill":"skillplus:--help"`: "there is no skill",
	} {
		result, err := set.Tool().Call(t.Context(), "{"+arguments+"}")
		contains(t, fmt.Sprint(result.Content, err), want)
	}
	contains(t, string(must(os.ReadFile(calls))), "!--help", "list --json\n",
		"brand-logo --target openmelon --model-profile gpt-image-family --locale zh-CN --var a=1 --var b=x y\n",
		"/my.skillplus --target openmelon --model-profile p --locale en\n")

	contains(t, must(begin(t, set, "brand-logo", "hi")), "Draw a mark", "output_schema")
	for written, want := range map[string]string{
		"a plain prompt": "a plain prompt<nil>", `{"generation_prompt":"a mark","why":1}`: "a mark<nil>", `{"generation_prompt":"a mark"}`: "why",
	} {
		contains(t, fmt.Sprint(set.ForImage().ImagePrompt(written)), want)
	}
}

func TestWithoutSkillplusNoOtherSkillStandsIn(t *testing.T) {
	_, err := setUp(t).Compile(t.Context(), "skillplus:comic-strip", skill.Options{})
	contains(t, fmt.Sprint(err), "not on PATH", "- comic-strip")
}
