//go:build unix

package shell_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
	"github.com/rind/rind/internal/tools/workspace/git"
	"github.com/rind/rind/internal/tools/workspace/shell"
	"github.com/rind/rind/internal/tools/workspace/todo"
	"github.com/rind/rind/llm"
)

func TestMain(m *testing.M) {
	sandbox.Serve()
	if root := os.Getenv("SHELL_TEST_HOST"); root != "" {
		p, _ := policy.New(policy.Config{Root: root})
		_, _ = shell.New(p).Tools()[0].Call(context.Background(), `{"command":"sleep 0.2; `+spawn+`; wait"}`)
		return
	}
	goleak.VerifyTestMain(m)
}

// spawn starts a process in the shell's group and one in a group of its own, and lists them in pids.
const spawn = "sleep 300 & a=$!; [ -d /proc ] && set -m; sleep 300 & echo $a $! > pids.tmp; mv pids.tmp pids"

type bench struct {
	*testing.T
	root   string
	policy *policy.Policy
	shell  *shell.Shell
}

func setup(t *testing.T, config policy.Config) *bench {
	home := t.TempDir()
	t.Setenv("HOME", home)
	config.Root = filepath.Join(home, "project")
	must(t, os.Mkdir(config.Root, 0o755))
	p, err := policy.New(config)
	must(t, err)
	b := &bench{T: t, root: p.Root(), policy: p, shell: shell.New(p)}
	t.Cleanup(func() { must(t, b.shell.Close()) })
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// call runs the command under the verdict, or under the gate's if there is none.
func (b *bench) call(ctx context.Context, args shell.Arguments, verdict *agent.Verdict) shell.Outcome {
	b.Helper()
	raw, _ := json.Marshal(args)
	call := &agent.Call{ToolCall: llm.ToolCall{Name: "bash", Arguments: raw}}
	action, err := b.shell.Tools()[0].Plan(ctx, call)
	must(b.T, err)
	if verdict == nil {
		call.Verdict = b.policy.Gate(ctx, call, action)
	} else {
		call.Verdict = *verdict
	}
	return b.decode(action.Do(ctx))
}

func (b *bench) decode(result agent.Result, err error) (outcome shell.Outcome) {
	b.Helper()
	must(b.T, err)
	must(b.T, json.Unmarshal([]byte(result.Content), &outcome))
	return outcome
}

func (b *bench) run(command string) shell.Outcome {
	b.Helper()
	return b.call(b.Context(), shell.Arguments{Command: command}, nil)
}

func (b *bench) job(arguments string) shell.Outcome {
	b.Helper()
	return b.decode(b.shell.Tools()[1].Call(b.Context(), arguments))
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain until " + what)
		}
	}
}

func (b *bench) spawned() (pids []string) {
	eventually(b.T, "the processes start", func() bool {
		data, _ := os.ReadFile(filepath.Join(b.root, "pids"))
		pids = strings.Fields(string(data))
		return len(pids) == 2
	})
	return pids
}

func (b *bench) expectEnded() {
	b.Helper()
	for _, pid := range b.spawned() {
		eventually(b.T, pid+" ends", func() bool {
			stat, _ := os.ReadFile("/proc/" + pid + "/stat")
			return strings.Contains(string(stat), ") Z ") || exec.Command("sh", "-c", "kill -0 "+pid).Run() != nil
		})
	}
}

func TestResultFields(t *testing.T) {
	b := setup(t, policy.Config{Allow: []string{"bash(pwd)"}})
	for command, want := range map[string]string{
		"false":                          `{"stdout":"","exit_code":1,"approved_via":"user-approved"}`,
		"echo a; echo b >&2; kill -9 $$": `{"stdout":"a\nb\n","exit_code":137,"approved_via":"user-approved"}`,
		"pwd":                            `{"stdout":"` + b.root + `\n","exit_code":0,"approved_via":"allowlisted"}`,
	} {
		if got, _ := json.Marshal(b.run(command)); string(got) != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestReturnsWhenTheShellExitsAndCloseEndsTheRest(t *testing.T) {
	b := setup(t, policy.Config{})
	if o := b.run(spawn + "; echo hi"); o.Stdout != "hi\n" || *o.ExitCode != 0 || o.Job == 0 || o.Error != "" {
		t.Errorf("got %+v", o)
	}
	must(t, b.shell.Close())
	b.expectEnded()
}

func TestTimeoutEndsEveryProcess(t *testing.T) {
	b := setup(t, policy.Config{})
	o := b.call(t.Context(), shell.Arguments{Command: "trap '' TERM; echo partial; " + spawn + "; sleep 300 | cat", TimeoutSeconds: 3}, nil)
	if !strings.HasPrefix(o.Stdout, "partial\n") || !strings.Contains(o.Error, "timed out after 3s") || o.Job != 0 {
		t.Errorf("got %+v", o)
	}
	b.expectEnded()
}

func TestCancelEndsEveryProcess(t *testing.T) {
	b := setup(t, policy.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		b.spawned()
	}()
	if o := b.call(ctx, shell.Arguments{Command: "echo partial; " + spawn + "; sleep 300 | cat"}, nil); !strings.HasPrefix(o.Stdout, "partial\n") || o.Error != "interrupted" {
		t.Errorf("got %+v", o)
	}
	b.expectEnded()
}

func TestCommandsDieWhenRindIsKilled(t *testing.T) {
	b := setup(t, policy.Config{})
	host := exec.Command(os.Args[0])
	host.Env = append(os.Environ(), "SHELL_TEST_HOST="+b.root)
	must(t, host.Start())
	b.spawned()
	must(t, host.Process.Kill())
	_ = host.Wait()
	b.expectEnded()
}

func TestBackgroundJob(t *testing.T) {
	b := setup(t, policy.Config{})
	ctx, endTurn := context.WithCancel(t.Context())
	o := b.call(ctx, shell.Arguments{Command: "echo one; until [ -e go ]; do sleep 0.05; done; echo two; " + spawn + "; wait", Background: true}, nil)
	endTurn()
	if o.Job == 0 || o.ExitCode != nil {
		t.Fatalf("got %+v", o)
	}
	must(t, os.WriteFile(filepath.Join(b.root, "go"), nil, 0o644))
	b.spawned()
	seen := o.Stdout
	eventually(t, "the job is read", func() bool {
		seen += b.job(fmt.Sprintf(`{"job":%d}`, o.Job)).Stdout
		return seen == "one\ntwo\n"
	})
	if last := b.job(fmt.Sprintf(`{"job":%d,"stop":true}`, o.Job)); last.Job != 0 || last.ExitCode == nil {
		t.Errorf("after stop: %+v", last)
	}
	b.expectEnded()
	if _, err := b.shell.Tools()[1].Call(t.Context(), fmt.Sprintf(`{"job":%d}`, o.Job)); err == nil {
		t.Error("a stopped job is still known")
	}
}

func TestNothingWaitsForAPerson(t *testing.T) {
	for _, name := range []string{"EDITOR", "VISUAL", "GIT_EDITOR", "PAGER", "GIT_PAGER"} {
		t.Setenv(name, "sleep 300;")
	}
	b := setup(t, policy.Config{})
	b.run(`git init -qb main; git config user.name T; git config user.email t@example.com
		echo 1 > f; git add f; git commit -m one; git checkout -b side; echo 2 > f; git commit -am two
		git checkout main; echo 3 > f; git commit -am three; git rebase side; echo 4 > f; git add f`)
	for _, row := range []struct {
		command string
		fails   bool
	}{{"git rebase --continue", false}, {"git -p log", false}, {"echo 5 > f; git commit -a", true}, {"read line", true}, {"cat", false}, {"read -s x < /dev/tty", true}} {
		if o := b.run(row.command); o.Error != "" || (*o.ExitCode != 0) != row.fails {
			t.Errorf("%s: exit %d, %+v", row.command, *o.ExitCode, o)
		}
	}
}

func TestLongOutputKeepsHeadTailAndCount(t *testing.T) {
	const size = 38888896 // of the numbers to five million, a line each
	out := setup(t, policy.Config{}).run("awk 'BEGIN { for (i = 1; i <= 5000000; i++) print i }'").Stdout
	note := regexp.MustCompile(`\n\[(\d+) bytes left out\]\n`).FindStringSubmatch(out)
	if note == nil || len(out) > 25<<10 || !strings.HasPrefix(out, "1\n2\n") || !strings.HasSuffix(out, "\n5000000\n") {
		t.Fatalf("got %d bytes: %.40q", len(out), out)
	}
	if left, _ := strconv.Atoi(note[1]); left+len(out)-len(note[0]) != size {
		t.Errorf("%d left out and %d kept don't make %d", left, len(out)-len(note[0]), size)
	}
}

func TestOutputIsCleanText(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "inherited")
	b := setup(t, policy.Config{Secrets: []string{"key-from-config"}})
	for command, want := range map[string]string{
		`printf '10%%\r50%%\r\033[K100%%\r\ndone\r\n'`:                   "100%\ndone\n",
		`printf '\033[31mred\033[0m\033]0;title\007\033[2J\033[?1049h!'`: "red!",
		`printf 'a\377\000b'`:             "a\uFFFDb",
		`echo "[$OPENAI_API_KEY]"`:        "[]\n",
		`printf 'key-from\033[1m-config'`: b.policy.Redact("key-from-config"),
	} {
		if got := b.run(command).Stdout; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	for pad := range 3 {
		edge := strings.Repeat("x", pad)
		must(t, os.WriteFile(filepath.Join(b.root, "wide"), []byte(edge+strings.Repeat("日", 20000)+edge), 0o644))
		if got := b.run("cat wide").Stdout; strings.ContainsRune(got, '\uFFFD') || !strings.Contains(got, "日\n[") {
			t.Errorf("with %d bytes before it, the cut fell inside a character", pad)
		}
	}
}

func TestDeletedFolder(t *testing.T) {
	b := setup(t, policy.Config{})
	b.run("mkdir sub; cd sub; rmdir ../sub")
	if o := b.run("pwd"); o.Stdout != b.root+"\n" {
		t.Errorf("got %+v", o)
	}
	must(t, os.Remove(b.root))
	if _, err := b.shell.Tools()[0].Call(t.Context(), `{"command":"pwd"}`); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "folder is gone") {
		t.Errorf("got %v", err)
	}
}

func TestBadArguments(t *testing.T) {
	b := setup(t, policy.Config{Secrets: []string{"key-from-config"}})
	for _, arguments := range []string{`{"command":" "}`, `{"command":"a\u0000"}`, `{"command":"ls","timeout_seconds":-1}`, b.policy.Redact(`{"command":"echo key-from-config > f"}`)} {
		if _, err := b.shell.Tools()[0].Call(t.Context(), arguments); err == nil {
			t.Errorf("%s was run", arguments)
		}
	}
}

func TestToolsFitTheirShareOfTheRequest(t *testing.T) {
	b, size := setup(t, policy.Config{}), 0
	for _, tools := range [][]agent.Tool{b.shell.Tools(), git.New(b.policy).Tools(), {todo.Tool()}} {
		for _, tool := range tools {
			size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
		}
	}
	if t.Log(size, "bytes"); size > 1700 {
		t.Error("over 1700 bytes")
	}
}
