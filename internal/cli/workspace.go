package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/disk"
	"github.com/rind/rind/internal/highlight"
	"github.com/rind/rind/internal/plain"
	"github.com/rind/rind/internal/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/workspace/content"
	"github.com/rind/rind/internal/workspace/index"
	"github.com/rind/rind/internal/workspace/undo"
)

func (e *env) workspaceCommands() []*cobra.Command {
	undoCommand := &cobra.Command{
		Use: "undo", Short: "Take back the file changes of the last turn",
		Long: `Take back the file changes of the last turn; run it again for the turn before.
Git is not touched. A file that was edited since is left alone, and the exit status is 1.`,
		Example: "  rind undo", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error { return e.undoTurn() },
	}
	undoCommand.Flags().BoolVar(&e.flags.json, "json", false, "print JSON")

	indexCommand := &cobra.Command{
		Use: "index [TEXT]", Short: "Refresh the index of files, or show the map that a message would get",
		Example: "  rind index\n  rind index \"Why do retries never stop?\"", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error { return e.refreshIndex(cmd.Context(), args) },
	}
	indexCommand.Flags().BoolVar(&e.flags.json, "json", false, "print JSON")

	return []*cobra.Command{undoCommand, indexCommand, {
		Use: "preview FILE", Short: "Print a file, highlighted", Example: "  rind preview main.go", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return e.previewFile(cmd.Context(), args[0]) },
	}}
}

// workspace loads the working folder's configuration, and the policy that guards its files.
func (e *env) workspace() (*project.Project, *policy.Policy, error) {
	p, err := e.project()
	if err != nil {
		return nil, nil, err
	}
	guard, err := app.NewPolicy(p)
	return p, guard, err
}

func (e *env) undoTurn() error {
	p, guard, err := e.workspace()
	if err != nil {
		return err
	}
	report, err := undo.New(guard, p.StateDir(), nil).Undo()
	switch {
	case err != nil:
		return err
	case e.flags.json:
		err = printJSON(e, report)
	default:
		e.printf("%s\n", report)
	}
	if err == nil && report.Refused() {
		return exitFailed
	}
	return err
}

func (e *env) refreshIndex(ctx context.Context, message []string) error {
	p, guard, err := e.workspace()
	if err != nil {
		return err
	}
	if err := p.KeepPrivate(); err != nil {
		return err
	}
	files := index.New(index.Config{Policy: guard, StateDir: p.StateDir()})
	defer files.Close()
	var report struct {
		index.Stats
		Map string `json:"map,omitempty"`
	}
	if report.Stats, err = files.Refresh(ctx); err != nil {
		return fmt.Errorf("index %s: %w", p.Root, err)
	}
	if len(message) > 0 {
		report.Map = guard.Redact(files.FullMap(ctx, strings.Join(message, " "), p.Get(project.MaxContextFiles).Int()))
	}
	switch {
	case e.flags.json:
		return printJSON(e, report)
	case report.Map != "":
		e.printf("%s\n", report.Map)
	default:
		e.printf("%s\n", report.Stats)
	}
	return nil
}

func (e *env) previewFile(ctx context.Context, name string) error {
	_, guard, err := e.workspace()
	if err != nil {
		return err
	}
	abs, err := filepath.Abs(e.path(name))
	if err != nil {
		return err
	}
	path, err := guard.Resolve(abs)
	if err != nil {
		return err
	}
	data, err := disk.ReadFile(path.Abs, content.MaxFile)
	switch {
	case errors.Is(err, disk.ErrFolder):
		return fmt.Errorf("preview %s: it is a folder; name a file in it", name)
	case errors.Is(err, disk.ErrTooLarge):
		return fmt.Errorf("preview %s: it is over %d MB; use a pager", name, content.MaxFile>>20)
	case err != nil:
		return fmt.Errorf("preview %s: %w", name, disk.Cause(err))
	case content.Binary(data):
		return fmt.Errorf("preview %s: it is a binary file of %s, not text", name, plaintext.Count(len(data), "byte"))
	}
	return e.printSource(ctx, filepath.Base(abs), plaintext.Reveal(string(disk.Decode(data))))
}

// printSource numbers the lines on a terminal. A pipe gets the text alone.
func (e *env) printSource(ctx context.Context, name, text string) error {
	out, theme, numbered := bufio.NewWriter(e.out), highlight.For(e.out), plain.IsTerminal(e.out)
	width, number := len(strconv.Itoa(strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1)), 0
	for text != "" && ctx.Err() == nil {
		part := text[:sourceBreak(text)]
		text = text[len(part):]
		for line := range strings.Lines(theme.Code(name, part)) {
			if number++; numbered {
				// The terminal's tab stops would be out by the width of the numbers.
				line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")
				line = theme.Faint.Paint(fmt.Sprintf("%*d │", width, number)) + " " + line + "\n"
			}
			_, _ = out.WriteString(line) // Flush reports it
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return ctx.Err()
}

// sourceBreak returns how much of text to highlight at once. It prefers to end
// at an empty line, which is seldom inside a string or a comment.
func sourceBreak(text string) int {
	if len(text) <= highlight.MaxCode {
		return len(text)
	}
	for _, end := range [...]string{"\n\n", "\n"} {
		if at := strings.LastIndex(text[:highlight.MaxCode], end); at >= 0 {
			return at + len(end)
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return min(len(line)+1, len(text))
}
