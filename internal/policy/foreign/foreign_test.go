package foreign_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/foreign"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func restrict(tree *treetest.Tree, dir string) (policy.Config, []places.Note) {
	config := policy.Config{Root: tree.Path(dir), Places: places.Find(tree.Path(dir), "", false)}
	notes := foreign.Restrict(&config)
	return config, notes
}

func TestABadRuleOrFileCostsOnlyItself(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		".claude/settings.local.json": "{",
		".claude/settings.json": `{"hooks":{"Stop":[]},"permissions":{"allow":["Bash"],"deny":[7,"Read(a[)","Agent(Plan)","WebSearch",
			"Bash(git push:*)","Bash(curl *)","Edit(/gen/**)","WebFetch(domain:example.com)","mcp__wiki","mcp__db__drop"]}}`,
	})
	config, notes := restrict(tree, ".")
	want := []string{
		"bash(git push *)", "bash(curl *)", "write_file(./gen/**)", "edit_file(./gen/**)",
		"web_fetch(example.com)", "mcp__wiki__*", "mcp__db__drop",
	}
	if !slices.Equal(config.Deny, want) || config.Allow != nil || config.Protect != nil {
		t.Errorf("got %q, %q and %q", config.Deny, config.Allow, config.Protect)
	}
	warnings := strings.Join(places.Warnings(notes), "\n")
	treetest.Holds(t, warnings, "not text", "Read(a[)", "Agent(Plan)", ".claude/settings.local.json: ", "!WebSearch", "!hooks")
	treetest.Holds(t, fmt.Sprint(notes), "allow rules are not applied", "hooks are not run")
}

func TestALongMCPNameIsDeniedAsRindCutsIt(t *testing.T) {
	name := "mcp__db__" + strings.Repeat("x", 60)
	tree := treetest.New(t, treetest.Files{".claude/settings.json": `{"permissions":{"deny":["` + name + `"]}}`})
	if config, _ := restrict(tree, "."); !slices.Equal(config.Deny, []string{name[:55] + "*"}) {
		t.Errorf("got %q", config.Deny)
	}
}

func TestReadDenialsProtectEachFormOfPath(t *testing.T) {
	tree := treetest.New(t, treetest.Files{".git/HEAD": "", "svc/x": ""})
	tree.Write("../home/.claude/settings.json", `{"permissions":{"deny":["Read(~/diary/**)","Read(*.dump)"]}}`)
	const settings = `{"permissions":{"deny":["Read(./vault/**)","Read(/svc/top)","Read(/%s/**)"]}}`
	tree.Write(".claude/settings.json", fmt.Sprintf(settings, tree.State))
	for _, dir := range []string{".", "svc"} {
		config, _ := restrict(tree, dir)
		guard, err := policy.New(config)
		tree.Must(err)
		for name, want := range map[string]bool{
			"../home/diary/a": true, "svc/a/b.dump": true, "vault/a": true, "svc/vault/a": true, "svc/top": true, "../state/a": true,
			"svc/svc/top": false, "svc/main.go": false, "../home/a": false,
		} {
			if guard.Protected(tree.Path(name)) != want {
				t.Errorf("from %s, %s should be protected: %v; patterns: %q", dir, name, want, config.Protect)
			}
		}
	}
}
