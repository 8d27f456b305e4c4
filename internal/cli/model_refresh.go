package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app/provider"
)

const refreshTimeout = 30 * time.Second

func (e *env) refreshCommand() *cobra.Command {
	var table string
	cmd := &cobra.Command{
		Use: "refresh [PROVIDER]", Short: "Take windows and prices from a provider's own list of models",
		Example: "  rind model refresh\n  rind model refresh openrouter\n  rind model refresh --table model_prices_and_context_window.json",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: e.completeProviders,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("table") {
				return e.refreshTable(table, args)
			}
			return e.refreshModels(cmd.Context(), args)
		},
	}
	cmd.Flags().StringVar(&table, "table", "", "take every provider's from `FILE`, a copy of LiteLLM's list")
	return cmd
}

func (e *env) refreshTable(path string, args []string) error {
	if len(args) > 0 || path == "" {
		return usagef("--table takes a file, and covers every provider, as in `rind model refresh --table prices.json`")
	}
	p, err := e.project()
	if err != nil {
		return err
	}
	count, err := provider.RefreshTable(p, path)
	if err != nil {
		return err
	}
	e.printf("Models for which the file gives figures that the built-in table lacks: %d\n", count)
	return nil
}

func (e *env) refreshModels(ctx context.Context, args []string) error {
	p, err := e.project()
	if err != nil {
		return err
	}
	name := p.TextModel().Provider
	if len(args) > 0 {
		name = args[0]
	}
	if name == "" {
		return usagef("no provider is set; name one, as in `rind model refresh openrouter`")
	}
	if err := p.CheckProvider(name); err != nil {
		return usageError{err}
	}
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	count, err := provider.Refresh(ctx, p, name)
	if err != nil {
		return err
	}
	e.printf("Models for which %s gives figures that the built-in table lacks: %d\n", name, count)
	return nil
}
