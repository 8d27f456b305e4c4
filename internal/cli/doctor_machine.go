package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/term"

	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/sandbox"
)

func checkGit(ctx context.Context, dir string) finding {
	git := func(args ...string) (string, error) {
		out, err := exec.CommandContext(ctx, "git", args...).Output()
		return strings.TrimSpace(string(out)), err
	}
	version, err := git("version")
	var major, minor int
	_, _ = fmt.Sscanf(version, "git version %d.%d", &major, &minor) // what can't be read counts as too old
	version = strings.TrimPrefix(version, "git ")
	switch {
	case err != nil:
		return doubt("git", "not found, so the git tools won't work", "install git 2.31 or later and put it on PATH")
	case major*1000+minor < 2031:
		return doubt("git", version+" is too old for the git tools", "install git 2.31 or later")
	}
	identity, err := git("-C", dir, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return doubt("git", version+", with no identity to commit as", "set user.name and user.email with `git config --global`")
	}
	return sound("git", version+", commits as "+identity[:strings.LastIndexByte(identity, '>')+1])
}

func checkShell() finding {
	path, err := exec.LookPath(policy.Shell())
	switch {
	case err != nil:
		return broken("shell", "neither bash nor sh is on PATH, so no command can run",
			"install bash; on Windows it comes with Git for Windows")
	case policy.Shell() == "sh":
		return doubt("shell", path+", though models write for bash", "install bash and put it on PATH")
	}
	return sound("shell", path)
}

// checkSandbox tries both sandboxes, since a container may refuse what the kernel offers.
func checkSandbox() finding {
	found := checkReadingSandbox()
	err := sandbox.Probe(policy.Shell())
	if err == nil {
		found.Detail = "works in workspace and plan modes; in strict and auto: " + found.Detail
		return found
	}
	if found == sound("sandbox", found.Detail) {
		found = doubt("sandbox", found.Detail, "or use strict or auto mode")
	}
	found.Detail = "in strict and auto: " + found.Detail + "; none in workspace and plan modes, where commands ask: " + err.Error()
	return found
}

func checkReadingSandbox() finding {
	kind, err := sandbox.Status()
	if err != nil {
		return doubt("sandbox", "none: "+err.Error()+"; only the parser can clear a command",
			"use Linux 6.2 or later with Landlock on, or stay in strict mode")
	}
	trial := exec.Command("/bin/sh", "-c", ":")
	if err = sandbox.Start(trial, sandbox.Rules{Read: []string{"/"}}); err == nil {
		err = trial.Wait()
	}
	if err != nil {
		return broken("sandbox", kind+" can't start a program: "+err.Error(),
			"let the container use Landlock and seccomp, or stay in strict mode")
	}
	return sound("sandbox", kind+"; commands judged read-only can't write or use the network")
}

func (e *env) checkTerminal() finding {
	out, ok := e.out.(*os.File)
	if !ok || !plain.IsTerminal(e.in) || !plain.IsTerminal(out) {
		return sound("terminal", "none; without one, a call that needs consent is refused")
	}
	name := cmp.Or(os.Getenv("TERM"), "unnamed")
	width, height, _ := term.GetSize(int(out.Fd())) // zero if it won't say
	detail := fmt.Sprintf("%s, %dx%d", name, width, height)
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))
	switch {
	case name == "dumb":
		return doubt("terminal", detail+", so only plain mode works", "set TERM to your terminal's name, such as xterm-256color")
	case runtime.GOOS != "windows" && !strings.Contains(strings.ToLower(locale), "utf"):
		return doubt("terminal", detail+", and the locale is not UTF-8", "set LANG to one that is, such as C.UTF-8")
	}
	return sound("terminal", detail)
}
