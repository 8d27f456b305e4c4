package instructions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rind/rind/internal/base/places"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/instructions"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func startIn(tree *treetest.Tree, dir string, trusted bool) {
	var err error
	where := places.Find(tree.Path(dir), tree.Path("../home/.rind"), trusted)
	tree.Policy, err = policy.New(policy.Config{Root: tree.Path(dir), Places: where, Deny: []string{"read_file(denied.md)"}})
	tree.Must(err)
}

func notes(tree *treetest.Tree) string {
	_, _, list := instructions.Load(tree.Policy)
	return fmt.Sprint(list)
}

func TestImportsAreFollowedOnceAndOnlyInProse(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		"CLAUDE.md": "@AGENTS.md", "no.md": "no", "docs/a.md": "A @b\\ c.md", "docs/b c.md": "B @a.md @../CLAUDE.md",
		"AGENTS.md": "See @docs/a.md, me@no.md, @gone.md and `x @no.md y`.\n````\n```\n@no.md\n````\n~~~\n@no.md\n~~~\n@1.md",
	})
	for i := 1; i <= 6; i++ {
		tree.Write(fmt.Sprintf("%d.md", i), fmt.Sprintf("next @%d.md", i+1))
	}
	load(t, tree, "AGENTS.md", "docs/a.md", "docs/b c.md", "1.md", "2.md", "3.md", "4.md", "5.md")
	treetest.Holds(t, notes(tree), "6.md: left out: it is over 5 imports deep", "@gone.md is not there")
}

func TestImportsKeepToTrustAndProtection(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		"CLAUDE.md": "Use @.env @.git/config @denied.md @~/notes.md @~/.rind/config.json",
		".env":      "a", ".git/config": "b", "denied.md": "c",
		"../home/notes.md": "d", "../home/.rind/config.json": "e", "../home/.claude/CLAUDE.md": "Mine @~/style.md", "../home/style.md": "f",
	})
	startIn(tree, ".", false)
	load(t, tree, "~/.claude/CLAUDE.md", "~/style.md", "CLAUDE.md")
	treetest.Holds(t, notes(tree), ".env: left out: it is protected", "rind trust", "denies read_file(denied.md)")
	startIn(tree, ".", true)
	load(t, tree, "~/.claude/CLAUDE.md", "~/style.md", "CLAUDE.md", "~/notes.md")
}

func TestASubfolderGetsItsRepositorysFiles(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		".git/HEAD": "", "AGENTS.md": "a", ".claude/CLAUDE.md": "b", "../AGENTS.md": "beyond",
		"svc/CLAUDE.local.md": "c", "svc/.cursorrules": "d",
	})
	startIn(tree, "svc", false)
	load(t, tree, "../AGENTS.md", "../.claude/CLAUDE.md", ".cursorrules", "CLAUDE.local.md")
}

func TestAHomeInGitIsNotTheRepository(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"../home/.git/HEAD": "", "../home/diary.md": "a", "../home/x/CLAUDE.md": "See @../diary.md"})
	startIn(tree, "../home/x", false)
	load(t, tree, "CLAUDE.md")
}

func TestRulesJoinWhenTheyApply(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		".claude/rules/all.md":     "EVERYWHERE",
		".claude/rules/web/ts.md":  "---\r\npaths:\r\n  - \"src/**/*.{ts,tsx}\" # typed\r\n---\r\nTYPED",
		".cursor/rules/always.mdc": "---\nglobs: *.c\nalwaysApply: true\n---\nALWAYS",
		".cursor/rules/go.mdc":     "---\ndescription: Go: style\nglobs: *.go, *.mod\nalwaysApply: false\n---\nGOPHER",
		".cursor/rules/db.mdc":     "---\ndescription: Writing migrations\nglobs:\n---\nMIGRATE",
		".cursor/rules/manual.mdc": "MANUAL",
		"src/AGENTS.md":            "INNER", "src/CLAUDE.md": "INNER", "lib/CLAUDE.md": "LIB @../.claude/rules/all.md",
	})
	text := load(t, tree, ".claude/rules/all.md", ".cursor/rules/always.mdc")
	treetest.Holds(t, text, "db.mdc: Writing migrations", "!MIGRATE", "!MANUAL", "!TYPED", "!alwaysApply")
	nested := instructions.NewNested(tree.Policy, tree.State)
	touch := func(name string) string {
		path, err := tree.Policy.Resolve(name)
		tree.Must(err)
		return nested.For(path)
	}
	treetest.Holds(t, touch("lib/a.ts"), "LIB", "!TYPED", "!EVERYWHERE")
	if got := touch("src/x/a.tsx"); strings.Count(got, "INNER") != 1 || !strings.Contains(got, "TYPED") {
		t.Errorf("got %q", got)
	}
	treetest.Holds(t, touch("src/x/a.go"), "GOPHER", "!INNER")
	treetest.Holds(t, touch("src/b.ts"), "!TYPED")
}
