package cli

import "github.com/spf13/cobra"

func (e *env) terminalCommands() []*cobra.Command { return nil }

// addChatFlags gives a command the flags that only [env.chat] reads.
func (e *env) addChatFlags(*cobra.Command) {}

// chat is the interactive agent, on the session that e.flags.resume names, if any.
func (e *env) chat(cmd *cobra.Command) error { return cmd.Help() }
