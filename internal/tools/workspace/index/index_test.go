package index_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/index"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t testing.TB, tree *treetest.Tree) *index.Index {
	x := index.New(index.Config{Policy: tree.Policy, StateDir: tree.State})
	t.Cleanup(x.Close)
	return x
}

// mapOf stops the clock, so that a busy machine can't cut the map short.
func mapOf(t *testing.T, tree *treetest.Tree, query string, maxFiles int) (text string) {
	synctest.Test(t, func(t *testing.T) {
		var short bool
		if text, short = open(t, tree).Map(t.Context(), query, maxFiles); short {
			t.Error("the map is said to be cut short")
		}
	})
	return text
}

func TestMapOfASmallProject(t *testing.T) {
	tree := treetest.New(t, treetest.Files{".rind/project.json": "{}"})
	if got := mapOf(t, tree, "hello", 80); got != "" {
		t.Fatalf("an empty project gave %q", got)
	}
	for name, text := range (treetest.Files{
		".gitignore": "*.log\n", "run.log": "", ".env": "A=1", "logo.png": "\x89PNG\x00", "README.md": "# Hi",
		"main.go": "package main\nfunc main() {}\n", "store/db.go": "package store\nfunc open() {}\ntype DB struct{}\n",
	}) {
		tree.Write(name, text)
	}
	want := "The project's text files, with symbols as name:line:\nREADME.md\nmain.go: main:2\nstore/db.go: open:2 DB:3\n.gitignore"
	if got := mapOf(t, tree, "hello", 80); got != want {
		t.Fatalf("got:\n%s", got)
	}
	if _, err := os.Stat(tree.State); err == nil {
		t.Fatal("a small project was given a cache")
	}
}

func TestMapIsRankedByTheMessage(t *testing.T) {
	tree := treetest.Large(t, 300)
	tree.Write("deep/er/still/billing/invoice.py", "def total(): pass\n")
	tree.Write("deep/er/still/misc.ts", "export function refreshOAuthToken() {}\n")
	tree.Write("deep/er/still/parser.go", "package p\n")
	tree.Write("deep/er/文档/说明.md", "")
	tree.Write("vendor/lib/invoice.py", "def total(): pass\n")
	for query, want := range map[string]string{
		"Fix the invoices, please":        "billing/invoice.py: total:1",
		"who calls refreshOAuthToken?":    "misc.ts: refreshOAuthToken",
		"the token is never refreshed":    "misc.ts",
		"parsing is slow in each widget":  "parser.go",
		"see area0/pkg5/file277.go:12":    "file277.go",
		"请修改 说明.md":                       "说明.md",
		"请把说明改得更清楚":                       "说明.md",
		strings.Repeat("NewWidget42 ", 9): "file42.go",
	} {
		treetest.Holds(t, mapOf(t, tree, query, 1), "1 of the project's 306 files", want)
	}
}

func TestMapPutsTheBestFirstAndStops(t *testing.T) {
	tree := treetest.Large(t, 20)
	tree.Write("z/cart.py", "class Cart:\n    def empty(self): pass\n    def apply_coupon(self): pass\n")
	tree.Write("notes.md", "A coupon is applied once. Each coupon has a date.\n")
	treetest.Holds(t, mapOf(t, tree, "the cart's coupon", 80), ":\nz/cart.py: Cart:1 apply_coupon:3\n", "!.go:", "!empty")
	treetest.Holds(t, mapOf(t, tree, "coupon", 80), "2 of the project's", "\nnotes.md\n")
}

func TestMapIsBounded(t *testing.T) {
	tree := treetest.New(t, nil)
	for i := range 120 {
		var source strings.Builder
		for n := range 50 {
			fmt.Fprintf(&source, "func AVeryLongAndDescriptiveNameNumber%d() {}\n", n)
		}
		tree.Write(fmt.Sprintf("file%d.go", i), source.String())
	}
	if got := mapOf(t, tree, "a descriptive name", 80); strings.Count(got, ".go: ") < 5 || len(got) > 1800 {
		t.Fatalf("%d files in %d bytes", strings.Count(got, ".go: "), len(got))
	}
	if got := mapOf(t, tree, "hi", 80); !strings.HasPrefix(got, "At the top of the project: file0.go") || len(got) > 350 {
		t.Fatalf("a message that matches nothing got %s", got)
	}
	if got := mapOf(t, tree, "", 0); got != "" {
		t.Fatal(got)
	}
}

func age(tree *treetest.Tree, by time.Duration, names ...string) {
	for _, name := range names {
		tree.Must(os.Chtimes(tree.Path(name), time.Time{}, time.Now().Add(-by)))
	}
}

func expectRefresh(t *testing.T, tree *treetest.Tree, want index.Stats) {
	t.Helper()
	got, err := open(t, tree).Refresh(t.Context())
	if tree.Must(err); got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestRefreshReadsOnlyWhatChanged(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"a.go": "func One() {}", "b.go": "", "old/c.go": "func Three() {}", "bin": "\x00"})
	age(tree, time.Hour, "a.go", "b.go", "old/c.go", "bin")
	expectRefresh(t, tree, index.Stats{Files: 3, Symbols: 2, Read: 4})
	expectRefresh(t, tree, index.Stats{Files: 3, Symbols: 2})

	tree.Write("a.go", "func Two() {}")
	tree.Write("new/d.go", "")
	age(tree, time.Minute, "a.go", "new/d.go")
	tree.Must(os.RemoveAll(tree.Path("old")))
	expectRefresh(t, tree, index.Stats{Files: 3, Symbols: 1, Read: 2})
	treetest.Holds(t, mapOf(t, tree, "", 80), "a.go: Two", "d.go", "!c.go")

	tree.Must(os.Truncate(filepath.Join(tree.State, "index"), 20))
	expectRefresh(t, tree, index.Stats{Files: 3, Symbols: 1, Read: 4})
}

func TestAnOldIndexIsRefreshedOnUse(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"a": ""})
	synctest.Test(t, func(t *testing.T) {
		x := open(t, tree)
		text, _ := x.Map(t.Context(), "", 80)
		treetest.Holds(t, text, "\na")
		tree.Write("later", "")
		time.Sleep(time.Second)
		text, _ = x.Map(t.Context(), "", 80)
		treetest.Holds(t, text, "later")
	})
}

func TestWorkInAHomeFolderIsBounded(t *testing.T) {
	tree := treetest.Large(t, 5200)
	tree.Write(".cache/a", "")
	tree.Write("Library/b", "")
	t.Setenv("HOME", tree.Root)
	t.Setenv("USERPROFILE", tree.Root)
	x := open(t, tree)
	stats, err := x.Refresh(t.Context())
	if tree.Must(err); !stats.Partial || stats.Files > 5000 || stats.Files < 4000 {
		t.Fatalf("%+v", stats)
	}
	if got := append(x.Complete(".cache", 5), x.Complete("Library", 5)...); got != nil {
		t.Fatal(got)
	}
}

func TestComplete(t *testing.T) {
	tree := treetest.New(t, treetest.Files{
		"README.md": "", "src/main.go": "", "src/domain.go": "", "src/ui/Main.tsx": "", "art/main.png": "\x00", ".env": "", "vendor/x/main.go": "",
	})
	x := open(t, tree)
	_, err := x.Refresh(t.Context())
	tree.Must(err)
	for typed, want := range map[string][]string{
		"":       {"art/", "src/", "vendor/", "README.md"},
		"main":   {"src/main.go", "art/main.png", "src/ui/Main.tsx", "vendor/x/main.go"},
		"src/":   {"src/ui/", "src/main.go", "src/domain.go", "src/ui/Main.tsx"},
		"./read": {"README.md"},
		"sumtsx": {"src/ui/Main.tsx"},
		".env":   nil,
	} {
		if got := x.Complete(typed, 4); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}

func TestWatchFollowsChanges(t *testing.T) {
	tree := treetest.New(t, treetest.Files{"a/one": ""})
	changed := make(chan struct{}, 1)
	x := index.New(index.Config{Policy: tree.Policy, StateDir: tree.State, Watch: true, Changed: func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}})
	defer x.Close()
	x.Start()
	// Count starts no refresh, so only the watcher can change it.
	await := func(want int) {
		t.Helper()
		for x.Count() != want {
			select {
			case <-changed:
			case <-time.After(time.Minute):
				t.Fatalf("%d files, want %d", x.Count(), want)
			}
		}
	}
	await(1)
	tree.Write("a/two", "")
	await(2)
	tree.Write("b/c/d/three", "")
	await(3)
	tree.Write("b/c/d/four", "")
	await(4)
	tree.Must(os.Rename(tree.Path("b"), tree.Path("e")))
	tree.Write("e/c/d/five", "")
	await(5)
	tree.Write("e/c/d/six", "")
	await(6)
	tree.Write(".gitignore", "d/\n")
	await(3)
	tree.Must(os.RemoveAll(tree.Path("a")))
	await(1)
}

// BenchmarkFirstMap reports how long a new process waits for its map, which must stay under 50 ms.
func BenchmarkFirstMap(b *testing.B) {
	run := func(name string, p *policy.Policy, cached bool) {
		config := index.Config{Policy: p, StateDir: b.TempDir()}
		b.Run(name, func(b *testing.B) {
			if cached {
				if _, err := index.New(config).Refresh(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
			var waits []float64
			var late float64
			for b.Loop() {
				x, began := index.New(config), time.Now()
				text, short := x.Map(b.Context(), "why does the http server drop the widget's context deadline?", 80)
				waits = append(waits, time.Since(began).Seconds()*1000)
				x.Close()
				if text == "" && !short {
					b.Error("the map is empty, and no later one is promised")
				} else if text == "" {
					late++
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(treetest.Median(waits), "median-ms")
			b.ReportMetric(slices.Max(waits), "worst-ms")
			b.ReportMetric(100*late/float64(len(waits)), "%-without-map")
		})
	}
	goSource := treetest.GoSource(b)
	run("go", goSource, false)
	run("go-cached", goSource, true)
	run("20", treetest.Large(b, 20).Policy, false)
	large := treetest.Large(b, 100_000).Policy
	run("100000", large, false)
	run("100000-cached", large, true)
}

// BenchmarkTenTimesTheFiles reports how time and allocation grow from 10,000
// files to 100,000. Ten is in step with the job.
func BenchmarkTenTimesTheFiles(b *testing.B) {
	small, large := treetest.Large(b, 10_000), treetest.Large(b, 100_000)
	for _, name := range []string{"build", "refresh"} {
		b.Run(name, func(b *testing.B) {
			treetest.Growth(b, small, large, func(tree *treetest.Tree) {
				if name == "build" {
					tree.Must(os.RemoveAll(tree.State))
				}
				_, err := index.New(index.Config{Policy: tree.Policy, StateDir: tree.State}).Refresh(b.Context())
				tree.Must(err)
			})
		})
	}
}
