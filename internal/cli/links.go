package cli

import "github.com/spf13/cobra"

func (e *env) linkCommands() []*cobra.Command { return nil }
