// Package child runs other programs so that they can't take the terminal, and
// so that stopping one also stops what it started.
package child

import (
	"context"
	"os/exec"
	"time"
)

// Command is [exec.CommandContext] for a program with no terminal. When ctx
// ends, it is killed as by [Kill]. Waiting for it doesn't wait for long on
// pipes that its own children hold open.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = detached()
	cmd.Cancel = func() error { return Kill(cmd) }
	cmd.WaitDelay = time.Second
	return cmd
}
