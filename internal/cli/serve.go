package cli

import "github.com/spf13/cobra"

func (e *env) serveCommands() []*cobra.Command { return nil }
