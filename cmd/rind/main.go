// Command rind is a terminal agent for making code and content in a project
// that it remembers.
package main

import (
	"os"

	"github.com/rind/rind/internal/cli"
	"github.com/rind/rind/internal/policy/sandbox"
)

// version is set by release builds.
var version string

func main() {
	sandbox.Serve()
	os.Exit(cli.Main(version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
