package cli

import (
	"context"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/conversation"
	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/conversation/session"
	"github.com/rind/rind/internal/front/plain"
)

func (e *env) turnCommands() []*cobra.Command {
	commands := []*cobra.Command{e.diffCommand(), e.undoCommand(), e.redoCommand(), e.rewindCommand()}
	for _, cmd := range commands {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
		cmd.Flags().StringVar(&e.flags.resume, "resume", "", "work on the conversation `ID`, or last")
		_ = cmd.RegisterFlagCompletionFunc("resume", e.completeSessions) // the flag exists
		e.withJSON(cmd)
	}
	return commands
}

func (e *env) diffCommand() *cobra.Command {
	var number int
	cmd := &cobra.Command{
		Use: "diff", Short: "Show all that the latest conversation changed, or one turn",
		Long: `Show all that the latest conversation changed, by tools, commands and hooks, but not your own edits.
Turn N begins with your Nth message. A pipe gets the diff in git's format.`,
		Example: "  rind diff\n  rind diff --turn 2", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return e.withTurns(func(t turns) error {
				c, err := t.read()
				if err != nil {
					return err
				}
				if !cmd.Flags().Changed("turn") {
					return e.printChanges(c, nil)
				}
				turn, err := c.Turn(number)
				if err != nil {
					return err
				}
				return e.printChanges(c, &turn)
			})
		},
	}
	cmd.Flags().IntVar(&number, "turn", 0, "show only turn `N`")
	return cmd
}

func (e *env) printChanges(c *conversation.Conversation, only *conversation.Turn) error {
	changes, err := c.Changes(only)
	switch {
	case err != nil:
		return err
	case e.flags.json:
		return printJSON(e, struct {
			Files   []control.FileChange `json:"files"`
			Diff    string               `json:"diff"`
			LeftOut []string             `json:"left_out,omitempty"`
		}{append([]control.FileChange{}, changes.Files...), changes.Diff, changes.LeftOut})
	case len(changes.Files) == 0:
		e.warnf("%s", conversation.NoChanges(only))
	case plain.IsTerminal(e.out):
		plain.PrintReview(e.out, control.Review{Title: conversation.ChangesTitle(only), Diff: changes.Diff, LeftOut: changes.LeftOut})
		return nil
	}
	for _, sentence := range changes.LeftOut {
		e.warnf("%s", sentence)
	}
	_, err = io.WriteString(e.out, changes.Diff) // byte for byte, for git apply
	return err
}

func (e *env) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo", Short: "Take back the file changes of the last turn",
		Long: `Take back the project's newest turn that changed files; run it again for the turn before.
Git is not touched, and your later edits stay. Where one clashes, the file is left alone and the exit status is 1.`,
		Example: "  rind undo", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return e.restore((*checkpoint.Store).Undo, (*conversation.Conversation).Undo)
		},
	}
}

func (e *env) redoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "redo", Short: "Put back the files of the last undo or rewind",
		Example: "  rind redo", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return e.restore((*checkpoint.Store).Redo, (*conversation.Conversation).Redo)
		},
	}
}

// restore takes a step for the whole project, or with --resume for one conversation.
func (e *env) restore(
	inProject func(*checkpoint.Store, checkpoint.Scope) (checkpoint.Report, error),
	inConversation func(*conversation.Conversation) (checkpoint.Report, error),
) error {
	return e.withTurns(func(t turns) error {
		step := func() (checkpoint.Report, error) { return inProject(t.checkpoints, checkpoint.Scope{All: true}) }
		if e.flags.resume != "" {
			c, err := t.read()
			if err != nil {
				return err
			}
			step = func() (checkpoint.Report, error) { return inConversation(c) }
		}
		report, err := step()
		if err != nil {
			return err
		}
		return printReport(e, report)
	})
}

func (e *env) rewindCommand() *cobra.Command {
	var filesOnly, conversationOnly bool
	cmd := &cobra.Command{
		Use: "rewind N", Short: "Take the files and the latest conversation back to just before turn N",
		Long: `Take the files and the latest conversation back to just before turn N, which began with your Nth message.
Nothing is lost: rind redo puts the files back, and the conversation as it was can still be resumed.`,
		Example: "  rind rewind 3\n  rind rewind 3 --files-only", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := strconv.Atoi(args[0])
			part := conversation.Both
			switch {
			case err != nil:
				return usagef("%q is not a turn; give its number, counted from 1", args[0])
			case filesOnly && conversationOnly:
				return usagef("give --files-only or --conversation-only, or neither for both")
			case filesOnly:
				part = conversation.FilesOnly
			case conversationOnly:
				part = conversation.ConversationOnly
			}
			return e.withTurns(func(t turns) error { return t.rewind(cmd.Context(), number, part) })
		},
	}
	cmd.Flags().BoolVar(&filesOnly, "files-only", false, "leave the conversation as it is")
	cmd.Flags().BoolVar(&conversationOnly, "conversation-only", false, "leave the files as they are")
	return cmd
}

// turns are a project's conversations and their changes, with no agent.
type turns struct {
	*env
	conversations *conversation.Set
	checkpoints   *checkpoint.Store
}

func (e *env) withTurns(work func(turns) error) error {
	p, guard, err := e.workspace()
	if err != nil {
		return err
	}
	config := app.ConversationConfig(p, guard)
	defer config.Checkpoints.Close()
	notes, err := config.Checkpoints.Recover()
	for _, note := range notes {
		e.warnf("%s", note)
	}
	if err != nil {
		return err
	}
	set := conversation.NewSet(config)
	defer set.Close()
	return work(turns{e, set, config.Checkpoints})
}

// thread returns the id of the conversation that --resume names, or of the latest.
func (t turns) thread() (string, error) {
	id := t.flags.resume
	if id == "" {
		id = session.Last
	}
	return t.conversations.Resume(id, false)
}

func (t turns) read() (*conversation.Conversation, error) {
	id, err := t.thread()
	if err != nil {
		return nil, err
	}
	return t.conversations.Read(id)
}

func (t turns) rewind(ctx context.Context, number int, part conversation.Part) error {
	id, err := t.thread()
	if err != nil {
		return err
	}
	waiting := func() { t.warnf("%s", conversation.Waiting) }
	return t.conversations.With(ctx, id, waiting, func(c *conversation.Conversation) error {
		turn, err := c.Turn(number)
		if err != nil {
			return err
		}
		if opening := c.Opening(); opening != "" && part != conversation.FilesOnly {
			t.warnf("%s", opening)
		}
		done, err := c.Rewind(turn, part)
		if err != nil {
			return err
		}
		err = printReport(t.env, done)
		if part != conversation.FilesOnly && !t.flags.json {
			t.printf("Your message was: %s\n", turn.Title())
		}
		return err
	})
}

// A report says what became of each file.
type report interface {
	String() string
	Refused() bool
}

func printReport(e *env, r report) error {
	if e.flags.json {
		if err := printJSON(e, r); err != nil {
			return err
		}
	} else {
		e.printf("%s\n", r)
	}
	if r.Refused() {
		return exitFailed
	}
	return nil
}
