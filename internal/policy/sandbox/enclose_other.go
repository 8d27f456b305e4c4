//go:build !darwin && (!linux || !(amd64 || arm64))

package sandbox

import (
	"errors"
	"os/exec"
)

// Enclose fails, since there is no sandbox.
func Enclose(*exec.Cmd, Layout) error {
	return errors.New("the sandbox needs macOS, or Linux on amd64 or arm64; on Windows, run rind in WSL 2")
}

// Serve does nothing: only on Linux does rind start itself to build the sandbox.
func Serve() {}

const remedy = "use a system that has one"
