package checkpoint_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

type project struct {
	*treetest.Tree
	t *testing.T
}

func open(t *testing.T, files treetest.Files) project { return project{treetest.New(t, files), t} }

// store returns a new handle each time, so that no test can pass on what is only in memory.
func (p project) store() *checkpoint.Store { return checkpoint.Open(p.Policy, p.State) }

func (p project) journal(turn string) files.Writer {
	return p.store().Writer(func() string { return turn })
}

func (p project) change(turn, name, text string) {
	p.t.Helper()
	path, err := p.Policy.ResolveWrite(p.Path(name))
	p.Must(err)
	now, err := files.Current(path.Abs)
	p.Must(err)
	p.Must(p.journal(turn).Write(path, now, []byte(text)))
}

// shell runs a command as the user.
func (p project) shell(command string) {
	p.t.Helper()
	sh := exec.Command("sh", "-c", command)
	sh.Dir = p.Root
	if out, err := sh.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v: %s", command, err, out)
	}
}

// run runs a command as a turn.
func (p project) run(turn, command string) checkpoint.Changes {
	p.t.Helper()
	span := p.store().Watch(p.t.Context(), turn, command)
	p.shell(command)
	return span.End()
}

func (p project) recover() string {
	p.t.Helper()
	notes, err := p.store().Recover()
	p.Must(err)
	return strings.Join(notes, "\n")
}

func (p project) undo(says ...string) checkpoint.Report {
	p.t.Helper()
	report, err := p.store().Undo(checkpoint.Scope{All: true})
	p.Must(err)
	treetest.Holds(p.t, report.String(), says...)
	return report
}

func (p project) redo(says ...string) checkpoint.Report {
	p.t.Helper()
	report, err := p.store().Redo(checkpoint.Scope{All: true})
	p.Must(err)
	treetest.Holds(p.t, report.String(), says...)
	return report
}

func (p project) expectTree(want treetest.Files) {
	p.t.Helper()
	if got := p.Snapshot(); !maps.Equal(got, want) {
		p.t.Fatalf("the tree is\n%q, want\n%q", got, want)
	}
}

func TestUndoRestoresEveryByteTurnByTurn(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 4))
		p := open(t, treetest.Files{"a": "\xff\xfe\x00\r\n", "dir/b": "", "linked": "two names", "run": "#!/bin/sh"})
		p.Must(os.Chmod(p.Path("run"), 0o751))
		p.Must(os.Link(p.Path("linked"), p.Path("dir/twin")))
		p.Must(os.Symlink("dir/b", p.Path("shortcut")))
		names := []string{"a", "dir/b", "linked", "dir/twin", "run", "shortcut", "new", "x/y/z", "x/y/w", "x/v", "dir/sub/c", "~"}
		var states []treetest.Files
		for turn := range 1 + random.IntN(4) {
			states = append(states, p.Snapshot())
			for range 1 + random.IntN(5) {
				data := make([]byte, 1+random.IntN(40))
				for i := range data {
					data[i] = byte(random.IntN(256))
				}
				if p.change(fmt.Sprint(turn), names[random.IntN(len(names))], string(data)); random.IntN(6) == 0 {
					p.run(fmt.Sprint(turn), "rm -f a run new")
				}
			}
		}
		for i := len(states) - 1; i >= 0; i-- {
			if report := p.undo("!refused", "!only in part"); report.Earlier != i {
				t.Fatalf("seed %d: %d earlier turns, want %d", seed, report.Earlier, i)
			}
			p.expectTree(states[i])
		}
		p.undo("Nothing to undo")
	}
}

func TestALaterEditIsNotOverwritten(t *testing.T) {
	p := open(t, treetest.Files{"a": "a0", "b": "b0", "c": "c0"})
	p.change("1", "c", "c1")
	p.change("2", "a", "a2")
	p.change("2", "b", "b2")
	p.change("2", "made", "m")
	p.Write("a", "mine")
	p.Write("made", "mine")
	if !p.undo("refused   a: ", "later edit", "earlier content is in", "restored  b", "refused   made").Refused() {
		t.Fatal("the report has no refusal")
	}
	p.Expect("b", "b0")
	p.Expect("c", "c1")

	p.Write("a", "a2")
	p.undo("restored  a", "!made")
	p.Expect("a", "a0")
	p.undo("restored  c")
	p.Expect("made", "mine")
}

func TestASecondUndoGoesPastARefusal(t *testing.T) {
	p := open(t, treetest.Files{"a": "a0", "b": "b0"})
	p.change("1", "b", "b1")
	p.change("2", "a", "a2")
	p.Must(os.Remove(p.Path("a")))
	p.undo("refused   a", "1 earlier turn ")
	p.undo("restored  b")
	p.undo("Nothing to undo")
}

func TestAnEditInTheMiddleOfATurnIsKept(t *testing.T) {
	p := open(t, treetest.Files{"a": "0\n", "b": "0"})
	p.change("1", "a", "1\n")
	p.change("1", "b", "1")
	p.Write("a", "1\nmine\n")
	p.Write("b", "1 mine")
	p.change("1", "a", "2\nmine\n")
	p.change("1", "b", "2 mine")
	p.undo("merged    a", "refused   b")
	p.Expect("a", "0\nmine\n")
	p.Expect("b", "2 mine")
}

func TestTheTurnThatChangedLastIsUndoneFirst(t *testing.T) {
	p := open(t, nil)
	p.change("one", "a", "1")
	p.change("two", "b", "1")
	p.change("one", "c", "1")
	p.undo("removed   a", "removed   c", "!removed   b")
	p.undo("removed   b")
}

func TestADeletedUntrackedFileComesBack(t *testing.T) {
	p := open(t, treetest.Files{"tracked": "t", "draft one.md": "d", "sub/a.tmp": "a", "old/deep/b": "b", "kept": "k", "other": "o"})
	p.Git("init", "-q")
	p.Git("add", "tracked")
	p.Must(os.Chmod(p.Path("sub/a.tmp"), 0o700))
	status := p.Git("status", "--porcelain")
	want := p.Snapshot()
	p.run("1", `rm "draft one.md" && rm -r old; false && rm kept; cd sub && rm *.tmp`)
	p.Write("kept", "mine")
	want["kept"] = p.Snapshot()["kept"]
	p.undo("restored  draft one.md", "!kept")
	p.expectTree(want)
	if got := p.Git("status", "--porcelain"); got != status {
		t.Fatalf("git's state went from %q to %q", status, got)
	}

	p.run("2", "name=other; rm $name")
	p.undo("restored  other")
	p.undo("Nothing to undo")
}

func TestNoCopyIsKeptOfProtectedOrOutsideFiles(t *testing.T) {
	p := open(t, treetest.Files{"conf/.env": "secret", "conf/a": "a", "../home/b": "b"})
	p.run("1", "rm -r conf ../home/b")
	if report := p.undo("restored  conf/a"); len(report.Files) != 1 {
		t.Fatal(report)
	}
}

func TestAFileInPlaceOfADeletedFolderIsUndone(t *testing.T) {
	p := open(t, treetest.Files{"x/a": "a", "y": "y"})
	want := p.Snapshot()
	p.run("1", "rm -r x y")
	p.change("1", "x", "now a file")
	p.change("1", "y/b", "now a folder")
	p.undo("!refused")
	p.expectTree(want)
}

func TestAPathThatNowLeadsElsewhereIsRefused(t *testing.T) {
	p := open(t, treetest.Files{"dir/a": "old", "../home/a": "new"})
	p.change("1", "dir/a", "new")
	p.Must(os.RemoveAll(p.Path("dir")))
	p.Must(os.Symlink(p.Outside, p.Path("dir")))
	p.undo("refused", "no longer leads")
	p.Expect("../home/a", "new")
}

func TestOnlyTheOriginalJournalReachesOutside(t *testing.T) {
	p := open(t, treetest.Files{"../home/a": "0"})
	p.change("1", "../home/a", "1")
	p.change("2", "../home/a", "2")
	p.undo("restored")
	p.Expect("../home/a", "1")
	// A checkout gives the journal's files new times.
	p.Must(os.Chtimes(filepath.Join(p.State, "checkpoints", ".lock"), time.Time{}, time.Now().Add(time.Hour)))
	p.undo("refused")
	p.Expect("../home/a", "1")
}

func TestADamagedCopyIsNotRestored(t *testing.T) {
	p := open(t, treetest.Files{"a": "0"})
	p.change("1", "a", "1")
	blobs, _ := filepath.Glob(filepath.Join(p.State, "checkpoints", "objects", "*"))
	for _, blob := range blobs {
		p.Must(os.WriteFile(blob, []byte("junk"), 0o600))
	}
	p.undo("refused", "damaged")
	p.Expect("a", "1")
}

func TestTheJournalIsBounded(t *testing.T) {
	p := open(t, treetest.Files{"a": ""})
	for turn := range 103 {
		p.change(fmt.Sprint(turn), "a", fmt.Sprint(turn))
	}
	p.undo("99 earlier turns")
	report, err := p.store().Rewind([]string{"1", "2"})
	p.Must(err)
	treetest.Holds(t, report.String(), "2 older turns are no longer on record")

	// A step's name ends in its size.
	steps, _ := filepath.Glob(filepath.Join(p.State, "checkpoints", "steps", "000000100-*"))
	p.Must(os.Rename(steps[0], steps[0][:strings.LastIndexByte(steps[0], '-')]+fmt.Sprintf("-%d.json", 300<<20)))
	p.change("last", "a", "x")
	p.undo("2 earlier turns")
}

func TestNothingIsWrittenWithoutACopy(t *testing.T) {
	p := open(t, treetest.Files{"a": "0", "../state": "a file where the folder should be"})
	path, _ := p.Policy.ResolveWrite("a")
	if err := p.journal("1").Write(path, files.Version{Exists: true, Data: []byte("0")}, []byte("1")); err == nil {
		t.Fatal("no error")
	}
	p.Expect("a", "0")
}

func TestRacingWritersLoseNothing(t *testing.T) {
	p := open(t, treetest.Files{"a": ""})
	path, _ := p.Policy.ResolveWrite("a")
	var group sync.WaitGroup
	for writer := range 8 {
		group.Go(func() {
			err := files.ErrChanged
			for errors.Is(err, files.ErrChanged) {
				now, _ := files.Current(path.Abs)
				err = p.journal(fmt.Sprint(writer)).Write(path, now, []byte(string(now.Data)+"x"))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for left := 8; left > 0; left-- {
		p.Expect("a", strings.Repeat("x", left))
		p.undo("restored")
	}
}
