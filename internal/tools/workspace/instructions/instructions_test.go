package instructions_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/tools/workspace/instructions"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func load(t *testing.T, tree *treetest.Tree, want ...string) string {
	t.Helper()
	text, names, _ := instructions.Load(tree.Policy)
	if !slices.Equal(names, want) || (text == "") != (want == nil) {
		t.Fatalf("loaded %q, want %q; text: %q", names, want, text)
	}
	return text
}

func TestEveryKindIsLoadedInOrder(t *testing.T) {
	names := []string{"AGENTS.md", "INSTRUCTIONS.md", ".openmind.md", ".github/copilot-instructions.md", "CLAUDE.md"}
	tree := treetest.New(t, nil)
	load(t, tree)
	for _, name := range names {
		tree.Write(name, "rule of "+name)
	}
	treetest.Holds(t, load(t, tree, names...), "rules above, which win", "rule of .openmind.md", "rule of CLAUDE.md")
}

func TestHowAFileIsSavedMakesNoDifference(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"AGENTS.md": "é\nb\n"})
	want := load(t, tree, "AGENTS.md")
	for _, saved := range []string{"\uFEFFé\r\nb\r\n", "\n\né\rb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00"} {
		tree.Write("AGENTS.md", saved)
		if got := load(t, tree, "AGENTS.md"); got != want {
			t.Errorf("%q gave %q", saved, got)
		}
	}
}

func TestLinksAddNothingTwiceAndNothingPrivate(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"AGENTS.md": "rule", ".env": "a", "../home/diary": "b", ".git/config": "c", ".github/x": ""})
	for name, target := range map[string]string{
		"CLAUDE.md": "AGENTS.md", "INSTRUCTIONS.md": ".env", ".openmind.md": "../home/diary", ".github/copilot-instructions.md": "../.git/config",
	} {
		tree.Must(os.Symlink(target, tree.Path(name)))
	}
	load(t, tree, "AGENTS.md")
}

func TestLongFilesAreCutAndSaySo(t *testing.T) {
	long := strings.Repeat("日本\n", 50_000)
	tree := treetest.New(t, treetest.Files{"AGENTS.md": "a" + long, "INSTRUCTIONS.md": "b" + long, "CLAUDE.md": "c" + long})
	text := load(t, tree, "AGENTS.md", "INSTRUCTIONS.md", "CLAUDE.md")
	if len(text) > 65<<10 || strings.Count(text, "Cut short") != 3 || text != strings.ToValidUTF8(text, "") {
		t.Fatalf("%d bytes, ending in %q", len(text), text[len(text)-200:])
	}
}

func TestNestedFilesComeOnceUntilChangedOrForgotten(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"a/AGENTS.md": "first", "../home/AGENTS.md": "outside"})
	nested := instructions.NewNested(tree.Policy, tree.State)
	touch := func(name string, parts ...string) {
		t.Helper()
		path, err := tree.Policy.Resolve(name)
		tree.Must(err)
		treetest.Holds(t, nested.For(path), parts...)
	}
	touch("a/b/x", "first", "a/AGENTS.md")
	touch("a/y", "!first")
	tree.Write("a/AGENTS.md", "second")
	touch("a/y", "second")
	tree.Must(nested.Forget())
	touch("a/y", "second")
	touch("../home/x", "!outside")
}
