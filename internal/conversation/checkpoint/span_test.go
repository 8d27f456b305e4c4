package checkpoint_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func (p project) changes(turns ...string) checkpoint.Changes {
	p.t.Helper()
	changes, err := p.store().Changes(turns)
	p.Must(err)
	return changes
}

func leftOut(changes checkpoint.Changes) string { return strings.Join(changes.LeftOut, "\n") }

func TestAFormatterAfterAWriteIsUndoneWithIt(t *testing.T) {
	p := open(t, treetest.Files{"a": "the only copy\n"})
	p.change("1", "a", "x=1\n")
	p.run("1", "echo 'x = 1' > a")
	p.undo("restored  a", "Redo puts the files back")
	p.undo("Nothing to undo")
	p.Expect("a", "the only copy\n")
	p.redo("restored  a", "Redid what the last undo")
	p.redo("Nothing to redo")
	p.Expect("a", "x = 1\n")
}

func TestARefusedFileKeepsItsCopyAndIsNamedAgain(t *testing.T) {
	p := open(t, treetest.Files{"a": "the only copy\n", "b": "0"})
	p.change("1", "b", "1")
	p.change("2", "a", "turn\n")
	p.Write("a", "mine\n")
	_, copied, _ := strings.Cut(p.undo("refused   a").Files[0].Note, "is in ")
	p.undo("restored  b", "Passed over, since a later edit still clashes: a.")
	if data, _ := os.ReadFile(copied); string(data) != "the only copy\n" {
		t.Fatalf("%s holds %q", copied, data)
	}
	p.Expect("a", "mine\n")
}

func TestTheUsersEditsAreNotShownAndAreMergedAround(t *testing.T) {
	p := open(t, treetest.Files{"a": "1\n2\n3\n4\n5\n"})
	began := time.Now()
	p.change("1", "a", "one\n2\n3\n4\n5\n")
	p.Write("a", "one\n2\nmine\n4\n5\n")
	p.run("2", `printf 'one\n2\nmine\n4\nfive\n' > a`)
	changes := p.changes("1", "2")
	expectFiles(t, changes, "modified a +2 -2")
	treetest.Holds(t, changes.Diff, "+one", "+five", "!+mine")

	preview, report, err := p.store().PreviewRewind([]string{"1", "2"})
	p.Must(err)
	treetest.Holds(t, preview.Diff+report.String(), "-one", "+5", "!-mine", "merged    a")
	p.Expect("a", "one\n2\nmine\n4\nfive\n")
	if restored := p.store().RestoredSince(began); restored != nil {
		t.Fatalf("a preview restored %q", restored)
	}

	_, err = p.store().Rewind([]string{"1", "2"})
	p.Must(err)
	p.Expect("a", "1\n2\nmine\n4\n5\n")
	if restored := p.store().RestoredSince(began); !slices.Equal(restored, []string{"a"}) {
		t.Fatalf("restored: %q", restored)
	}
	p.Write("a", "1\n2\nmine again\n4\n5\n")
	p.redo("merged    a")
	p.Expect("a", "one\n2\nmine again\n4\nfive\n")
}

func TestAScopeLeavesOtherConversationsAlone(t *testing.T) {
	p := open(t, nil)
	p.change("A", "a", "a")
	p.change("B", "b", "b")
	_, err := p.store().Undo(checkpoint.Scope{Turns: []string{"A"}})
	p.Must(err)
	report, err := p.store().Redo(checkpoint.Scope{Turns: []string{"B"}})
	p.Must(err)
	treetest.Holds(t, report.String(), "Nothing to redo")
	expectFiles(t, p.changes("A", "B"), "added b +1 -0")
}

func TestOverlappingSpansClaimNothingTwice(t *testing.T) {
	p := open(t, treetest.Files{"undone": "0"})
	p.change("earlier", "undone", "1")
	long := p.store().Watch(t.Context(), "A", "")
	p.Write("first", "1")
	p.undo("removed   first")
	p.undo("restored  undone")
	p.Write("second", "2")
	p.change("B", "written", "3")
	expectFiles(t, p.run("B", "echo 4 > ran"), "added ran +1 -0")
	p.Write("third", "5")
	long.End()
	expectFiles(t, p.changes("A"), "added second +1 -0", "added third +1 -0")
	expectFiles(t, p.changes("B"), "added ran +1 -0", "added written +1 -0")
}

func TestAnEditOfTheSameSizeAndTimeIsSeen(t *testing.T) {
	p := open(t, treetest.Files{"a": "0"})
	store := p.store()
	defer store.Close()
	store.Warm()
	moment := time.Now().Add(-time.Hour)
	for i := 1; i < 10; i++ {
		ctx, cancel := context.WithCancel(t.Context())
		span := store.Watch(ctx, "1", "")
		cancel()
		p.Write("a", fmt.Sprint(i))
		p.Must(os.Chtimes(p.Path("a"), moment, moment))
		expectFiles(t, span.End(), "modified a +1 -1")
	}
}

func TestWhatIsLeftOutIsNamedOnlyWhenItChanges(t *testing.T) {
	p := open(t, treetest.Files{".gitignore": "*.log\nbuild/\n", ".env": "secret", "a.log": "log", "big": "", "build/x": "x"})
	p.Must(os.Truncate(p.Path("big"), 17<<20))
	if quiet := leftOut(p.run("1", "touch new.log build/y")); quiet != "" {
		t.Fatal(quiet)
	}
	changes := p.run("2", "echo x >> .env; echo x >> big; mv a.log notes; mv build out; printf '\\0' > binary")
	expectFiles(t, changes, "added binary +0 -0")
	treetest.Holds(t, changes.Diff, "Binary files /dev/null and b/binary differ")
	treetest.Holds(t, leftOut(changes), "(protected): .env", "(over 16 MB): big", "(ignored): a.log, build/")
	p.run("3", "echo x >> new.log")
	p.undo("removed   binary", "(protected): .env", "From a later turn: Changed, but left out of undo (ignored): new.log")
	p.Expect("notes", "log")
	p.Expect("out/x", "x")
}

func TestAnIgnoredFileThatRmNamesComesBack(t *testing.T) {
	p := open(t, treetest.Files{".gitignore": "*.log\nbuild/\n", "a.log": "log", "build/deep/x": "x"})
	want := p.Snapshot()
	p.run("1", "rm -r a.log build")
	p.undo("restored  a.log", "restored  build/deep/x")
	p.expectTree(want)
}

func TestTheStudiosContentIsCoveredThoughIgnored(t *testing.T) {
	p := open(t, treetest.Files{
		".gitignore": ".rind/\n", ".rind/spaces/s/canon.md": "0\n", ".rind/policy.json": "{}", ".rind/sessions/x": "",
	})
	p.State = p.Path(".rind/state")
	changes := p.run("1", "cd .rind; echo 1 > spaces/s/canon.md; echo >> policy.json; echo >> sessions/x; echo > credentials.json")
	expectFiles(t, changes, "modified .rind/spaces/s/canon.md +1 -1")
	treetest.Holds(t, leftOut(changes), "policy.json", "!sessions", "!state")
	p.undo("restored  .rind/spaces/s/canon.md")
}

func TestVoicesAreUndoneWithTheCharactersThatHaveThem(t *testing.T) {
	p := open(t, treetest.Files{".rind/voices.json": "0\n"})
	changes := p.run("1", "echo 1 > .rind/voices.json")
	expectFiles(t, changes, "modified .rind/voices.json +1 -1")
	treetest.Holds(t, leftOut(changes), "!voices.json")
	p.undo("restored  .rind/voices.json")
}

func TestAHomeFolderIsNotCopied(t *testing.T) {
	p := open(t, treetest.Files{"docs/a": "a", "b": "b"})
	t.Setenv("HOME", p.Root)
	changes := p.run("1", "echo >> docs/a; rm b")
	expectFiles(t, changes, "deleted b +0 -1")
	treetest.Holds(t, leftOut(changes), "home folder")
	if count := p.objectCount(); count != 1 {
		t.Fatalf("%d files were copied", count)
	}
}

func TestAHugeFolderIsNotCopied(t *testing.T) {
	p := open(t, treetest.Files{"a": "a"})
	for i := range 20 {
		p.Write(fmt.Sprint("video", i), "")
		p.Must(os.Truncate(p.Path(fmt.Sprint("video", i)), 15<<20))
	}
	changes := p.run("1", "echo >> a; echo >> video1")
	expectFiles(t, changes, "modified a +1 -1")
	treetest.Holds(t, leftOut(changes), "256 MB", "video1")

	span := p.store().Watch(t.Context(), "2", "")
	for i := range 20_001 {
		p.Must(os.Link(p.Path("a"), p.Path(fmt.Sprint("n", i))))
	}
	changes = span.End()
	expectFiles(t, changes)
	treetest.Holds(t, leftOut(changes), "over 20000 untracked files")
}

func TestOddNamesAndLockedFoldersComeBack(t *testing.T) {
	p := open(t, treetest.Files{`"quoted"`: "q", "line\nbreak": "l", "dir/a": "a"})
	want := p.Snapshot()
	p.run("1", `echo x > "$(printf '\377')"; rm *quoted* line*; echo b > dir/b; chmod 555 dir`)
	p.undo("!refused")
	p.expectTree(want)
}

func TestADiffIsBounded(t *testing.T) {
	p := open(t, nil)
	changes := p.run("1", "yes 'a long enough line' | head -n 200000 > big; echo x > small")
	expectFiles(t, changes, "added big +200000 -0", "added small +1 -0")
	treetest.Holds(t, changes.Diff, "b/big", "+x", "!enough")
	treetest.Holds(t, leftOut(changes), "2 MB", "big")
}

func TestAStoreThatCantBeWrittenStopsNoCommand(t *testing.T) {
	p := open(t, treetest.Files{"../state": "a file where the folder should be"})
	treetest.Holds(t, leftOut(p.run("1", "touch a")), "No checkpoint could be made")
}

func TestReadingAnEmptyStoreWritesNothing(t *testing.T) {
	p := open(t, nil)
	p.recover()
	p.undo("Nothing to undo")
	expectFiles(t, p.changes("1"))
	if disk.Exists(p.State) {
		t.Fatal("the state folder was made")
	}
}

func TestRecordsFromAnotherCopyReachOnlyOrdinaryFiles(t *testing.T) {
	p := open(t, treetest.Files{"a": "0", ".mcp.json": "0", ".rind/agents/w.md": "0", ".rind/spaces/s/canon.md": "0"})
	p.State = p.Path(".rind/state")
	p.run("1", "for f in a .mcp.json .rind/agents/w.md .rind/spaces/s/canon.md; do printf 1 > $f; done")
	p.shell("cp -R . ../copy")
	p.Root = p.Path("../copy")
	p.State = p.Path(".rind/state")
	var err error
	p.Policy, err = policy.New(policy.Config{Root: p.Root})
	p.Must(err)
	p.undo("restored  a", "restored  .rind/spaces/s/canon.md", "refused   .mcp.json", "refused   .rind/agents/w.md")
	p.Expect(".mcp.json", "1")
}

func TestUnusedCopiesAreSwept(t *testing.T) {
	p := open(t, treetest.Files{"a": "0"})
	p.run("1", "echo 1 > a")
	for i := range 5 {
		p.Write("mine", fmt.Sprint(i))
		p.Must(os.Truncate(p.Path("mine"), 9<<20))
		p.run("2", "true")
	}
	if count := p.objectCount(); count > 5 {
		t.Fatalf("%d objects are left of 7", count)
	}
	p.undo("restored  a")
	p.Expect("a", "0")
}

func TestRecordsOfTheFirstFormatUndoAfterNewerOnes(t *testing.T) {
	p := open(t, treetest.Files{"edited": "2", "made/deep/new": "new", "clash": "mine", "../home/outside": "1"})
	record := func(turn, path, before, after, more string) {
		dir := filepath.Join("../state/undo", turn)
		p.Write(filepath.Join(dir, legacyHash(path)+".json"),
			fmt.Sprintf(`{"path":%q,"before":%q,"prior":%[2]q,"after":%q%s}`, path, legacyHash(before), legacyHash(after), more))
		p.Write(filepath.Join(dir, legacyHash(before)+".blob"), before)
	}
	record("000000001-aa", "edited", "0", "1", `,"mode":420`)
	record("000000001-aa", "deleted", "d", "", `,"mode":448,"deleted":true`)
	record("000000002-bb", "edited", "1", "2", `,"mode":420`)
	record("000000002-bb", "made/deep/new", "", "new", `,"folders":2`)
	record("000000002-bb", "clash", "0", "1", `,"mode":420`)
	for _, path := range []string{p.Path("../home/outside"), "../home/outside", ".git/config", ".rind/policy.json"} {
		record("000000002-bb", path, "0", "1", `,"mode":420,"stamp":"other"`)
	}
	p.Write("../state/undo/000000001-aa/broken.json", "{")
	p.run("new", "printf 3 > edited")

	report, err := p.store().Undo(checkpoint.Scope{Turns: []string{"other"}})
	p.Must(err)
	treetest.Holds(t, report.String(), "Nothing to undo")
	p.undo("restored  edited", "2 earlier turns")
	report, err = p.store().Undo(checkpoint.Scope{Legacy: true})
	p.Must(err)
	treetest.Holds(t, report.String(), "restored  edited", "removed   made/deep/new", "refused   clash", "refused   .git/config")
	p.undo("restored  deleted", "damaged")
	p.expectTree(treetest.Files{".": "drwxr-xr-x ", "edited": "-rw-r--r-- 0", "deleted": "-rwx------ d", "clash": "-rw-r--r-- mine"})
	p.Expect("../home/outside", "1")
	p.redo("removed   deleted")
	p.Expect("edited", "1")
}

// legacyHash takes empty text for a missing file.
func legacyHash(text string) string {
	return files.Version{Exists: text != "", Data: []byte(text)}.Hash()
}

// A second span scans while the first one's command is renaming, so files go between being listed and being read.
func TestARenameDuringAScanIsUndone(t *testing.T) {
	const count = 400
	p := open(t, treetest.Files{"kept": "as it is"})
	root := p.Root
	for round := range 5 {
		name := func(prefix string, i int) string { return filepath.Join(root, fmt.Sprint(prefix, round, "-", i)) }
		command := p.store().Watch(t.Context(), "1", "")
		for i := range count {
			p.Must(os.WriteFile(name("old", i), []byte(name("old", i)), 0o644))
		}
		renamed := make(chan error)
		go func() {
			var err error
			for i := range count {
				err = errors.Join(err, os.Rename(name("old", i), name("new", i)))
			}
			renamed <- err
		}()
		beside := p.store().Watch(t.Context(), "1", "")
		p.Must(<-renamed)
		beside.End()
		command.End()
	}
	_, err := p.store().Rewind([]string{"1"})
	p.Must(err)
	if left, _ := filepath.Glob(filepath.Join(root, "*-*")); len(left) > 0 {
		t.Errorf("%d files are left, such as %s", len(left), left[0])
	}
}
