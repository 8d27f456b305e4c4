//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"errors"
	"os/exec"
)

// Status describes the sandbox, or says why there is none.
func Status() (string, error) {
	return "", errors.New("the sandbox needs Linux on amd64 or arm64")
}

// Start fails, since there is no sandbox.
func Start(*exec.Cmd, Rules) error {
	_, err := Status()
	return err
}
