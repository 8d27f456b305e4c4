package search_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/search"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

const (
	listFiles = iota
	searchFiles
)

// call returns the result's content, or "error: " and the error.
func call(t testing.TB, p *policy.Policy, tool int, args ...string) string {
	result, err := search.Tools(p)[tool].Call(t.Context(), treetest.Args(args...))
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content
}

func expect(t *testing.T, got string, want ...string) {
	t.Helper()
	if got != strings.Join(want, "\n") {
		t.Fatalf("got:\n%s\nwant:\n%s", got, strings.Join(want, "\n"))
	}
}

func sample(t *testing.T) *treetest.Tree {
	tree := treetest.New(t, treetest.Files{
		".gitignore": "dist/\n", ".env": "needle", "dist/out.js": "needle", "logo.png": "\x89PNG\x00needle",
		"main.go": "package main\n\n// needle\n", "src/a.ts": "Needle\r\nneedle\r\n", "src/ui/b.tsx": "\uFEFFneedle",
		"wide.txt": "\xff\xfe\n\x00n\x00e\x00e\x00d\x00l\x00e\x00", "../home/notes": "needle",
	})
	tree.Must(os.Symlink(".env", tree.Path("link")))
	tree.Must(os.Symlink(tree.Outside, tree.Path("out")))
	return tree
}

func TestList(t *testing.T) {
	p := sample(t).Policy
	expect(t, call(t, p, listFiles), ".gitignore", "link", "logo.png", "main.go", "out", "src/a.ts", "src/ui/b.tsx", "wide.txt")
	for _, args := range [][]string{
		{"path", "src"}, {"glob", "*.{ts,tsx}"}, {"glob", "./src/**"}, {"glob", "src/"}, {"path", "src/", "glob", "src/**/*.ts*"}, {"path", "src", "glob", "!*.go"},
	} {
		expect(t, call(t, p, listFiles, args...), "src/a.ts", "src/ui/b.tsx")
	}
	expect(t, call(t, p, listFiles, "path", "src", "glob", "ui/*"), "src/ui/b.tsx")
	expect(t, call(t, p, listFiles, "path", "dist"), "dist/out.js")
	treetest.Holds(t, call(t, p, listFiles, "glob", "*.rs"), "No files in the project (*.rs)")
	treetest.Holds(t, call(t, p, listFiles, "glob", "[a"), "error: ", "malformed")
	treetest.Holds(t, call(t, p, listFiles, "path", "nowhere"), "error: ", "does not exist")
}

func TestALongListIsOutlined(t *testing.T) {
	tree := treetest.Large(t, 400)
	tree.Write("line\nbreak", "")
	got := call(t, tree.Policy, listFiles)
	treetest.Holds(t, got, ".gitignore\n", "area0/pkg7/ (50 files)\n", `"line\nbreak"`, "402 files in all")
	for i := range 350 {
		tree.Write(fmt.Sprint("a", i), "")
	}
	if got = call(t, tree.Policy, listFiles); strings.Count(got, "\n") != 300 || !strings.HasPrefix(got, "area0/ (400 files)") {
		t.Fatal(got)
	}
}

func TestSearch(t *testing.T) {
	p := sample(t).Policy
	expect(t, call(t, p, searchFiles, "pattern", "needle$"), "main.go:3:// needle", "src/a.ts:2:needle", "src/ui/b.tsx:1:needle", "wide.txt:2:needle")
	expect(t, call(t, p, searchFiles, "pattern", "(?i)^NEEDLE", "path", "src"), "src/a.ts:1:Needle", "src/a.ts:2:needle", "src/ui/b.tsx:1:needle")
	expect(t, call(t, p, searchFiles, "pattern", "^$", "path", "main.go"), "main.go:2:")
	expect(t, call(t, p, searchFiles, "pattern", "needle", "glob", "*.go"), "main.go:3:// needle")
	expect(t, call(t, p, searchFiles, "pattern", "needle", "path", "dist"), "dist/out.js:1:needle")
	treetest.Holds(t, call(t, p, searchFiles, "pattern", "haystack"), "No matches")
	for pattern, says := range map[string]string{"f(": "escape", "(?=a)": "lookaround", "": "1 to 4096", `a\nb`: "one at a time"} {
		treetest.Holds(t, call(t, p, searchFiles, "pattern", pattern), "error: ", says)
	}
	for _, path := range []string{".env", "link"} {
		treetest.Holds(t, call(t, p, searchFiles, "pattern", "needle", "path", path), "error: ", "protected")
	}
}

func TestSearchShowsNoLineOfAPrivateKey(t *testing.T) {
	body := "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n"
	tree := treetest.New(t, treetest.Files{"deploy.yml": "-----BEGIN " + "PRIVATE KEY-----\n" + body + body + "-----END " + "PRIVATE KEY-----\nMIIE after\n"})
	expect(t, call(t, tree.Policy, searchFiles, "pattern", "^MIIE"), "deploy.yml:5:MIIE after")
}

func TestSearchIsBoundedAndCountsTheRest(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		"big":  strings.Repeat("some filler text\nhit\n", 30_000),
		"min":  strings.Repeat("日", 400_000) + " hit here " + strings.Repeat("x", 400_000) + "\nlast hit",
		"zero": "",
	})
	for i := range 600 {
		tree.Write(fmt.Sprintf("many/%03d", i), "hit")
	}
	treetest.Holds(t, call(t, tree.Policy, searchFiles, "pattern", `\bhit\b`),
		"big:20:hit\nmany/000:1:hit\n", "Showing 200 of 30602 lines in 602 files", "big (30000)")
	got := call(t, tree.Policy, searchFiles, "pattern", "hit", "path", "min")
	if treetest.Holds(t, got, "min:1:…日", "日 hit here x", "x…\nmin:2:last hit", "!\uFFFD"); len(got) > 400 {
		t.Fatalf("%d bytes", len(got))
	}
}

func TestLineNumbersHoldInAFileOfManyBlocks(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"log": strings.Repeat(strings.Repeat("x", 99)+"\n", 180_000) + "found\n"})
	expect(t, call(t, tree.Policy, searchFiles, "pattern", "found"), "log:180001:found")
}

func TestACancelledSearchIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := search.Tools(sample(t).Policy)[searchFiles].Call(ctx, `{"pattern":"a"}`); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}
