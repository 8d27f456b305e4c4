// Package cli is rind's command line: a file for each group of commands.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
)

// An exit is a status to end with, as an error that has nothing more to say.
type exit int

const (
	exitFailed      exit = 1
	exitUsage       exit = 2
	exitRefused     exit = 3
	exitInterrupted exit = 130
)

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An env is what every command works with.
type env struct {
	version  string
	in       io.Reader
	out, err io.Writer
	// dir is the folder to work in.
	dir   string
	flags agentFlags
	// keepInterrupts stops Ctrl+C from ending the command's context, for a
	// front end that gives it a meaning of its own.
	keepInterrupts func()
}

// Main runs a command line and returns its exit status.
func Main(version string, args []string, in io.Reader, out, errOut io.Writer) int {
	e := &env{version: cmp.Or(version, builtVersion()), in: in, out: out, err: errOut}
	ctx, stop := e.signalContext()
	defer stop()
	root := e.rootCommand()
	root.SetArgs(twoDashes(root, args))
	cmd, err := root.ExecuteContextC(ctx)
	status, quiet := errors.AsType[exit](err)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case quiet:
		return int(status)
	case ctx.Err() != nil:
		e.warnf("interrupted")
		return int(exitInterrupted)
	}
	e.warnf("%v", err)
	if misused {
		fmt.Fprintf(errOut, "See `%s --help`.\n", cmd.CommandPath())
		return int(exitUsage)
	}
	return int(exitFailed)
}

// signalContext ends at the first signal to stop. A second one ends the process.
func (e *env) signalContext() (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	e.keepInterrupts = func() {
		signal.Stop(signals)
		signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP)
	}
	go func() {
		select {
		case <-signals:
			cancel()
		case <-ctx.Done():
		}
		signal.Stop(signals)
	}()
	return ctx, cancel
}

func builtVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}

// warnf prints a line on stderr, in rind's name.
func (e *env) warnf(format string, args ...any) {
	fmt.Fprintln(e.err, "rind:", plaintext.Clean(fmt.Sprintf(format, args...)))
}

// project loads the configuration of the working folder, which need not be a project.
func (e *env) project() (*project.Project, error) { return e.load(project.Load) }

// contentProject loads the enclosing project, else the current one.
func (e *env) contentProject() (*project.Project, error) { return e.load(project.LoadOrCurrent) }

func (e *env) load(load func(string, project.Values) (*project.Project, error)) (*project.Project, error) {
	values, err := e.flags.values()
	if err != nil {
		return nil, err
	}
	return load(e.dir, values)
}

// group makes a command that only holds others.
func group(use, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Example: example, Args: noStrayWords}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return usagef("%s needs one of: %s", cmd.Name(), subcommands(cmd))
	}
	cmd.AddCommand(commands...)
	return cmd
}

// workspace loads the working folder's configuration, and the policy that guards its files.
func (e *env) workspace() (*project.Project, *policy.Policy, error) {
	p, err := e.project()
	if err != nil {
		return nil, nil, err
	}
	guard, err := app.NewPolicy(p)
	return p, guard, err
}

// path reads a typed path as relative to the -C folder.
func (e *env) path(typed string) string {
	if filepath.IsAbs(typed) {
		return typed
	}
	return filepath.Join(e.dir, typed)
}
