package checkpoint_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

// commitAll makes the project a repository whose index is old enough to be trusted.
func (p project) commitAll(initArgs ...string) {
	p.t.Helper()
	p.Write("../home/.gitconfig", "[user]\nname = T\nemail = t@example.com\n[gc]\nauto = 0\n")
	p.Git(append([]string{"init", "-q"}, initArgs...)...)
	p.settle()
	p.shell("git add -A && git commit -qm first")
}

// settle waits until the last change is no longer recent.
func (p project) settle() { time.Sleep(70 * time.Millisecond) }

func (p project) objectCount() int {
	objects, _ := os.ReadDir(filepath.Join(p.State, "checkpoints", "objects"))
	return len(objects)
}

func TestCleanFilesAreBorrowedUntilATurnNeedsThem(t *testing.T) {
	for _, version := range []string{"2", "3", "4"} {
		p := open(t, treetest.Files{"a": "a\n", "dir/b": "b\n", "dir/bb": "bb\n", "dirty": "0\n"})
		p.commitAll()
		p.shell("git update-index --index-version " + version + " && git update-index --skip-worktree dir/b; echo 1 > dirty")
		want := p.Snapshot()
		expectFiles(t, p.run("1", "true"))
		if count := p.objectCount(); count != 1 {
			t.Fatalf("index version %s: %d files were copied, want only the dirty one", version, count)
		}
		expectFiles(t, p.run("1", "echo x >> dir/bb; rm a"), "deleted a +0 -1", "modified dir/bb +1 -0")
		p.shell("rm -rf .git")
		p.undo("!refused")
		p.expectTree(want)
	}
}

func TestTheRepositoryIsOnlyRead(t *testing.T) {
	p := open(t, treetest.Files{"a": "a\n", ".gitattributes": "a filter=mark\n"})
	p.commitAll()
	marker := filepath.Join(p.Outside, "ran")
	for _, key := range []string{"core.fsmonitor", "filter.mark.clean", "filter.mark.smudge"} {
		p.Git("config", key, "touch "+marker)
	}
	git := &treetest.Tree{}
	*git = *p.Tree
	git.Root = p.Path(".git")
	want := git.Snapshot()
	p.run("1", "echo b >> a; echo new > b")
	p.undo("restored  a", "removed   b")
	p.redo("restored  a", "restored  b")
	if _, err := os.Stat(marker); err == nil || !maps.Equal(git.Snapshot(), want) {
		t.Fatal("the repository was changed, or ran a program")
	}
}

func TestGitsConversionsAlterNothing(t *testing.T) {
	for name, setup := range map[string]string{
		"autocrlf": "git config core.autocrlf true",
		"eol":      "echo 'a eol=crlf' > .gitattributes",
		"ident":    "echo 'a ident' > .git/info/attributes",
		"filter": "echo 'a filter=up' > .gitattributes; " +
			"git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'",
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, treetest.Files{"a": "text $id$ $Id$\n"})
			p.commitAll()
			p.shell(setup + "; rm a; git checkout a")
			p.settle()
			p.shell("git add -A")
			want := p.Snapshot()
			treetest.Holds(t, want["a"], "!text $id$ $Id$\n")
			p.run("1", "echo other > a")
			p.undo("restored  a")
			p.expectTree(want)
		})
	}
}

func TestGitCommandsChangeOnlyWhatTheyTouch(t *testing.T) {
	p := open(t, treetest.Files{
		"a": "a\n", "staged": "0\n", ".gitignore": "*.log\nbuild/\n", "x.log": "log", "build/out": "out", "c": "c\n",
	})
	p.commitAll()
	p.Write("staged", "1\n")
	p.Write("untracked", "u\n")
	p.settle()
	p.Git("add", "staged")
	want := p.Snapshot()
	expectFiles(t, p.run("1", "git reset -q --hard && git gc -q --prune=now"), "modified staged +1 -1")
	expectFiles(t, p.run("1", "echo untracked > .gitignore; echo v >> untracked"), "modified .gitignore +1 -2", "modified untracked +1 -0")
	expectFiles(t, p.run("1", "git add -A; git commit -qm more; git checkout -qb other; git rm -q --cached c"))
	expectFiles(t, p.run("1", "echo b >> a; git add c; git stash -q"))
	p.undo("!refused", "!removed")
	p.expectTree(want)
}

func TestATrackedFileIsNeverIgnored(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		p := open(t, treetest.Files{"build/kept": "0\n"})
		p.commitAll("--object-format=" + format)
		p.Write(".gitignore", "build/\n")
		expectFiles(t, p.run("1", "echo 1 > build/kept; echo 1 > build/other"), "modified build/kept +1 -1")
	}
}

func TestNestedRepositoriesAreCovered(t *testing.T) {
	p := open(t, treetest.Files{"a": "a"})
	p.commitAll()
	p.shell("git init -q inner && cd inner && echo 0 > b && git add b && git commit -qm b && cd .. && git submodule -q add ./inner inner")
	expectFiles(t, p.run("1", "echo 1 > inner/b; git -C inner commit -qam again"), "modified inner/b +1 -1")
	p.undo("restored  inner/b")
	p.Expect("inner/b", "0\n")
}

func TestTheRootMayBeASubfolderOfALinkedWorktree(t *testing.T) {
	p := open(t, treetest.Files{"sub/a": "a\n", "sub/b": "b\n", "above": "0", ".gitignore": "*.log\n"})
	p.commitAll()
	p.Git("worktree", "add", "-q", "../linked")
	p.Root = p.Path("../linked/sub")
	var err error
	p.Policy, err = policy.New(policy.Config{Root: p.Root})
	p.Must(err)
	expectFiles(t, p.run("1", "echo x >> a; echo 1 > ../above; touch x.log"), "modified a +1 -0")
	if count := p.objectCount(); count != 2 {
		t.Fatalf("%d objects, want the two of a", count)
	}
	p.undo("restored  a")
	p.Expect("a", "a\n")
}

func TestARepositoryNeedsNoGit(t *testing.T) {
	p := open(t, treetest.Files{"a": "0"})
	p.commitAll()
	t.Setenv("PATH", "")
	span := p.store().Watch(t.Context(), "1", "")
	p.Write("a", "1")
	expectFiles(t, span.End(), "modified a +1 -1")
	p.undo("restored  a")
	p.Expect("a", "0")
}

func TestGitAppliesTheDiff(t *testing.T) {
	long := strings.Repeat("a line that stays\n", 9)
	p := open(t, treetest.Files{"old": long + "last\n", "same": "moved\n", "run": "x", "gone": "g\n", "a b": "1\n", "tab\there": "1\n"})
	p.commitAll()
	changes := p.run("1", `mv old new; echo more >> new; mkdir d; mv same d; chmod 755 run; rm gone; : > empty
		for f in a\ b tab*; do echo 2 > "$f"; done; ln -s run link`)
	expectFiles(t, changes, "modified a b +1 -1", "renamed d/same from same +0 -0", "added empty +0 -0", "deleted gone +0 -1",
		"added link +1 -0", "renamed new from old +1 -0", "modified run +0 -0", "modified tab\there +1 -1")
	want := p.Snapshot()
	p.undo("!refused")
	p.Write("../home/patch", changes.Diff)
	p.Git("apply", "../home/patch")
	p.expectTree(want)
}

// BenchmarkCheckpoint reports times as multiples of git status, on a copy of Go's source.
func BenchmarkCheckpoint(b *testing.B) {
	source := treetest.GoSource(b).Root()
	tree := treetest.New(b, nil)
	tree.Must(os.CopyFS(tree.Root, os.DirFS(source)))
	tree.Git("init", "-q")
	tree.Git("add", "-A")
	tree.Git("-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "gc.auto=0", "commit", "-qm", "all")
	timed := func(job func()) float64 {
		began := time.Now()
		job()
		return time.Since(began).Seconds()
	}
	var statuses, firsts, unchanged, edited, restarted []float64
	for b.Loop() {
		tree.Must(os.RemoveAll(tree.State))
		store := checkpoint.Open(tree.Policy, tree.State)
		var span *checkpoint.Span
		watch := func() { span = store.Watch(b.Context(), "turn", "") }
		status := timed(func() { tree.Git("status", "--porcelain") })
		statuses = append(statuses, status)
		firsts = append(firsts, timed(watch)/status)
		unchanged = append(unchanged, timed(func() { span.End() })/status)
		watch()
		tree.Write("fmt/print.go", time.Now().String())
		edited = append(edited, timed(func() {
			if changes := span.End(); len(changes.Files) != 1 {
				b.Fatalf("the edit was missed: %+v", changes)
			}
		})/status)
		tree.Git("checkout", "fmt/print.go")
		store = checkpoint.Open(tree.Policy, tree.State)
		restarted = append(restarted, timed(watch)/status)
		span.End()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*treetest.Median(statuses), "git-status-ms")
	b.ReportMetric(treetest.Median(firsts), "first/status")
	b.ReportMetric(treetest.Median(unchanged), "unchanged/status")
	b.ReportMetric(treetest.Median(edited), "edited/status")
	b.ReportMetric(treetest.Median(restarted), "restarted/status")
}

func TestADiffKeepsBytesThatAreNotUTF8(t *testing.T) {
	p := open(t, treetest.Files{"latin": "caf\xe9\nold\n"})
	p.commitAll()
	diff := p.run("1", `printf 'caf\351\nn\351w\n' > latin; printf '\201\377\r\033\n\300' > noise`).Diff
	p.undo("restored  latin")
	p.Write("../patch", diff)
	p.shell("git apply ../patch")
	p.Expect("latin", "caf\xe9\nn\xe9w\n")
	p.Expect("noise", "\x81\xff\r\x1b\n\xc0")
}

func TestWhatACommandDidInGitIsTold(t *testing.T) {
	p := open(t, treetest.Files{"a": "0\n", "b": "0\n"})
	p.commitAll()
	treetest.Holds(t, leftOut(p.run("1", "touch a; echo 1 > b; git status; git pack-refs --all")), "!git")
	p.undo("restored  b", "!git")
	treetest.Holds(t, leftOut(p.run("2", "git mv a c")), "what is staged", "!HEAD")
	p.undo("restored  a", "git restore --staged .")
	p.run("3", "echo 2 > b; git add -A")
	p.run("3", "git commit -qm more")
	treetest.Holds(t, leftOut(p.changes("3")), "HEAD", "!staged")
	report, err := p.store().Rewind([]string{"3"})
	p.Must(err)
	treetest.Holds(t, report.String(), "git reflog")
}

func TestAClashComesWithACommandThatCompares(t *testing.T) {
	p := open(t, treetest.Files{"my file": "earlier\n"})
	p.change("1", "my file", "turn\n")
	p.Write("my file", "mine\n")
	_, command, _ := strings.Cut(p.undo("To compare 'my file'").Notes[0], "folder: ")
	p.shell(command + " | grep -x -e -earlier")
}
