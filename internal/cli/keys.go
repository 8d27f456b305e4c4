package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/project"
)

func (e *env) keyCommands() []*cobra.Command {
	var global bool
	set := &cobra.Command{
		Use: "set-key [PROVIDER]", Short: "Store an API key, typed unseen or read from stdin",
		Example: "  rind project set-key openai\n  rind project set-key --global anthropic < key.txt", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return e.setKey(cmd.Context(), args, global) },
	}
	unset := &cobra.Command{
		Use: "unset-key PROVIDER", Short: "Remove a stored API key", Example: "  rind project unset-key openai", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return e.unsetKey(strings.ToLower(args[0]), global) },
	}
	for _, cmd := range []*cobra.Command{set, unset} {
		cmd.Flags().BoolVar(&global, "global", false, "use the user's keys, not the project's")
		cmd.ValidArgsFunction = e.completeProviders
	}
	keys := &cobra.Command{
		Use:     "keys",
		Short:   "List the keys in force, masked, with where each comes from",
		Example: "  rind project keys",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			p, _, err := e.keyFolder(false)
			if err != nil {
				return err
			}
			rows := [][]string{{"PROVIDER", "KEY", "SOURCE"}}
			for _, name := range p.ProviderNames() {
				if account := p.Account(name); account.Key != "" {
					rows = append(rows, []string{name, project.Mask(account.Key), p.Short(account.KeySource)})
				}
			}
			if len(rows) == 1 {
				e.printf("No keys yet; run `rind project set-key PROVIDER` or `rind setup`.\n")
			} else {
				e.table(rows)
			}
			return nil
		},
	}
	return []*cobra.Command{set, unset, keys}
}

// keyFolder is where keys go: the project's folder, or the user's outside one.
func (e *env) keyFolder(global bool) (*project.Project, string, error) {
	p, err := e.project()
	if err != nil {
		return nil, "", err
	}
	if global {
		return p, p.Home, nil
	}
	return p, p.DataDir(), nil
}

func (e *env) setKey(ctx context.Context, args []string, global bool) error {
	p, dir, err := e.keyFolder(global)
	if err != nil {
		return err
	}
	name := p.TextModel().Provider
	if len(args) > 0 {
		name = strings.ToLower(args[0])
	} else if name == "" {
		return usagef("name the provider: %s", strings.Join(p.ProviderNames(), ", "))
	}
	if err := p.CheckProvider(name); err != nil {
		return err
	}
	key, err := e.readKey(ctx, name)
	if err != nil {
		return err
	}
	if key == "" {
		return errors.New("no key was given, so nothing changed; type it, or pipe it in")
	}
	if err := p.KeepPrivate(); err != nil {
		return err
	}
	if err := project.SetKey(dir, name, key); err != nil {
		return err
	}
	e.printf("Saved the %s key %s in %s\n", name, project.Mask(key), p.Short(filepath.Join(dir, "credentials.json")))
	p, err = p.Reload()
	if err == nil && p.Account(name).Key != key {
		e.warnf("the key in %s is still the one in force", p.Short(p.Account(name).KeySource))
	}
	return err
}

func (e *env) readKey(ctx context.Context, provider string) (string, error) {
	if plain.IsTerminal(e.in) {
		key, err := plain.NewPrompter(e.in, e.err).Secret(ctx, "API key for "+provider)
		return strings.TrimSpace(key), err
	}
	data, err := io.ReadAll(io.LimitReader(e.in, 1<<16))
	if err != nil {
		return "", fmt.Errorf("read the key from stdin: %w", err)
	}
	return strings.TrimSpace(string(disk.Decode(data))), nil
}

func (e *env) unsetKey(name string, global bool) error {
	p, dir, err := e.keyFolder(global)
	if err != nil {
		return err
	}
	if err := project.SetKey(dir, name, ""); err != nil {
		return err
	}
	e.printf("No %s key is left in %s\n", name, p.Short(filepath.Join(dir, "credentials.json")))
	p, err = p.Reload()
	if err == nil && p.Account(name).Key != "" {
		e.printf("The key in %s is in force\n", p.Short(p.Account(name).KeySource))
	}
	return err
}

func (e *env) completeProviders(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if p, err := e.project(); err == nil {
		names = p.ProviderNames()
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
