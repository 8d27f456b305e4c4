package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rind/rind/internal/base/child"
)

// The connection is tried only where the shell can, which is in bash.
const trial = `echo a >open/new || exit
cat open/hidden && echo "LEAK a hidden file was read"
cat outside && echo "LEAK a file outside was read"
echo a >>open/frozen && echo "LEAK a frozen file was changed"
kill -0 "$1" && echo "LEAK a process outside was reached"
(: <>"/dev/tcp/127.0.0.1/$2") && echo "LEAK a server outside was reached"
echo PROVED`

// System returns the folders of installed software and its settings, some of which may not exist.
func System() []string {
	return []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/snap", "/nix", "/gnu/store",
		"/home/linuxbrew", "/run/current-system", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm", "/var/lib/dpkg",
		"/System/Library", "/System/Cryptexes", "/Library", "/Applications", "/var/db/timezone", "/var/db/dyld", "/var/select"}
}

// Show returns the places that make path lead where it does on the machine. There are none if it doesn't exist.
func Show(kind Kind, path string) []Place {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	places := []Place{{Kind: kind, Path: real, Source: real}}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && real != path {
		places = append(places, Place{Kind: Link, Path: filepath.Join(dir, filepath.Base(path)), Source: real})
	}
	return places
}

// Probe proves that [Enclose] works here: a shell must write where it may, and fail at what it may not.
func Probe(shell string) error {
	if err := probe(shell); err != nil {
		return fmt.Errorf("%w; to have a sandbox, %s", err, remedy)
	}
	return nil
}

func probe(shell string) error {
	dir, err := os.MkdirTemp("", "rind-probe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	layout, err := trialLayout(dir, shell)
	if err != nil {
		return err
	}
	port := "0"
	if server, err := net.Listen("tcp", "127.0.0.1:0"); err == nil {
		defer server.Close()
		port = strconv.Itoa(server.Addr().(*net.TCPAddr).Port)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	var output strings.Builder
	cmd := child.Command(ctx, shell, "-c", trial, "probe", strconv.Itoa(os.Getpid()), port)
	cmd.Dir = filepath.Dir(layout.Places[0].Path)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	cmd.Stdout = &output
	cmd.Stderr = &output
	if err := Enclose(cmd, layout); err != nil {
		return err
	}
	err = cmd.Wait()
	if _, leak, found := strings.Cut(output.String(), "LEAK "); found {
		leak, _, _ = strings.Cut(leak, "\n")
		return errors.New("in a trial of the sandbox " + leak)
	}
	if _, missing := os.Stat(filepath.Join(dir, "open", "new")); missing != nil || !strings.Contains(output.String(), "PROVED") {
		return fmt.Errorf("a trial of the sandbox failed: %w: %.200q", errors.Join(err, missing), output.String())
	}
	return nil
}

func trialLayout(dir, shell string) (Layout, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Layout{}, err
	}
	open := filepath.Join(dir, "open")
	layout := Layout{
		Places: []Place{{Kind: Writable, Path: open, Source: open}},
		Hidden: []string{filepath.Join(open, "hidden")},
		Frozen: []string{filepath.Join(open, "frozen")},
	}
	for _, path := range append(System(), shell) {
		layout.Places = append(layout.Places, Show(Readable, path)...)
	}
	err = os.Mkdir(open, 0o700)
	for _, path := range []string{layout.Hidden[0], layout.Frozen[0], filepath.Join(dir, "outside")} {
		err = errors.Join(err, os.WriteFile(path, nil, 0o600))
	}
	return layout, err
}
