package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/provider"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/draft"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/tui"
	"github.com/rind/rind/internal/front/wizard"
	"github.com/rind/rind/internal/project"
)

func (e *env) chatCommand() *cobra.Command {
	chat := &cobra.Command{
		Use: "chat", Aliases: []string{"repl"}, Short: "Talk to the agent, as rind alone does",
		Example: "  rind chat\n  rind chat --plain --model ollama:qwen3", Args: noStrayWords,
		RunE: func(cmd *cobra.Command, _ []string) error { return e.chat(cmd) },
	}
	e.addAgentFlags(chat)
	e.addChatFlags(chat)
	return chat
}

func (e *env) setupCommand() *cobra.Command {
	setup := &cobra.Command{
		Use: "setup", Short: "Pick a provider, its key and the models; other keys are kept",
		Example: "  rind setup", Args: noStrayWords,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := e.project()
			if err != nil {
				return err
			}
			steps := func(ctx context.Context, w *wizard.Wizard) error { return w.Setup(ctx) }
			_, err = e.frontEnd(cmd, p).interview(cmd.Context(), p, steps)
			return err
		},
	}
	e.addChatFlags(setup)
	return setup
}

// addChatFlags gives a command the flags that only [env.frontEnd] reads.
func (e *env) addChatFlags(cmd *cobra.Command) {
	cmd.Flags().Bool("plain", false, "a line at a time, in the terminal's own scrollback")
}

// A frontEnd is how the user is talked to: on the full screen, or through its prompter.
type frontEnd struct {
	*env
	prompter *plain.Prompter
}

// frontEnd picks the full screen wherever it can work and isn't turned off.
func (e *env) frontEnd(cmd *cobra.Command, p *project.Project) frontEnd {
	asked, _ := cmd.Flags().GetBool("plain") // a command without the flag never asks
	setting, ci := p.Get(project.UI).Value, strings.ToLower(os.Getenv("CI"))
	capable := plain.IsTerminal(e.in) && plain.IsTerminal(e.out) && os.Getenv("TERM") != "dumb"
	if !capable || asked || setting == "plain" || setting != "rich" && ci != "" && ci != "false" && ci != "0" {
		return frontEnd{e, plain.NewPrompter(e.in, e.out)}
	}
	return frontEnd{env: e}
}

// chat is the interactive agent, on the session that e.flags.resume names, if any.
func (e *env) chat(cmd *cobra.Command) error {
	if e.flags.json || e.flags.timeout != 0 {
		return usagef("--json and --timeout are for one request; add -p TEXT")
	}
	p, err := e.project()
	if err != nil {
		return err
	}
	ready := func(p *project.Project) bool {
		_, err := provider.Text(p, p.TextModel(), e.flags.options.BaseURL)
		return err == nil
	}
	// Piped lines are messages, and must not be taken for a wizard's answers.
	if plain.IsTerminal(e.in) && (!p.Trusted || !ready(p)) {
		steps := func(ctx context.Context, w *wizard.Wizard) error { return w.FirstRun(ctx, ready) }
		p, err = e.frontEnd(cmd, p).interview(cmd.Context(), p, steps)
		if err != nil {
			return err
		}
	}
	status, err := e.converse(cmd, p, chatOptions{})
	e.farewell(status)
	return err
}

// chatOptions are what a command may decide about a chat.
type chatOptions struct {
	// adjust changes the options that the flags gave.
	adjust func(*app.Options)
	// suggestions are offered in order; Enter alone sends the one on offer.
	suggestions []string
}

// converse runs the full-screen or the plain UI on a project, with no wizard,
// and returns the status at its end.
func (e *env) converse(cmd *cobra.Command, p *project.Project, c chatOptions) (control.Status, error) {
	a, err := e.openApp(p, func(o *app.Options) {
		o.ShowUI = true
		if c.adjust != nil {
			c.adjust(o)
		}
	})
	if err != nil {
		return control.Status{}, err
	}
	defer a.Close()
	thread, err := e.thread(a, false)
	if err != nil {
		return control.Status{}, err
	}
	options := tui.Options{Agent: a, Thread: thread, Suggestions: c.suggestions, Traits: a.ToolTraits}
	if !a.Status(thread).Demo {
		options.History = draft.History{Path: p.InputHistoryPath(), Redact: a.Policy().Redact}
	}
	thread, err = e.frontEnd(cmd, p).talk(cmd.Context(), options)
	return a.Status(thread), err
}

// interview runs the wizard, and returns the project as it leaves it.
func (f frontEnd) interview(
	ctx context.Context, p *project.Project, steps func(context.Context, *wizard.Wizard) error,
) (*project.Project, error) {
	w := &wizard.Wizard{Asker: f.prompter, Project: p, Models: provider.Models, DescribeComfy: provider.DescribeComfy}
	var err error
	if f.prompter != nil {
		err = steps(ctx, w)
	} else {
		err = tui.Conduct(ctx, "A few questions, asked once", func(ctx context.Context, interview *tui.Interview) error {
			w.Asker = interview
			return steps(ctx, w)
		})
	}
	switch {
	case errors.Is(err, context.Canceled):
		err = exitInterrupted
	case errors.Is(err, io.EOF):
		err = wizard.ErrStopped
	}
	return w.Project, err
}

// talk holds a conversation until the user leaves, and returns the thread that
// they left from. Piped input ends with the exit status that -p would give its last line.
func (f frontEnd) talk(ctx context.Context, options tui.Options) (thread string, err error) {
	f.keepInterrupts()
	if f.prompter == nil {
		return tui.Run(ctx, options)
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	console := &plain.Console{Agent: options.Agent, Thread: options.Thread, Print: plain.NewPrinter(f.out, f.out).Print, Prompter: f.prompter}
	outcome, err := console.Chat(ctx, plain.ChatOptions{Suggestions: options.Suggestions, Interrupts: interrupts})
	switch {
	case err != nil || plain.IsTerminal(f.in):
		return console.Thread, err
	case outcome.Finished.Status == rind.Failed:
		err = exitFailed
	}
	return console.Thread, f.conclude(ctx, outcome, err)
}

// farewell says how to come back to a conversation, if one was had.
func (e *env) farewell(status control.Status) {
	if status.Session != "" {
		fmt.Fprintf(e.out, "The session is saved in %s\n", plaintext.Clean(status.SessionDir))
		fmt.Fprintf(e.out, "Continue it with: rind resume %s\n", status.Thread)
	}
}
