package cli

import "github.com/spf13/cobra"

func (e *env) libraryCommands() []*cobra.Command { return nil }
