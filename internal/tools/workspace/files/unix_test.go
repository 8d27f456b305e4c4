//go:build linux || darwin

package files_test

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rind/rind/internal/tools/workspace/treetest"
)

func TestAPipeIsRefusedWithoutWaiting(t *testing.T) {
	c := converse(t, nil)
	c.Must(syscall.Mkfifo(c.Path("pipe"), 0o644))
	for _, answer := range []string{c.call(readFile, "path", "pipe"), c.write("pipe", "x"), c.edit("pipe", "a", "b")} {
		c.holds(answer, "error: ", "not a regular file")
	}
}

func TestAScriptKeepsItsModeOwnerAndAttributes(t *testing.T) {
	c := converse(t, treetest.Files{"run.sh": "echo a\n"})
	path := c.Path("run.sh")
	c.Must(os.Chmod(path, 0o755))
	_ = os.Chown(path, 1234, 1234) // only root may
	attributes := func() string {
		var stat syscall.Stat_t
		c.Must(syscall.Stat(path, &stat))
		value := make([]byte, 4)
		_, _ = unix.Getxattr(path, "user.tag", value)
		return fmt.Sprintf("%o %d %d %q", stat.Mode, stat.Uid, stat.Gid, value)
	}
	_ = unix.Setxattr(path, "user.tag", []byte("blue"), 0) // not every file system has them
	before := attributes()
	c.edit("run.sh", "a", "b")
	c.Expect("run.sh", "echo b\n")
	c.holds(attributes(), before, "755")
}
