package cli

import "github.com/spf13/cobra"

func (e *env) safetyCommands() []*cobra.Command { return nil }
