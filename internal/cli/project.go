package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/project"
)

func (e *env) projectCommands() []*cobra.Command {
	trust := &cobra.Command{
		Use: "trust [DIR]", Short: "Let a folder's files set the mode, allow rules, base URLs, hooks and servers",
		Example: "  rind trust", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := e.project()
			if err != nil {
				return err
			}
			dir := p.Root
			if len(args) > 0 {
				dir = e.path(args[0])
			}
			dir, err = project.Trust(dir)
			if err == nil {
				e.printf("Trusted %s and its subfolders\n", dir)
			}
			return err
		},
	}
	list := &cobra.Command{
		Use: "list", Short: "List the projects that rind knows", Example: "  rind project list", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return e.listProjects() },
	}
	use := &cobra.Command{
		Use: "use ID", Short: "Pick the project for commands run outside any project", Example: "  rind project use night-market",
		Args: cobra.ExactArgs(1), ValidArgsFunction: e.completeProjects,
		RunE: func(_ *cobra.Command, args []string) error {
			p, err := e.project()
			if err == nil {
				err = p.Use(args[0])
			}
			if err == nil {
				e.printf("Current project: %s\n", args[0])
			}
			return err
		},
	}
	show := &cobra.Command{
		Use: "show", Short: "Show the project and its models", Example: "  rind project show", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return e.showProject() },
	}
	for _, cmd := range []*cobra.Command{list, show} {
		e.withJSON(cmd)
	}
	return []*cobra.Command{
		e.initCommand(), trust,
		group("project", "Projects and their keys", "  rind project show",
			append([]*cobra.Command{list, use, show}, e.keyCommands()...)...),
	}
}

func (e *env) initCommand() *cobra.Command {
	var info project.Info
	var workdir string
	var setCurrent bool
	cmd := &cobra.Command{
		Use: "init [ID]", Short: "Make this folder a project, and trust it",
		Example: `  rind init night-market --name "Night Market"`, Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				info.ID = args[0]
			}
			p, err := project.Init(e.path(workdir), info)
			if err == nil {
				_, err = project.Trust(p.Root)
			}
			if err == nil && setCurrent {
				err = p.Use(p.Info.ID)
			}
			if err == nil {
				e.printf("Initialized project %q at %s\n", p.Info.ID, p.Root)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&info.Name, "name", "", "the project's name")
	cmd.Flags().StringVar(&info.Description, "description", "", "what the project is, for the agent")
	cmd.Flags().StringVar(&workdir, "workdir", ".", "make `DIR` the project")
	cmd.Flags().BoolVar(&setCurrent, "set-current", true, "make it the current project")
	return cmd
}

func (e *env) knownProjects() ([]project.Entry, string, error) {
	p, err := e.project()
	if err != nil {
		return nil, "", err
	}
	return p.Known()
}

func (e *env) listProjects() error {
	entries, current, err := e.knownProjects()
	if err != nil {
		return err
	}
	return printRows(e, entries, "No projects yet; run `rind init` in a folder.", "ID NAME WORKDIR CURRENT",
		func(entry project.Entry) []string {
			mark := ""
			if entry.ID == current {
				mark = "*"
			}
			return []string{entry.ID, entry.Name, entry.Workdir, mark}
		})
}

func (e *env) showProject() error {
	p, err := e.contentProject()
	if err != nil {
		return err
	}
	if e.flags.json {
		return printJSON(e, struct {
			project.Info
			Workdir    string `json:"workdir"`
			Trusted    bool   `json:"trusted"`
			Model      string `json:"model"`
			ImageModel string `json:"image_model"`
		}{p.Info, p.Root, p.Trusted, p.TextModel().String(), p.ImageModel().String()})
	}
	trusted := "no; run `rind trust`"
	if p.Trusted {
		trusted = "yes"
	}
	e.labels("ID", p.Info.ID, "Name", p.Info.Name, "Description", p.Info.Description, "Persona", p.Info.Persona,
		"Constraints", strings.Join(p.Info.Constraints, "; "), "Workdir", p.Root, "Trusted", trusted,
		"Model", cmp.Or(p.TextModel().String(), "not set"), "Image model", cmp.Or(p.ImageModel().String(), "none"),
		"Mode", p.Get(project.Mode).Value)
	for _, name := range p.ProviderNames() {
		if account := p.Account(name); account.Key != "" {
			e.labels("Key for "+name, project.Mask(account.Key)+" ("+p.Short(account.KeySource)+")")
		}
	}
	return nil
}

func (e *env) completeProjects(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	entries, _, _ := e.knownProjects() // a completion has nowhere to report
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
