package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rind/rind/internal/acp"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/mcpclient"
	"github.com/rind/rind/internal/mcpserve"
	"github.com/rind/rind/internal/plain"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
)

func (e *env) linkCommands() []*cobra.Command {
	editor := &cobra.Command{
		Use: "acp", Short: "Be an editor's agent, over the Agent Client Protocol on stdio",
		Example: "  rind acp\n  rind acp --mode auto --budget 5", Args: cobra.NoArgs, RunE: e.serveEditor,
	}
	e.addAgentFlagsBut(editor, "resume")
	serve := &cobra.Command{
		Use: "serve", Short: "Offer the studio's tools to another agent, on stdio",
		Example: "  rind -C ~/night-market mcp serve --allow record_decision", Args: cobra.NoArgs, RunE: e.serveStudio,
	}
	e.addAgentFlagsBut(serve, "resume", "skill", "max-steps")
	return []*cobra.Command{
		editor,
		group("mcp", "Use MCP servers, or be one", "  rind mcp list", e.mcpListCommand(), e.mcpAddCommand(), e.mcpRemoveCommand(), serve),
	}
}

// addAgentFlagsBut leaves out the flags that would have no effect on a command.
func (e *env) addAgentFlagsBut(cmd *cobra.Command, names ...string) {
	var all cobra.Command
	e.addAgentFlags(&all)
	all.Flags().VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(names, flag.Name) {
			cmd.Flags().AddFlag(flag)
		}
	})
}

func (e *env) serveEditor(cmd *cobra.Command, _ []string) error {
	values, err := e.flags.values()
	if err != nil {
		return err
	}
	if err := e.flags.checkAllow(); err != nil {
		return err
	}
	e.explainWait("an editor")
	acp.Serve(cmd.Context(), e.in, e.out, e.version, func(dir string, servers mcpclient.Servers) (acp.Agent, error) {
		p, err := project.Load(dir, values)
		if err != nil {
			return nil, err
		}
		a, err := e.openApp(p, func(o *app.Options) { o.Servers = servers })
		return editorAgent{a}, err
	})
	return nil
}

type editorAgent struct{ *app.App }

func (a editorAgent) SetMode(mode string) error { return a.Policy().SetMode(policy.Mode(mode)) }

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
	tools, err := a.StudioTools()
	if err != nil {
		return err
	}
	e.explainWait("another agent")
	return mcpserve.Serve(cmd.Context(), e.in, e.out, mcpserve.Config{Version: e.version, Tools: tools, Call: a.CallTool})
}

// explainWait is for a person who types a command that is meant for a program.
func (e *env) explainWait(peer string) {
	if plain.IsTerminal(e.in) {
		e.warnf("this command is for %s to start, and now waits for its messages; Ctrl+C ends it", peer)
	}
}
