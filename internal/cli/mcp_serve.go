package cli

import (
	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/front/mcpserve"
)

func (e *env) mcpServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve", Short: "Offer the studio's tools to another agent, on stdio",
		Example: "  rind -C ~/night-market mcp serve --allow record_decision", Args: cobra.NoArgs, RunE: e.serveStudio,
	}
	e.addAgentFlagsBut(cmd, "resume", "skill", "max-steps", "append-system-prompt")
	return cmd
}

func (e *env) serveStudio(cmd *cobra.Command, _ []string) error {
	p, err := e.contentProject()
	if err != nil {
		return err
	}
	// Other agents read .mcp.json too, so it may well list this very command.
	a, err := e.openApp(p, e.withoutModel)
	if err != nil {
		return err
	}
	defer a.Close()
	e.explainWait("another agent")
	return mcpserve.Serve(cmd.Context(), e.in, e.out, mcpserve.Config{Version: e.version, Tools: a.StudioTools(), Call: a.CallTool})
}
