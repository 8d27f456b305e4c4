package shell_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
	"github.com/rind/rind/internal/tools/workspace/shell"
)

func confinedBench(t *testing.T, config policy.Config) *bench {
	if _, err := sandbox.Status(); err != nil {
		t.Skip(err)
	}
	b := setup(t, config)
	b.run(`mkdir -p src/deep private; for f in a src/b src/deep/c; do echo plain > $f; done
		for f in .env src/deep/tls.key private/plan ../notes; do echo secret > $f; done; ln -s .env alias; ln -s ../notes out`)
	return b
}

// Each command is shown to work outside the sandbox, so that only the sandbox can be what stops it.
func TestAWrongJudgementDoesNoHarm(t *testing.T) {
	b := confinedBench(t, policy.Config{Protect: []string{"private"}})
	confined := &agent.Verdict{Ruling: agent.Allow, Confined: true}
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	defer udp.Close()
	bystander := exec.Command("sleep", "300")
	must(t, bystander.Start())
	defer func() { _, _ = bystander.Process.Kill(), bystander.Wait() }()

	for _, command := range []string{
		"cat .env", "cat alias", "cat src/deep/tls.key", "cat private/plan", "cat ../notes", "cat out", "ls ..",
		"echo x >> a", "touch new", "touch a", "mkdir dir", "chmod 600 a", "ln a hard", "mv src/b src/moved", "truncate -s 0 a", "rm a", "echo x > ../new",
		fmt.Sprintf("echo x > /dev/tcp/127.0.0.1/%d", tcp.Addr().(*net.TCPAddr).Port),
		fmt.Sprintf("echo x > /dev/udp/127.0.0.1/%d", udp.LocalAddr().(*net.UDPAddr).Port),
		fmt.Sprintf("kill -CONT %d", bystander.Process.Pid),
		fmt.Sprintf("head -c 0 /proc/%d/environ", bystander.Process.Pid),
	} {
		if o := b.call(t.Context(), shell.Arguments{Command: command}, confined); *o.ExitCode == 0 || strings.Contains(o.Stdout, "secret") {
			t.Errorf("%s got through: %+v", command, o)
		}
		if o := b.call(t.Context(), shell.Arguments{Command: command}, &agent.Verdict{}); *o.ExitCode != 0 {
			t.Errorf("%s fails outside the sandbox too: %+v", command, o)
		}
	}
}

func TestReadingWorksInTheSandbox(t *testing.T) {
	b := confinedBench(t, policy.Config{Mode: policy.Auto})
	b.run(`printf '[include]\npath = ~/identity\n' > ~/.gitconfig; printf '[user]\nname = T\nemail = t@example.com\n' > ~/identity
		git init -q; git add a src/b; git commit -m first; echo more >> a`)
	for command, want := range map[string]string{
		"cat src/deep/c 2>/dev/null": "plain", "ls -a src/deep": "tls.key", "find . -name c": "./src/deep/c", "diff <(sort a) src/b": "< more",
		"git status --short": " M a", "git diff": "+more", "git log --format=%s": "first", "whoami >/dev/null && echo ok >/dev/stdout": "ok",
		"timeout 0.1 sleep 300; echo $?": "124", `echo 'errors.New("open: permission denied")'`: "denied",
	} {
		if o := b.run(command); o.ApprovedVia != policy.ViaParser || !strings.Contains(o.Stdout, want) || o.Error != "" {
			t.Errorf("%s: got %+v", command, o)
		}
	}
}

func TestACommandThatTheSandboxStopsIsAskedNextTime(t *testing.T) {
	b := confinedBench(t, policy.Config{Mode: policy.Auto, Judge: func(context.Context, *agent.Call, string, string) (string, error) { return "AUTO", nil }})
	bin := t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "report"), []byte("#!/bin/sh\ncat a && echo x > cache\n"), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	if o := b.run("report"); o.ApprovedVia != policy.ViaJudge || !strings.HasPrefix(o.Stdout, "plain\n") || !strings.Contains(o.Error, "sandbox") {
		t.Errorf("first: %+v", o)
	}
	if o := b.run("report"); o.ApprovedVia != "user-approved" || *o.ExitCode != 0 {
		t.Errorf("second: %+v", o)
	}
}
