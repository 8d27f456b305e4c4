package checkpoint_test

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/files"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

const victimVariable = "UNDO_TEST_VICTIM"

func TestMain(m *testing.M) {
	if base := os.Getenv(victimVariable); base != "" {
		fmt.Println(writeUntilKilled(base))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// version is whole only if its length fits the byte that fills it.
func version(n byte) []byte { return bytes.Repeat([]byte{n}, 200_000+int(n%7)*50_000) }

func writeUntilKilled(base string) error {
	p, err := policy.New(policy.Config{Root: filepath.Join(base, "project")})
	journal := checkpoint.Open(p, filepath.Join(base, "state")).Writer(func() string { return "turn" })
	fmt.Println("ready")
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
		victim := exec.Command(os.Args[0])
		victim.Env = append(os.Environ(), victimVariable+"="+filepath.Dir(p.Root))
		out, err := victim.StdoutPipe()
		p.Must(err)
		p.Must(victim.Start())
		_, _ = bufio.NewReader(out).ReadString('\n')
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
		p.Must(victim.Process.Kill())
		_ = victim.Wait()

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
		note := fmt.Sprintf(`{"path":"a","old":%q,"new":%q}`, base64.StdEncoding.EncodeToString([]byte(old)), base64.StdEncoding.EncodeToString([]byte(next)))
		p.Write("../state/undo/writing.json", note)
		p.recover()
		p.Expect("a", want)
	}
}
