package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/space"
)

// A studio is the content of the project that a command works on.
type studio struct {
	project *project.Project
	home    shelf.Home
}

func (s studio) library() library.Store { return library.Store{Home: s.home} }

// inStudio makes a command's RunE. Broken records are reported once each, on stderr.
func (e *env) inStudio(run func(cmd *cobra.Command, s studio, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, err := e.contentProject()
		if err != nil {
			return err
		}
		reported := map[string]bool{}
		err = run(cmd, studio{p, shelf.Home{Root: p.Root, Dir: p.Dir, Warn: func(err error) {
			if !reported[err.Error()] {
				reported[err.Error()] = true
				e.warnf("left out: %v", err)
			}
		}}}, args)
		if disk.Exists(p.StateDir()) { // a write leaves its lock there
			err = errors.Join(err, p.KeepPrivate())
		}
		return err
	}
}

// completeFrom completes the first arguments, each from its own list.
func (e *env) completeFrom(lists ...func(s studio, args []string) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		p, err := e.contentProject()
		if err != nil || len(args) >= len(lists) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return lists[len(args)](studio{p, shelf.Home{Root: p.Root, Dir: p.Dir}}, args), cobra.ShellCompDirectiveNoFileComp
	}
}

func (s studio) spaces() space.Store { return space.Store{Home: s.home} }
