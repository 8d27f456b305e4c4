package cli

import (
	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/conversation/checkpoint"
)

func (e *env) undoCommand() *cobra.Command {
	return e.withJSON(&cobra.Command{
		Use: "undo", Short: "Take back the file changes of the last turn",
		Long: `Take back the file changes of the last turn; run it again for the turn before.
Git is not touched. A file that was edited since is left alone, and the exit status is 1.`,
		Example: "  rind undo", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error { return e.undoTurn() },
	})
}

func (e *env) undoTurn() error {
	p, guard, err := e.workspace()
	if err != nil {
		return err
	}
	report, err := checkpoint.Open(guard, p.StateDir()).Undo(checkpoint.Scope{All: true})
	switch {
	case err != nil:
		return err
	case e.flags.json:
		err = printJSON(e, report)
	default:
		e.printf("%s\n", report)
	}
	if err == nil && report.Refused() {
		return exitFailed
	}
	return err
}
