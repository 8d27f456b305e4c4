package skill_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/skill"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// setUp makes a project with the files given as name, content, and so on.
// Names that start with home/ and bin/ are in the user's folder and on PATH.
func setUp(t *testing.T, files ...string) *skill.Set {
	root := t.TempDir()
	t.Setenv("RIND_HOME", filepath.Join(root, "home", ".rind"))
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("USERPROFILE", filepath.Join(root, "home"))
	t.Setenv("PATH", filepath.Join(root, "bin"))
	for i := 0; i < len(files); i += 2 {
		if err := disk.Write(filepath.Join(root, files[i]), []byte(files[i+1]), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return &skill.Set{Project: must(project.Init(root, project.Info{ID: "test"}))}
}

func doc(description, body string) string {
	return "---\ndescription: " + description + "\n---\n" + body
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if unwanted, not := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == not {
			t.Errorf("%q does not hold of:\n%s", want, text)
		}
	}
}

func TestBuiltInSkillsCompileInBothLanguages(t *testing.T) {
	set := setUp(t)
	skills, problems := set.Native()
	if len(skills) != 5 || problems != nil {
		t.Fatal(skills, problems)
	}
	for _, info := range skills {
		for message, chinese := range map[string]bool{"skewers": false, "烤串": true} {
			text := must(begin(t, set, info.Name, message))
			if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) != chinese ||
				strings.Contains(text, "{{") || cmp.Or(set.ForImage(), set.ForText()).Name() != info.Name {
				t.Errorf("%s for %q:\n%s", info.Name, message, text)
			}
		}
	}
	if text := must(begin(t, set, "", "next")); text != "" || set.ForImage() != nil || set.ForText() != nil {
		t.Error("a skill outlived its message")
	}
}

func TestStrongerPlacesHideWeakerOnesAndBrokenSkillsAreNamed(t *testing.T) {
	set := setUp(t,
		".rind/skills/comic-strip/SKILL.md", doc("ours", "SECRET BODY"), "home/.rind/skills/comic-strip/SKILL.md", doc("mine", "x"),
		".agents/skills/pdf/SKILL.md", doc("Use when: a PDF", "x"), "home/.agents/skills/logo/SKILL.md", doc(">\n  Two\n  lines", "x"),
		"skills/windows/SKILL.md", "\uFEFF\r\n--- \r\nname: My Skill\r\ndescription: saved on Windows\r\n---\r\nx\r\n",
		"skills/broken/SKILL.md", "---\ndescription: d\nname: [\n---\nx", "skills/code/main.go", "package main")
	contains(t, set.Listing(), "- comic-strip: ours", "- pdf: Use when: a PDF", "- logo: Two lines", "- my-skill: saved on Windows", "!mine", "!SECRET", "!broken", "!more")
	_, problems := set.Native()
	_, err := set.Compile(t.Context(), "broken", skill.Options{})
	if len(problems) != 1 || err == nil {
		t.Fatal(problems, err)
	}
	contains(t, err.Error(), filepath.Join("broken", "SKILL.md"), "line 3")
}

func TestTwoHundredSkillsStayBoundedAndCanBeFound(t *testing.T) {
	set := setUp(t)
	for i := range 200 {
		dir := filepath.Join(set.Project.Root, "skills", fmt.Sprintf("s%03d", i))
		_ = os.MkdirAll(dir, 0o755)
		_ = os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte(doc(fmt.Sprintf("topic%03d ", i)+strings.Repeat("word ", 200), "x")), 0o644)
	}
	listing := set.Listing()
	if len(listing) > 4000 {
		t.Errorf("the listing has %d bytes", len(listing))
	}
	contains(t, listing, "comic-strip", "s000", "!s199", "keyword")
	_, err := set.Tool().Call(t.Context(), `{"skill":"topic199"}`)
	if !errors.Is(err, skill.ErrUnknown) || len(err.Error()) > 2000 || !strings.Contains(err.Error(), "are:\n- s199") {
		t.Error(err)
	}
}

func TestVariablesAndOverlays(t *testing.T) {
	set := setUp(t,
		"skills/ad/SKILL.md", doc("d\nvariables:\n  count: 3\n  brand: {description: whose ad}\n  tone: {default: dry, options: [dry, warm]}", "{{count}} {{ tone }} ads for {{brand}}, {{other}}"),
		"skills/ad/SKILL.fr.md", "Pubs pour {{brand}}", "skills/ad/locales/fr-CA.md", "Au Québec", "skills/ad/profiles/gemini-image-family.md", "Be brief")
	set.ImageModel = func() string { return "openrouter:google/gemini-3-pro-image" }
	for arguments, want := range map[string]string{
		`"vars":{"brand":"<{{tone}}>"}`:                                `"compiled_prompt":"3 dry ads for <{{tone}}>, {{other}}\n\nBe brief"`,
		`"vars":{"brand":"A"},"locale":"fr-CA","model_profile":"none"`: `"compiled_prompt":"Pubs pour A\n\nAu Québec"`,
		`"vars":{}`:                          "brand (whose ad) has no default",
		`"vars":{"brand":"A","tone":"loud"}`: "one of dry, warm",
		`"vars":{"bran":"A"}`:                "known: brand, count, tone",
	} {
		result, err := set.Tool().Call(t.Context(), `{"skill":"ad",`+arguments+`}`)
		contains(t, fmt.Sprint(result.Content, err), want)
	}
	contains(t, must(begin(t, set, "ad", "go")), "compile_skill", "whose ad")
}

func TestAnOverlayCannotLeadOutOfItsFolder(t *testing.T) {
	set := setUp(t, "skills/ad/SKILL.md", doc("d", "x"), "secret", "SECRET")
	_ = os.Symlink("../../secret", filepath.Join(set.Project.Root, "skills/ad/SKILL.en.md"))
	for _, locale := range []string{"en", "/../../../secret"} {
		result, _ := set.Tool().Call(t.Context(), `{"skill":"ad","locale":"`+locale+`"}`)
		contains(t, result.Content, "!SECRET")
	}
}

func TestAddAndRemove(t *testing.T) {
	set := setUp(t, "src/SKILL.md", "---\nname: logo\ndescription: d\n---\nx", "src/.env", "KEY=1", "src/scripts/run.sh", "true",
		"bad/SKILL.md", doc("d", "x"), "bad/schema.json", "{", ".agents/skills/shared/SKILL.md", doc("d", "x"))
	source := filepath.Join(set.Project.Root, "src")
	added := must(set.Add(source, false, false))
	contains(t, fmt.Sprint(must(os.ReadDir(added.Dir))), "SKILL.md", "scripts", "!.env")
	_, err := set.Add(source, false, false)
	contains(t, fmt.Sprint(err), "--update")
	must(set.Add(added.Dir, false, true))
	_, err = set.Add(filepath.Join(set.Project.Root, "bad"), false, false)
	contains(t, fmt.Sprint(err), "schema.json")
	if copied := must(set.Add("comic-strip", true, false)); copied.Dir != filepath.Join(set.Project.Home, "skills", "comic-strip") {
		t.Error(copied)
	}
	must(set.Remove("logo"))
	must(set.Remove("comic-strip"))
	for name, want := range map[string]string{"logo": "no skill", "comic-strip": "built in", "shared": "doesn't manage"} {
		_, err := set.Remove(name)
		contains(t, fmt.Sprint(err), want)
	}
}

// begin starts a message, as a conversation does once it has stored it.
func begin(t *testing.T, set *skill.Set, picked, message string) (string, error) {
	text, begin, err := set.Prepare(t.Context(), picked, message)
	begin()
	return text, err
}
