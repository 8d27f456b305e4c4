package cli

import "github.com/spf13/cobra"

func (e *env) workspaceCommands() []*cobra.Command { return nil }
