//go:build amd64 || arm64

package sandbox

import (
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// An enclosed program has two copies of rind above it. The keeper is the first process
// of the namespaces, and lives while anything in them does. The relay stays outside and
// ends when the program does, so that a shell can leave a server running.
//
// The stages look like flags so that a test binary that lacks [Serve] stops at once.
const (
	relayStage  = "-sandbox-relay"
	keeperStage = "-sandbox-keeper"
	self        = "/proc/self/exe"
	ready       = "ready"
)

// The files that the stages inherit.
const (
	orderFD = 3 + iota
	reportFD
	exitFD
)

const remedy = "allow user namespaces (the sysctls user.max_user_namespaces and kernel.apparmor_restrict_unprivileged_userns, " +
	"or the container's security options) on Linux 5.12 or later"

// An order is what the keeper builds and runs.
type order struct {
	Layout    Layout
	Path, Dir string
	Args      []string
}

// Serve must come first in main, and in TestMain. In a process that [Enclose] started it never returns.
func Serve() {
	if len(os.Args) != 2 {
		return
	}
	var stage func() (int, error)
	switch os.Args[1] {
	case relayStage:
		stage = relay
	case keeperStage:
		stage = keep
	default:
		return
	}
	code, err := stage()
	if err != nil {
		fmt.Fprint(os.NewFile(reportFD, "report"), err)
		code = 1
	}
	os.Exit(code)
}

// Enclose is cmd.Start in namespaces that hold only the layout, a loopback
// interface and the program's own processes. The program gets no input.
func Enclose(cmd *exec.Cmd, layout Layout) error {
	layout.Hidden = append(hostSockets(), layout.Hidden...)
	work := order{Layout: layout, Path: cmd.Path, Dir: cmp.Or(cmd.Dir, "/"), Args: cmd.Args}
	orders, toKeeper, err := os.Pipe()
	if err != nil {
		return err
	}
	defer toKeeper.Close()
	fromKeeper, reports, err := os.Pipe()
	if err != nil {
		orders.Close()
		return err
	}
	defer fromKeeper.Close()
	cmd.Path = self
	cmd.Args = []string{os.Args[0], relayStage}
	cmd.ExtraFiles = []*os.File{orders, reports}
	err = cmd.Start()
	cmd.Path = work.Path
	orders.Close()
	reports.Close()
	if err != nil {
		return fmt.Errorf("sandbox: %w", err)
	}
	// If either fails, the report isn't ready.
	_ = gob.NewEncoder(toKeeper).Encode(work)
	report, _ := io.ReadAll(fromKeeper)
	if string(report) == ready {
		return nil
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	return errors.New("sandbox: " + cmp.Or(string(report), "its first process ended early"))
}

// hostSockets lists the machine's named sockets. A read-only mount doesn't stop a connection to one.
func hostSockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	seen := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		_, name, found := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !found || seen[name] {
			continue
		}
		seen[name] = true
		path, err := filepath.EvalSymlinks("/" + name)
		if err != nil {
			continue
		}
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSocket != 0 {
			paths = append(paths, path)
		}
	}
	return paths
}
