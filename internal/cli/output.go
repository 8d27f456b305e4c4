package cli

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/rind/rind/internal/base/humanjson"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/plain"
)

// maxCell is the widest that a table's cell gets, unless it is a path.
const maxCell = 72

// printf prints on stdout. The text may come from files and models: it can't drive the terminal.
func (e *env) printf(format string, args ...any) {
	fmt.Fprint(e.out, plaintext.Clean(fmt.Sprintf(format, args...)))
}

// table prints rows, the header first, in columns aligned by screen cells.
func (e *env) table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			limit := maxCell
			if strings.ContainsAny(cell, `/\`) && !strings.Contains(cell, " ") {
				limit = len(cell)
			}
			row[i] = plaintext.Line(cell, limit)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2)
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	fmt.Fprint(e.out, text.String())
}

// labels prints "Label: value" for each pair whose value isn't empty.
func (e *env) labels(pairs ...string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			e.printf("%s: %s\n", pairs[i], pairs[i+1])
		}
	}
}

// printJSON prints a value on stdout, indented.
func printJSON[T any](e *env, value T) error {
	text, err := humanjson.Indent(value)
	if err == nil {
		_, err = e.out.Write(text)
	}
	return err
}

// printJSONList is [printJSON] for a list, which is [] when empty, never null.
func printJSONList[T any](e *env, list []T) error { return printJSON(e, append([]T{}, list...)) }

// printJSONLine prints one value of a stream.
func printJSONLine[T any](e *env, value T) {
	line, _ := humanjson.Line(value) // rind's own values encode
	_, _ = e.out.Write(line)         // a closed pipe ends the process by itself
}

// explainWait is for a person who types a command that is meant for a program.
func (e *env) explainWait(peer string) {
	if plain.IsTerminal(e.in) {
		e.warnf("this command is for %s to start, and now waits for its messages; Ctrl+C ends it", peer)
	}
}

func (e *env) withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&e.flags.json, "json", false, "print JSON")
	return cmd
}

// printRows prints a list as JSON or as a table, whose header is given with spaces.
func printRows[T any](e *env, list []T, none, header string, cells func(T) []string) error {
	if e.flags.json {
		return printJSONList(e, list)
	}
	if len(list) == 0 {
		e.printf("%s\n", none)
	} else {
		e.table(tabulate(list, header, cells))
	}
	return nil
}

func tabulate[T any](list []T, header string, cells func(T) []string) [][]string {
	rows := [][]string{strings.Fields(header)}
	for _, entry := range list {
		rows = append(rows, cells(entry))
	}
	return rows
}

// done prints a line unless there is an error, which it returns.
func (e *env) done(err error, format string, args ...any) error {
	if err == nil {
		e.printf(format+"\n", args...)
	}
	return err
}
