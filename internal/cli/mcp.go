package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/mcpclient"
)

func (e *env) mcpCommand() *cobra.Command {
	return group("mcp", "Use MCP servers, or be one", "  rind mcp list",
		e.mcpListCommand(), e.mcpAddCommand(), e.mcpRemoveCommand(), e.mcpServeCommand())
}

// A serverRow is what `rind mcp list` says of a server. It leaves out the
// address and the arguments, which may hold a key.
type serverRow struct {
	Name   string   `json:"name"`
	Source string   `json:"source"`
	Status string   `json:"status"`
	Tools  []string `json:"tools"`
	Error  string   `json:"error,omitempty"`
}

func (e *env) mcpListCommand() *cobra.Command {
	wait := seconds(30 * time.Second)
	cmd := &cobra.Command{
		Use: "list", Short: "Start each MCP server, and show how many tools it has or why it failed",
		Example: "  rind mcp list\n  rind mcp list --json", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := e.project()
			if err != nil {
				return err
			}
			ctx, cancel := wait.limit(cmd.Context())
			defer cancel()
			rows, err := e.tryServers(ctx, p)
			if cmd.Context().Err() != nil || err != nil && len(rows) == 0 {
				return cmp.Or(cmd.Context().Err(), err)
			}
			return cmp.Or(e.printServers(p, rows), err)
		},
	}
	cmd.Flags().BoolVar(&e.flags.json, "json", false, "print JSON, with the tools' names")
	cmd.Flags().Var(&wait, "timeout", "wait `SECONDS` for the servers")
	return cmd
}

// tryServers starts the servers that a run would. If one file is broken, it
// returns that error together with the other file's servers.
func (e *env) tryServers(ctx context.Context, p *project.Project) ([]serverRow, error) {
	rules, err := app.NewPolicy(p)
	if err != nil {
		return nil, err
	}
	servers, err := mcpclient.Configured(p)
	manager := mcpclient.Start(servers, mcpclient.Options{Dir: p.Root, Env: rules.Environ(), Version: e.version, Redact: rules.Redact})
	defer manager.Close()
	var rows []serverRow
	add := func(name string, server mcpclient.Server, status, problem string, tools ...string) {
		rows = append(rows, serverRow{
			Name:   name,
			Source: server.Source,
			Status: status,
			Error:  problem,
			Tools:  append([]string{}, tools...),
		})
	}
	for _, state := range manager.States(ctx) {
		server := servers[state.Name]
		switch {
		case state.Starting:
			add(state.Name, server, "starting", "no answer yet; wait longer with --timeout")
		case state.Err != nil:
			add(state.Name, server, "failed", rules.Redact(state.Err.Error()))
		default:
			add(state.Name, server, "ready", "", state.Tools...)
		}
	}
	for name, server := range servers {
		if server.Disabled {
			add(name, server, "disabled", "")
		}
	}
	if !p.Trusted {
		ignored, readErr := mcpclient.ProjectFile(p).Read()
		for name, server := range ignored {
			add(name, server, "untrusted", "not started; run `rind trust` if you trust this folder")
		}
		err = errors.Join(err, readErr)
	}
	sorting.Stable(rows, func(a, b serverRow) int { return strings.Compare(a.Name, b.Name) })
	return rows, err
}

func (e *env) printServers(p *project.Project, servers []serverRow) error {
	switch {
	case e.flags.json:
		return printJSONList(e, servers)
	case len(servers) == 0:
		e.printf("No MCP servers yet; add one with `rind mcp add`.\n")
		return nil
	}
	rows, problems := [][]string{{"NAME", "STATUS", "TOOLS", "SOURCE"}}, ""
	for _, server := range servers {
		tools := "-"
		if server.Status == "ready" {
			tools = fmt.Sprint(len(server.Tools))
		}
		rows = append(rows, []string{server.Name, server.Status, tools, p.Short(server.Source)})
		if server.Error != "" {
			problems += "\n" + server.Name + ": " + server.Error
		}
	}
	e.table(rows)
	if problems != "" {
		e.printf("%s\n", problems)
	}
	return nil
}

func (e *env) mcpAddCommand() *cobra.Command {
	var global bool
	var variables, headers []string
	var limit seconds
	cmd := &cobra.Command{
		Use: "add NAME (URL | -- COMMAND [ARG...])", Short: "Add an MCP server to the project's .mcp.json",
		Example: `  rind mcp add everything -- npx -y @modelcontextprotocol/server-everything
  rind mcp add --global wiki https://wiki.example.com/mcp --header 'Authorization: Bearer ${WIKI_TOKEN}'`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			server, err := typedServer(args[1:], variables, headers)
			server.TimeoutSeconds = time.Duration(limit).Seconds()
			if err = cmp.Or(err, server.Check(), mcpclient.CheckName(args[0])); err != nil {
				return usageError{err}
			}
			return e.addServer(args[0], server, global)
		},
	}
	cmd.Flags().BoolVar(&global, "global", false, "add it to your own settings, for every project")
	cmd.Flags().StringArrayVar(&variables, "env", nil, "give a command the variable `NAME=VALUE`; repeatable")
	cmd.Flags().StringArrayVar(&headers, "header", nil, "send a URL the header `'NAME: VALUE'`; repeatable")
	cmd.Flags().Var(&limit, "timeout", "give each call `SECONDS`, in place of 300")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return usagef("%w; put -- before a command that has flags of its own", err)
	})
	return cmd
}

func typedServer(words, variables, headers []string) (server mcpclient.Server, err error) {
	isAddress := strings.Contains(words[0], "://")
	switch {
	case isAddress && (len(words) > 1 || len(variables) > 0):
		return server, errors.New("a URL takes no arguments and no --env; send a key with --header")
	case isAddress:
		server = mcpclient.Server{Type: "http", URL: words[0]}
		server.Headers, err = namedValues(headers, ":", "--header takes 'NAME: VALUE'")
	case len(headers) > 0:
		return server, errors.New("--header is for a URL that starts with http:// or https://; give a command a key with --env")
	default:
		server = mcpclient.Server{Command: words[0], Args: words[1:]}
		server.Env, err = namedValues(variables, "=", "--env takes NAME=VALUE")
	}
	return server, err
}

// namedValues doesn't quote a bad pair, which may be a key.
func namedValues(pairs []string, separator, usage string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, separator)
		name = strings.TrimSpace(name)
		if !found || name == "" || strings.ContainsAny(name, " =") {
			return nil, errors.New(usage)
		}
		values[name] = strings.TrimSpace(value)
	}
	return values, nil
}

func (e *env) addServer(name string, server mcpclient.Server, global bool) error {
	p, err := e.project()
	if err != nil {
		return err
	}
	file := mcpclient.ProjectFile(p)
	if global {
		file = mcpclient.UserFile(p)
	}
	if err := file.Add(name, server); err != nil {
		return err
	}
	e.printf("Added %s to %s; check it with `rind mcp list`\n", name, p.Short(file.Path))
	if !global && !p.Trusted {
		e.warnf("it won't start until this folder is trusted; run `rind trust`")
	}
	if secret := server.WrittenSecret(); !global && secret != "" {
		e.warnf("the value of %s is now in .mcp.json, which is usually committed; write '${VARIABLE}' in its place, or use --global",
			secret)
	}
	return nil
}

func (e *env) mcpRemoveCommand() *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use: "rm NAME", Aliases: []string{"remove"}, Short: "Remove an MCP server from the project, or else from your own settings",
		Example: "  rind mcp rm everything", Args: cobra.ExactArgs(1), ValidArgsFunction: e.completeServers,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := e.project()
			if err != nil {
				return err
			}
			files := []mcpclient.File{mcpclient.ProjectFile(p), mcpclient.UserFile(p)}
			if global {
				files = files[1:]
			}
			for _, file := range files {
				if found, err := file.Remove(args[0]); err != nil {
					return err
				} else if found {
					e.printf("Removed %s from %s\n", args[0], p.Short(file.Path))
					return nil
				}
			}
			return fmt.Errorf("there is no MCP server %q to remove; `rind mcp list` shows them", args[0])
		},
	}
	cmd.Flags().BoolVar(&global, "global", false, "remove it only from your own settings")
	return cmd
}

func (e *env) completeServers(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	p, err := e.project()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	servers, _ := mcpclient.UserFile(p).Read() // a completion has nowhere to report
	own, _ := mcpclient.ProjectFile(p).Read()
	maps.Copy(servers, own)
	return slices.Sorted(maps.Keys(servers)), cobra.ShellCompDirectiveNoFileComp
}
