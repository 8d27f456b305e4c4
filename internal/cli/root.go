package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// Commands returns the tree of commands, to be looked at and not run.
func Commands() *cobra.Command { return new(env).rootCommand() }

func (e *env) rootCommand() *cobra.Command {
	var prompt string
	var version bool
	root := &cobra.Command{
		Use:   "rind",
		Short: "One agent for code and content, in a project that it remembers",
		Example: `  rind                                   talk to the agent
  rind -p "Why does TestParse fail?"     one request, with the answer on stdout
  rind -p "Next episode: crab cakes" --resume last
  rind demo                              a tour that needs no key`,
		Args: noStrayWords, SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := refuseRetired(cmd); err != nil {
				return err
			}
			if version {
				e.printf("rind %s\n", e.version)
				return nil
			}
			if cmd.Flags().Changed("prompt") {
				return e.headless(cmd.Context(), prompt, nil)
			}
			if e.flags.stdin || e.flags.outputSchema != "" {
				return usagef(`--stdin and --output-schema need a message; add -p "TEXT"`)
			}
			return e.chat(cmd)
		},
	}
	root.SetIn(e.in)
	root.SetOut(e.out)
	root.SetErr(e.err)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.PersistentFlags().StringVarP(&e.dir, "directory", "C", ".", "work in `DIR`")
	root.Flags().StringVarP(&prompt, "prompt", "p", "", "answer `TEXT` and exit; - reads stdin")
	// Cobra's own flag would bring in text/template, and with it every method that the linker could drop.
	root.Flags().BoolVarP(&version, "version", "v", false, "print the version")
	e.addAgentFlags(root)
	e.addHeadlessFlags(root)
	e.addChatFlags(root)
	addRetiredFlags(root)

	section := func(title string, listed []*cobra.Command, more ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range append(listed, more...) {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	section("Work", slices.Concat(e.askCommands(), e.sessionCommands(), e.turnCommands()),
		e.chatCommand(), e.demoCommand(), e.indexCommand(), e.previewCommand(), e.runCommand())
	section("Studio", e.libraryCommands(),
		e.searchCommand(), e.spaceCommand(), e.drawCommand(), e.artifactCommand(), e.exportCommand(), e.skillCommand(), e.batchCommand(),
		e.voiceCommand(), e.workflowCommand())
	section("Connect", nil, e.serveCommand(), e.acpCommand(), e.mcpCommand())
	section("Set up", slices.Concat(e.projectCommands(), e.settingCommands()), e.setupCommand(), e.doctorCommand())
	addCobrasCommands(root)
	markUsageErrors(root)
	return root
}

// addCobrasCommands adds help and completion now, to give them examples.
func addCobrasCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  rind help space"
		case "completion":
			cmd.Example = "  source <(rind completion bash)"
			for _, shell := range cmd.Commands() {
				shell.Example = "  rind completion " + shell.Name()
			}
		}
	}
}

// markUsageErrors gives a wrong number of arguments the exit status of a usage error.
func markUsageErrors(cmd *cobra.Command) {
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			err := check(cmd, args)
			if _, marked := errors.AsType[usageError](err); err == nil || marked {
				return err
			}
			return usagef("%w; usage: %s", err, cmd.UseLine())
		}
	}
	for _, sub := range cmd.Commands() {
		markUsageErrors(sub)
	}
}

func noStrayWords(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	hint := ""
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		hint = fmt.Sprintf("; did you mean %q?", near[0])
	} else if !cmd.HasParent() {
		hint = `; to send a message, use rind -p "TEXT"`
	} else if cmd.HasSubCommands() {
		hint = "; " + cmd.Name() + " has: " + subcommands(cmd)
	}
	return usagef("unknown command %q%s", args[0], hint)
}

func subcommands(cmd *cobra.Command) string {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return strings.Join(names, ", ")
}
