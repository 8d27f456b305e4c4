package cli

import (
	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/front/acp"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/mcpclient"
)

func (e *env) acpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "acp", Short: "Be an editor's agent, over the Agent Client Protocol on stdio",
		Example: "  rind acp\n  rind acp --mode auto --budget 5", Args: cobra.NoArgs, RunE: e.serveEditor,
	}
	e.addAgentFlagsBut(cmd, "resume")
	return cmd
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
