// Command rind is a terminal agent for making code and content in a project
// that it remembers.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/rind/rind/internal/cli"
	"github.com/rind/rind/internal/policy/sandbox"
)

// version is set by release builds.
var version string

func main() {
	sandbox.Serve()
	delayFirstCollection()
	os.Exit(cli.Main(version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// delayFirstCollection moves Go's first garbage collection, which would come just before the first request, to after it.
func delayFirstCollection() {
	usual := debug.SetGCPercent(140)
	restore := func(percent int) { debug.SetGCPercent(percent) }
	runtime.AddCleanup(new(*int), restore, usual)
}
