package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/conversation/compose"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/piped"
	"github.com/rind/rind/internal/front/plain"
)

func (e *env) askCommands() []*cobra.Command {
	commands := []*cobra.Command{{
		Use: "ask TEXT", Short: "Ask about the project; nothing can be changed",
		Example: `  rind ask "Where are retries handled?"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.headless(cmd.Context(), strings.Join(args, " "), func(o *app.Options) { o.ReadOnly = true })
		},
	}, {
		Use: "edit TEXT", Short: "Make a change, with each diff and command shown first",
		Example: `  rind edit "Rename Parse to ParseFile"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return e.headless(cmd.Context(), strings.Join(args, " "), nil)
		},
	}}
	for _, cmd := range commands {
		cmd.Args = cobra.MinimumNArgs(1)
		e.addAgentFlags(cmd)
		e.addHeadlessFlags(cmd)
	}
	return commands
}

// headless answers one message. Questions are asked only on a terminal.
func (e *env) headless(ctx context.Context, text string, adjust func(*app.Options)) error {
	if text == "-" && e.flags.stdin {
		return usagef(`- and --stdin both read stdin; give the message as text, such as -p "Review this" --stdin`)
	}
	if text != "-" && !e.flags.stdin {
		defer e.watchStdin(ctx)()
	}
	text, err := e.promptText(text)
	if err != nil {
		return err
	}
	schema, err := e.outputSchema()
	if err != nil {
		return err
	}
	p, err := e.project()
	if err != nil {
		return err
	}
	console := e.headlessConsole()
	a, err := e.openApp(p, func(o *app.Options) {
		o.Unattended = console.Prompter == nil
		o.Output = schema
		o.MaxAttachedText = piped.MaxText
		if adjust != nil {
			adjust(o)
		}
	})
	if err != nil {
		return err
	}
	defer a.Close()
	input, err := e.headlessInput(ctx, a.Expand(draft.Event(text, p.Root)))
	if err != nil {
		return err
	}
	if input.Type == rind.TypeUserText {
		if err := a.Ready(); err != nil {
			return err
		}
	}
	if console.Thread, err = e.thread(a, true); err != nil {
		return err
	}
	console.Agent = a
	limited, cancel := e.flags.timeout.limit(ctx)
	defer cancel()
	outcome, err := console.Turn(limited, input)
	if errors.Is(limited.Err(), context.DeadlineExceeded) && outcome.Finished.Status != rind.Completed {
		return fmt.Errorf("timed out after %s; raise --timeout, or go on with --resume %s", time.Duration(e.flags.timeout), console.Thread)
	}
	if err != nil && e.flags.json && ctx.Err() == nil {
		e.warnf("%v", err)
	}
	if schema != nil && err == nil && outcome.Finished.Status == rind.Completed {
		if err := e.printFitting(schema, outcome.Finished.Text); err != nil {
			return err
		}
	}
	return e.conclude(ctx, outcome, err)
}

func (e *env) headlessConsole() *plain.Console {
	if e.flags.json {
		return &plain.Console{Print: func(event rind.Event) { printJSONLine(e, event) }}
	}
	answers := e.out
	if e.flags.outputSchema != "" {
		answers = io.Discard // stdout gets only the answer that was checked
	}
	printer := plain.NewPrinter(answers, e.err)
	printer.OneRequest = true
	console := &plain.Console{Print: printer.Print}
	if plain.IsTerminal(e.in) && plain.IsTerminal(e.err) {
		console.Prompter = plain.NewPrompter(e.in, e.err)
	}
	return console
}

func (e *env) promptText(text string) (string, error) {
	if text == "-" {
		data, err := io.ReadAll(io.LimitReader(e.in, compose.MaxMessage+1))
		if err != nil {
			return "", fmt.Errorf("read stdin: %w", err)
		}
		text = strings.TrimRight(string(disk.Decode(data)), "\n")
		if len(data) > compose.MaxMessage {
			return "", compose.ErrLongMessage
		}
	}
	if strings.TrimSpace(text) == "" {
		return "", usagef("the message is empty")
	}
	return text, nil
}

// conclude turns how a turn ended into an exit status. err has been printed.
func (e *env) conclude(ctx context.Context, outcome plain.Outcome, err error) error {
	for _, need := range outcome.Needs {
		e.warnf("a call was refused because no one could be asked; allow it with %s", need)
	}
	switch {
	case ctx.Err() != nil && outcome.Finished.Status != rind.Completed || outcome.Finished.Status == rind.Cancelled:
		return exitInterrupted
	case err != nil:
		return exitFailed
	case len(outcome.Needs) > 0 || outcome.Finished.Status == rind.Suspended:
		return exitRefused
	}
	return nil
}
