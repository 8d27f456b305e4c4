package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/tools/workspace/shell"
)

// exitTimedOut is the status that timeout(1) uses.
const exitTimedOut exit = 124

func (e *env) runCommand() *cobra.Command {
	limit := seconds(shell.MaxSeconds * time.Second)
	cmd := &cobra.Command{
		Use: "run [flags] COMMAND...", Short: "Run a command as the agent would, under the project's policy",
		Long: `Run a command in the project's root as the agent would: judged by the policy, and shown for consent if it needs any.
One argument is a line for the shell; several are a program and its arguments. rind's flags go first.
The exit status is the command's; 1 if it was blocked, 3 if it got no consent, 124 if it timed out.`,
		Example: `  rind run go test ./...
  rind run --mode auto 'git log --oneline | head'`,
		// The command's own flags, such as -timeout, must reach it untouched.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			cmd.Flags().SetInterspersed(false)
			if err := cmd.Flags().Parse(args); err != nil {
				return usageError{err}
			}
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			line := commandLine(cmd.Flags().Args())
			switch {
			case strings.TrimSpace(line) == "":
				return usagef("run needs a command, such as: rind run go test ./...")
			case limit <= 0 || time.Duration(limit).Seconds() > shell.MaxSeconds:
				return usagef("--timeout must be above 0 and at most %d seconds", shell.MaxSeconds)
			}
			return e.run(cmd.Context(), shell.Arguments{Command: line, TimeoutSeconds: time.Duration(limit).Seconds()})
		},
	}
	set := cmd.Flags()
	set.StringVar(&e.flags.mode, "mode", "", "what runs unasked: `strict`, auto, plan, workspace or trusted")
	set.StringArrayVar(&e.flags.options.Allow, "allow", nil, "let `RULE` run unasked, such as 'bash(go test *)'; repeatable")
	set.StringVar(&e.flags.model, "model", "", "the judge of unknown programs, as `PROVIDER:MODEL`")
	set.Var(&limit, "timeout", "stop the command after `SECONDS`, or a time such as 5m")
	_ = cmd.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions(project.Mode.Choices(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// commandLine keeps several arguments the words that they were.
func commandLine(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = plaintext.ShellWord(arg)
	}
	return strings.Join(words, " ")
}

func (e *env) run(ctx context.Context, args shell.Arguments) error {
	p, err := e.project()
	if err != nil {
		return err
	}
	a, err := e.openApp(p, e.withoutModel)
	if err != nil {
		return err
	}
	defer a.Close()
	var refused bool
	result, err := a.RunCommand(ctx, args, app.CommandUser{
		Output: e.out,
		Consent: func(ctx context.Context, request rind.ApprovalRequest, needs string) bool {
			refused = !e.consents(ctx, request, needs)
			return !refused
		},
	})
	var outcome shell.Outcome
	switch {
	case err != nil:
		return err
	case refused:
		return exitRefused
	case json.Unmarshal([]byte(result.Content), &outcome) != nil || outcome.ExitCode == nil:
		// What follows the semicolon is advice for a model.
		cause, _, _ := strings.Cut(result.Content, "; ")
		return errors.New(cause)
	case outcome.Error == shell.Sandboxed:
		e.warnf("this ran in the read-only sandbox, which may have stopped it; --mode strict asks, and then runs it without one")
	case outcome.Error != "":
		e.warnf("timed out after %v; raise --timeout", time.Duration(args.TimeoutSeconds*float64(time.Second)))
		return exitTimedOut
	case outcome.Job != 0:
		e.warnf("what the command left running has been stopped")
	}
	if *outcome.ExitCode != 0 {
		return exit(*outcome.ExitCode)
	}
	return nil
}

// consents asks on the terminal, and without one says which flag would do.
func (e *env) consents(ctx context.Context, request rind.ApprovalRequest, needs string) bool {
	response, err := rind.ApprovalResponse{}, io.EOF
	if plain.IsTerminal(e.in) && plain.IsTerminal(e.err) {
		response, err = plain.NewPrompter(e.in, e.err).Approve(ctx, "", request)
	}
	if errors.Is(err, io.EOF) {
		e.warnf("the command was refused because no one could be asked; allow it with %s", needs)
	}
	return err == nil && response.Decision != rind.No
}
