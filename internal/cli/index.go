package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/workspace/index"
)

func (e *env) indexCommand() *cobra.Command {
	return e.withJSON(&cobra.Command{
		Use: "index [TEXT]", Short: "Refresh the index of files, or show the map that a message would get",
		Example: "  rind index\n  rind index \"Why do retries never stop?\"", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error { return e.refreshIndex(cmd.Context(), args) },
	})
}

func (e *env) refreshIndex(ctx context.Context, message []string) error {
	p, guard, err := e.workspace()
	if err != nil {
		return err
	}
	if err := p.KeepPrivate(); err != nil {
		return err
	}
	files := index.New(index.Config{Policy: guard, StateDir: p.StateDir()})
	defer files.Close()
	var report struct {
		index.Stats
		Map string `json:"map,omitempty"`
	}
	report.Stats, err = files.Refresh(ctx)
	if err != nil {
		return fmt.Errorf("index %s: %w", p.Root, err)
	}
	if len(message) > 0 {
		report.Map = guard.Redact(files.FullMap(ctx, strings.Join(message, " "), p.Get(project.MaxContextFiles).Int()))
	}
	switch {
	case e.flags.json:
		return printJSON(e, report)
	case report.Map != "":
		e.printf("%s\n", report.Map)
	default:
		e.printf("%s\n", report.Stats)
	}
	return nil
}
