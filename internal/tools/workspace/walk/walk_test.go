package walk_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/treetest"
	"github.com/rind/rind/internal/tools/workspace/walk"
)

func list(t *testing.T, tree *treetest.Tree, start string) []string {
	t.Helper()
	return listBy(t, walk.Tree, tree, start)
}

type walker func(context.Context, *policy.Policy, string, int, walk.Visitor) error

func listBy(t *testing.T, walkTree walker, tree *treetest.Tree, start string) (paths []string) {
	t.Helper()
	var mu sync.Mutex
	tree.Must(walkTree(t.Context(), tree.Policy, tree.Path(start), 3, func(folder walk.Folder) []string {
		mu.Lock()
		defer mu.Unlock()
		for _, file := range folder.Files {
			paths = append(paths, folder.Prefix+file.Name())
		}
		return folder.Folders
	}))
	slices.Sort(paths)
	return paths
}

func expect(t *testing.T, got []string, want string) {
	t.Helper()
	if strings.Join(got, " ") != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func randomIgnoreFile(random *rand.Rand) string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	text := pick("", "", "", "\uFEFF")
	for range 1 + random.IntN(5) {
		line := pick("", "", "!", "!", "", "#") + pick("", "", "", "/", "**/")
		for i := range 1 + random.IntN(5)/2 {
			if i > 0 {
				line += "/"
			}
			line += pick("a", "b", "src", "build", "Build", "*", "**", "*.log", "x.*", "?", "[ab]", "[!a]*", "b*d", `\#n`, `\!n`, `s\ p`, "[[:upper:]]*", "é*")
		}
		text += line + pick("", "", "", "/", "/", "/**", " ", "/ ") + pick("\n", "\n", "\r\n")
	}
	return text
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	tree := treetest.New(t, nil)
	tree.Git("init", "-q")
	tree.Git("config", "core.excludesFile", "~/ignore")
	folders := []string{"", "a/", "a/b/", "a/build/", "a/b/src/", "src/", "src/a/", "src/build/", "src/build/a/", "build/"}
	for _, folder := range folders {
		for _, name := range []string{"x.log", "x.go", "c", "#n", "!n", "s p", "Read", "été", "bad"} {
			tree.Write(folder+name, "")
		}
	}
	tree.Write("src/b", "a file with a folder's name")
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		lists := treetest.Files{}
		for _, name := range []string{".git/info/exclude", "../home/ignore", ".gitignore", "a/.gitignore", "a/b/.gitignore", "src/.gitignore", "src/build/.gitignore"} {
			if lists[name] = ""; random.IntN(2) == 0 {
				lists[name] = randomIgnoreFile(random)
			}
			tree.Write(name, lists[name])
		}
		want := strings.FieldsFunc(tree.Git("ls-files", "-z", "--others", "--exclude-standard"), func(r rune) bool { return r == 0 })
		slices.Sort(want)
		if got := list(t, tree, "."); !slices.Equal(got, want) {
			t.Fatalf("seed %d: %q\n got %q\nwant %q", seed, lists, got, want)
		}
		var under []string
		for _, path := range want {
			if rest, ok := strings.CutPrefix(path, "a/b/"); ok {
				under = append(under, rest)
			}
		}
		if got := list(t, tree, "a/b"); under != nil && !slices.Equal(got, under) {
			t.Fatalf("seed %d, from a/b: %q\n got %q\nwant %q", seed, lists, got, under)
		}
	}
}

func TestLeavesOutProtectedAndPrivateFiles(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		".env": "", ".env.example": "", "tls/server.key": "", ".ssh/config": "", ".rind/project.json": "", ".git/HEAD": "",
		"talk.key/slides.md": "", ".github/ci.yml": "",
	})
	expect(t, list(t, tree, "."), ".env.example .github/ci.yml talk.key/slides.md")
}

func TestAnIgnoredFolderIsWalkedWhenNamed(t *testing.T) {
	tree := treetest.New(t, treetest.Files{".gitignore": "deps/\n*.js\n", "deps/p/index.js": "", "src/a.js": "", "src/a.ts": ""})
	expect(t, listBy(t, walk.Named, tree, "deps/p"), "index.js")
	expect(t, listBy(t, walk.Named, tree, "src"), "a.ts")
}

func TestANestedRepositoryHasItsOwnRules(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		".gitignore": "*.txt\n", "sub/a.txt": "", "sub/b.md": "", "sub/C.MD": "",
		"sub/.git": "gitdir: ../.git/worktrees/sub\n", ".git/worktrees/sub/commondir": "../..\n",
		".git/info/exclude": "*.md\n", ".git/config": "[Core]\n\tignoreCase = true ; as on macOS\n",
	})
	expect(t, list(t, tree, "."), ".gitignore sub/a.txt")
}

func TestLinksAreListedAndNotFollowed(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"../home/secret": "", "../home/rules": "*\n"})
	tree.Must(os.Symlink(tree.Outside, tree.Path("out")))
	tree.Must(os.Symlink(".", tree.Path("loop")))
	tree.Must(os.Symlink("../home/rules", tree.Path(".gitignore")))
	expect(t, list(t, tree, "."), ".gitignore loop out")
}

func TestCancellingStopsTheWalk(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"a/b/c": ""})
	ctx, cancel := context.WithCancel(t.Context())
	visits := 0
	err := walk.Tree(ctx, tree.Policy, tree.Root, 1, func(folder walk.Folder) []string {
		visits++
		cancel()
		return folder.Folders
	})
	if !errors.Is(err, context.Canceled) || visits != 1 {
		t.Fatalf("%d visits, error %v", visits, err)
	}
}
