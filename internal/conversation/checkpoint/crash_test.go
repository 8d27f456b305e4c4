package checkpoint_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

const victimVariable = "UNDO_TEST_VICTIM"

func TestMain(m *testing.M) {
	if base := os.Getenv(victimVariable); base != "" {
		fmt.Println(actUntilKilled(base, os.Args[1], os.Args[2:]))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func actUntilKilled(base, action string, args []string) error {
	p, err := policy.New(policy.Config{Root: filepath.Join(base, "project")})
	if err != nil {
		return err
	}
	store := checkpoint.Open(p, filepath.Join(base, "state"))
	if action == "watch" {
		span := store.Watch(context.Background(), args[0], args[1])
		defer span.End()
	}
	fmt.Println("ready")
	switch action {
	case "write":
		err = writeForever(p, store.Writer(func() string { return "turn" }))
	case "rewind":
		_, err = store.Rewind(args)
	case "redo":
		_, err = store.Redo(checkpoint.Scope{All: true})
	}
	fmt.Println("done")
	time.Sleep(time.Minute)
	return err
}

// victim starts another process on the project. Done is closed when it has finished its action.
func (p project) victim(args ...string) (done <-chan struct{}, kill func()) {
	p.t.Helper()
	victim := exec.Command(os.Args[0], args...)
	victim.Env = append(os.Environ(), victimVariable+"="+filepath.Dir(p.Root))
	out, err := victim.StdoutPipe()
	p.Must(err)
	p.Must(victim.Start())
	lines := bufio.NewScanner(out)
	lines.Scan()
	finished := make(chan struct{})
	go func() {
		lines.Scan()
		close(finished)
	}()
	return finished, func() {
		p.Must(victim.Process.Kill())
		<-finished
		_ = victim.Wait()
	}
}

// killMidway kills a rewind or redo a moment after it has begun to change files, and reports whether it was cut short.
func (p project) killMidway(moment time.Duration, args ...string) bool {
	p.t.Helper()
	intent := filepath.Join(p.State, "checkpoints", "pending", "intent.json")
	done, kill := p.victim(args...)
	for waiting := true; waiting && !disk.Exists(intent); {
		select {
		case <-done:
			waiting = false
		case <-time.After(50 * time.Microsecond):
		}
	}
	time.Sleep(moment)
	kill()
	return disk.Exists(intent)
}

func TestAKilledRewindOrRedoIsFinished(t *testing.T) {
	content := treetest.Files{"swap/a": "a"}
	for i := range 40 {
		content[fmt.Sprint("dir/", i)] = fmt.Sprint("file ", i, "\n")
	}
	p := open(t, content)
	before := p.Snapshot()
	p.run("1", `rm -r swap && echo x > swap && cp -r dir copy && for f in dir/*; do echo more >> $f; done && chmod 600 dir/1`)
	after := p.Snapshot()
	cutShort := 0
	for i := range 6 {
		moment := time.Duration(i) * 2 * time.Millisecond
		if p.killMidway(moment, "rewind", "1") {
			cutShort++
		}
		treetest.Holds(t, p.recover(), "!was not made")
		p.expectTree(before)
		p.killMidway(moment, "redo")
		treetest.Holds(t, p.recover(), "!was not made")
		p.expectTree(after)
	}
	if cutShort == 0 {
		t.Fatal("no kill came in the middle")
	}
}

func TestWhatAKilledCommandChangedIsItsTurns(t *testing.T) {
	p := open(t, treetest.Files{"a": "0"})
	_, kill := p.victim("watch", "1", "")
	p.Write("a", "1")
	if notes := p.recover(); notes != "" {
		t.Fatalf("a live span was closed: %s", notes)
	}
	kill()
	treetest.Holds(t, p.recover(), "stopped while a command ran", ": a.")
	p.Write("b", "mine")
	p.undo("restored  a", "!b\n")
	p.Expect("a", "0")
	p.Expect("b", "mine")
}

// version is whole only if its length fits the byte that fills it.
func version(n byte) []byte { return bytes.Repeat([]byte{n}, 200_000+int(n%7)*50_000) }

func writeForever(p *policy.Policy, journal files.Writer) (err error) {
	for n := 1; n < 10_000 && err == nil; n++ {
		path, _ := p.ResolveWrite([]string{"plain", "linked"}[n%2])
		now, _ := files.Current(path.Abs)
		err = journal.Write(path, now, version(byte(n%255+1)))
	}
	return err
}

func TestAKillLeavesFilesWholeAndUndoable(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	p := open(t, treetest.Files{"plain": string(version(0)), "linked": string(version(0))})
	p.Must(os.Link(p.Path("linked"), p.Path("twin")))
	want := p.Snapshot()
	expectWhole := func(name string) {
		data, err := os.ReadFile(p.Path(name))
		if p.Must(err); len(data) == 0 || !bytes.Equal(data, version(data[0])) {
			t.Fatalf("%s is half written", name)
		}
	}
	for range 25 {
		_, kill := p.victim("write")
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		kill()

		expectWhole("plain")
		p.recover()
		expectWhole("twin")
		p.undo("!refused")
		p.expectTree(want)
	}
}

func TestRecoverMendsOnlyATornFile(t *testing.T) {
	const old, next = "0123456789", "abcdef"
	for found, want := range map[string]string{
		"abc3456789": old, "abcdef6789": old, old: old, next: next, "abc, then mine": "abc, then mine",
	} {
		p := open(t, treetest.Files{"a": found})
		encode := base64.StdEncoding.EncodeToString
		note := fmt.Sprintf(`{"path":"a","old":%q,"new":%q}`, encode([]byte(old)), encode([]byte(next)))
		p.Write("../state/undo/writing.json", note)
		p.recover()
		p.Expect("a", want)
	}
}

func TestWhatChangesAfterAKillIsTheUsers(t *testing.T) {
	p := open(t, treetest.Files{"a": "0", "slow": "0", "edited": "0", "gone": "0", "old/x": "moved", "sub/mine": "0", "sub/stays": "0"})
	_, kill := p.victim("watch", "1", "")
	p.shell("echo 1 > a; rm gone; sleep 1.5; echo 1 > slow")
	kill()
	p.shell("sleep 1.2; echo mine > mine.txt; echo mine > edited; rm sub/mine; mv old new")
	treetest.Holds(t, p.recover(), "that turn's: a, gone, slow.", "left out of undo: edited, mine.txt, new/x, old/x, sub/mine.")
	p.undo("restored  a", "restored  gone", "restored  slow", "!removed", "!restored  sub", "!restored  old", "after rind was stopped")
	p.Expect("mine.txt", "mine\n")
	p.Expect("edited", "mine\n")
	p.Expect("new/x", "moved")
}
