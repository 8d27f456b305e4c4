package walk_test

import (
	"testing"

	"github.com/rind/rind/internal/tools/workspace/treetest"
	"github.com/rind/rind/internal/tools/workspace/walk"
)

func TestAFolderWhoseContentIsIgnoredIsWalkedWhenNamed(t *testing.T) {
	for _, rules := range []string{"build/*\n", "build/**\n", "/build/*\n!/build/a\n"} {
		tree := treetest.New(t, treetest.Files{".gitignore": rules, "build/a": "", "build/x/b": "", "env/.gitignore": "*\n", "env/c": ""})
		expect(t, listBy(t, walk.Named, tree, "build"), "a x/b")
		expect(t, listBy(t, walk.Named, tree, "env"), ".gitignore c")
		expect(t, list(t, tree, "env"), "")
	}
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		tree := treetest.New(t, treetest.Files{
			".gitignore": "*.log\ndist/\n", "kept.log": "", "new.log": "", "dist/x/kept": "", "dist/x/new": "", "dist/y/new": "",
		})
		tree.Git("init", "-q", "--object-format="+format)
		tree.Git("add", "-f", "kept.log", "dist/x/kept")
		expect(t, list(t, tree, "."), ".gitignore dist/x/kept kept.log")
		expect(t, list(t, tree, "dist"), "x/kept")
		expect(t, listBy(t, walk.Named, tree, "dist"), "x/kept x/new y/new")
	}
}
