package cli

import "github.com/spf13/cobra"

func (e *env) imageCommands() []*cobra.Command {
	return []*cobra.Command{e.artifactCommand(), e.exportCommand(), e.skillCommand(), e.batchCommand()}
}
