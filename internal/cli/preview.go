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

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/tools/workspace/content"
)

func (e *env) previewCommand() *cobra.Command {
	return &cobra.Command{
		Use: "preview FILE", Short: "Print a file, highlighted", Example: "  rind preview main.go", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return e.previewFile(cmd.Context(), args[0]) },
	}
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
	out := bufio.NewWriter(e.out)
	theme := highlight.For(e.out)
	numbered := plain.IsTerminal(e.out)
	width := len(strconv.Itoa(plaintext.CountLines(text)))
	number := 0
	for text != "" && ctx.Err() == nil {
		part := text[:sourceBreak(text)]
		text = text[len(part):]
		for line := range strings.Lines(theme.Code(name, part)) {
			number++
			if numbered {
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
