//go:build unix

package shell

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/rind/rind/internal/base/child"
)

// A group is the session that a shell leads.
type group struct {
	leader   int
	watchdog *exec.Cmd
	line     io.Closer
}

// The watchdog kills the session when its input ends, as it does however rind dies.
// A program such as timeout leaves the process group, but not the session.
const watchdog = `read _; s=$1; kill -s KILL -- "-$s"
for f in /proc/[0-9]*/stat; do read -r l <"$f" && set -- ${l##*) } && [ "$4" = "$s" ] && kill -s KILL "${l%% *}"; done`

// tether ties the life of a shell's processes to rind's.
func tether(leader int) (*group, error) {
	g := &group{
		leader:   leader,
		watchdog: child.Command(context.Background(), "/bin/sh", "-c", watchdog, "rind-watchdog", strconv.Itoa(leader)),
	}
	g.watchdog.Dir, g.watchdog.Env = "/", []string{}
	var err error
	g.line, err = g.watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	return g, g.watchdog.Start()
}

// members returns what to signal: the session's live processes where /proc
// lists them, and otherwise the process group.
func (g *group) members() (pids []int) {
	entries, err := os.ReadDir("/proc")
	if err != nil || len(entries) == 0 {
		if syscall.Kill(-g.leader, 0) == nil {
			return []int{-g.leader}
		}
		return nil
	}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if session, err := unix.Getsid(pid); err == nil && session == g.leader {
			if stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat"); err == nil && !bytes.Contains(stat, []byte(") Z ")) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

func (g *group) alive() bool { return len(g.members()) > 0 }

func (g *group) terminate() {
	for _, pid := range g.members() {
		_ = syscall.Kill(pid, syscall.SIGTERM)
	}
}

// close kills what is left.
func (g *group) close() {
	if members := g.members(); len(members) > 0 {
		for _, pid := range append(members, -g.leader) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	_ = g.watchdog.Process.Kill()
	_ = g.watchdog.Wait()
}

// exitCode reports death by a signal as shells do.
func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
