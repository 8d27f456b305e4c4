package cli

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/studio/skill"
)

func (e *env) skillCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the skills, and where each is from", Example: "  rind skill list",
		Args: cobra.NoArgs, RunE: e.withSkills(e.listSkills),
	}
	var user, update bool
	add := &cobra.Command{
		Use: "add FOLDER|NAME", Short: "Install a skill's folder, or copy a built-in skill to edit it",
		Example: "  rind skill add ~/Downloads/menu-card\n  rind skill add comic-strip --user", Args: cobra.ExactArgs(1),
		RunE: e.withSkills(func(_ *cobra.Command, set *skill.Set, args []string) error {
			added, err := set.Add(e.path(args[0]), user, update)
			if err == nil {
				e.printf("Added skill %s in %s\n", added.Name, set.Project.Short(added.Dir))
			}
			return err
		}),
	}
	add.Flags().BoolVar(&user, "user", false, "install it for every project")
	add.Flags().BoolVar(&update, "update", false, "replace the skill of that name")
	remove := &cobra.Command{
		Use: "rm NAME", Aliases: []string{"remove"}, Short: "Remove an installed skill", Example: "  rind skill rm menu-card",
		Args: cobra.ExactArgs(1), ValidArgsFunction: e.completeSkills,
		RunE: e.withSkills(func(_ *cobra.Command, set *skill.Set, args []string) error {
			removed, err := set.Remove(args[0])
			if err == nil {
				e.printf("Removed skill %s from %s\n", removed.Name, set.Project.Short(removed.Dir))
			}
			return err
		}),
	}
	return group("skill", "Instructions that turn a short intent into a full prompt", "  rind skill list",
		e.withJSON(list), e.showSkillCommand(), add, remove)
}

// withSkills makes a command's RunE. The skills are those that the agent would have here.
func (e *env) withSkills(run func(*cobra.Command, *skill.Set, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		p, policy, err := e.workspace()
		if err != nil {
			return err
		}
		return run(cmd, &skill.Set{Project: p, Environ: policy.Environ, ImageModel: p.ImageModel().String}, args)
	}
}

func (e *env) completeSkills(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if p, err := e.project(); err == nil {
		skills, _ := (&skill.Set{Project: p}).Native() // a completion has nowhere to report
		for _, info := range skills {
			names = append(names, cobra.CompletionWithDesc(info.Name, plaintext.Line(info.Description, 50)))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (e *env) listSkills(cmd *cobra.Command, set *skill.Set, _ []string) error {
	skills, problems := set.List(cmd.Context())
	for _, problem := range problems {
		e.warnf("left out: %v", problem)
	}
	return printRows(e, skills, "No skills.", "NAME FROM DESCRIPTION", func(info skill.Info) []string {
		return []string{info.Name, info.Source, info.Description}
	})
}

func (e *env) showSkillCommand() *cobra.Command {
	options := skill.Options{Vars: map[string]string{}, Partial: true}
	var vars []string
	cmd := &cobra.Command{
		Use: "show NAME|FOLDER", Short: "Print a skill as the model would get it",
		Example: "  rind skill show comic-strip\n  rind skill show comic-strip --locale zh --var panels=2",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: e.completeSkills,
		RunE: e.withSkills(func(cmd *cobra.Command, set *skill.Set, args []string) error {
			for _, pair := range vars {
				name, value, ok := strings.Cut(pair, "=")
				if !ok {
					return usagef("--var %q: write it as NAME=VALUE", pair)
				}
				options.Vars[name] = value
			}
			spec := args[0]
			if strings.ContainsAny(spec, `/\`) && disk.Exists(e.path(spec)) {
				var err error
				spec, err = filepath.Abs(e.path(spec))
				if err != nil {
					return err
				}
			}
			compiled, err := set.Compile(cmd.Context(), spec, options)
			if err != nil {
				return err
			}
			if e.flags.json {
				return printJSON(e, compiled)
			}
			e.printSkill(compiled)
			return nil
		}),
	}
	cmd.Flags().StringVar(&options.Locale, "locale", "", "the `LOCALE`, such as en or zh-CN")
	cmd.Flags().StringVar(&options.Profile, "model-profile", "", "the overlay for `PROFILE` (default: by the image model)")
	cmd.Flags().StringArrayVar(&vars, "var", nil, "set a variable, as `NAME=VALUE`; repeatable")
	return e.withJSON(cmd)
}

func (e *env) printSkill(compiled *skill.Compiled) {
	e.labels("Skill", compiled.Name(), "Description", compiled.Description, "Folder", compiled.Dir)
	e.printf("Variables:\n")
	for _, name := range slices.Sorted(maps.Keys(compiled.Vars)) {
		e.printf("  %s = %s\n", name, cmp.Or(compiled.Vars[name], `""`))
	}
	e.printf("\n%s\n", compiled.Prompt)
	if len(compiled.Schema) > 0 {
		e.printf("\nOutput schema:\n%s\n", strings.TrimSpace(string(compiled.Schema)))
	}
}
