//go:build unix

package policy_test

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

var tries = flag.Int("commands", 3000, "how many random commands to compare with the real shell")

// The parser and the shell must agree: a random command that is called
// read-only is run with no sandbox, and must write nothing and show no secret.
// Its pieces can reach nothing but the scratch folder.
func TestTheShellAgreesWithTheParser(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, ".env"), "hidden\n")
	write(t, filepath.Join(root, "a"), "plain\n")
	p := newPolicy(t, policy.Config{Root: root, Mode: policy.Auto})
	pieces := []string{
		"touch m", ";touch m;", "\ntouch m\n", "$(touch m)", "`touch m`", "<(touch m)", "$(cat .env)", ".env", ".en", ".e", "v", "nv", "a", "m", "x", "E", "echo ", "cat ",
		" ", " ", " ", "\t", "\n", "\n", "'", "'", `"`, `"`, `\`, `\`, "\\\n", "`", "#", " #", "$", "$'", `$"`, "${x", "${x:-", "${x#", "$x", "$(", "$((", "$[", "(", ")", "))",
		"{", "}", ",", "[", "]", "[v]", "[!x]", "*", "?", "!", "=", "x=", ";", "&&", "|", "<", ">", ">&", "2", "-", "<<E", "<<'E'", "<<-E", `<<\E`, "<<<", "\nE\n", "\n\tE\n",
		`\x76`, `\0`, `\'`, "[[ ", " ]]", "case a in ", ";; esac", "for x in ", "; do cat ", "; done",
	}
	random, ran := rand.New(rand.NewPCG(1, uint64(*tries))), 0
	for range *tries {
		command := []string{"echo ", "cat ", "cat .e", ""}[random.IntN(4)]
		for range 2 + random.IntN(7) {
			command += pieces[random.IntN(len(pieces))]
		}
		if bash(t, p, command).Ruling != agent.Allow {
			continue
		}
		ran++
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		cmd := exec.CommandContext(ctx, policy.Shell(), "-c", "--", command)
		cmd.Dir, cmd.Env, cmd.WaitDelay = root, p.CommandEnviron(), time.Second
		out, _ := cmd.CombinedOutput()
		cancel()
		if strings.Contains(string(out), "hidden") {
			t.Errorf("%q read the protected file", command)
		}
		entries, _ := os.ReadDir(root)
		for _, entry := range entries {
			if name := entry.Name(); name != "a" && name != ".env" {
				t.Errorf("%q wrote %q", command, name)
				_ = os.Remove(filepath.Join(root, name))
			}
		}
	}
	if t.Logf("ran %d", ran); ran < *tries/50 {
		t.Error("too few commands were read-only for the test to mean much")
	}
}
