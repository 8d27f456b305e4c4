package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app"
	"github.com/rind/rind/internal/project"
	"github.com/rind/rind/internal/studio/batch"
)

const maxJobs = 32

func (e *env) batchCommand() *cobra.Command {
	var work batch.Batch
	var dryRun bool
	var encoding, sheet string
	cmd := &cobra.Command{
		Use: "batch FILE", Short: "Run an intent for each row of a text, CSV, Excel or JSON Lines file",
		Long: "Run an intent for each row of a text, CSV, Excel or JSON Lines file, several at once.\n" +
			"Run the same command again to finish a batch that stopped: no saved image is paid for twice.",
		Example: "  rind batch posts.csv --dry-run\n  rind batch posts.csv --jobs 4 --budget 5\n  rind batch season.xlsx --in-order",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case work.Jobs < 1 || work.Jobs > maxJobs:
				return usagef("--jobs must be from 1 to %d", maxJobs)
			case work.InOrder && work.Jobs > 1 && cmd.Flags().Changed("jobs"):
				return usagef("--in-order runs one row at a time; leave out --jobs")
			case e.flags.resume != "":
				return usagef("--resume: a batch goes on by itself when it is run again")
			}
			codec, err := batch.ParseEncoding(encoding)
			if err != nil {
				return usagef("--encoding: %v", err)
			}
			p, err := e.project()
			if err != nil {
				return err
			}
			rows, err := batch.ReadFile(e.path(args[0]), batch.ReadOptions{Encoding: codec, Sheet: sheet})
			if err != nil {
				return err
			}
			file, err := filepath.Abs(e.path(args[0]))
			if err != nil {
				return err
			}
			work.Dir = batch.Folder(p.StateDir(), p.Root, file)
			if dryRun {
				return e.previewBatch(work, rows)
			}
			return e.runBatch(cmd.Context(), p, work, rows)
		},
	}
	e.addAgentFlags(cmd)
	set := cmd.Flags()
	set.Lookup("resume").Hidden = true
	set.Lookup("skill").Usage = "use the skill `NAME` for rows that name none"
	set.IntVarP(&work.Jobs, "jobs", "j", 4, "run `N` rows at once")
	set.BoolVar(&work.InOrder, "in-order", false, "run one row at a time, each following the last one's story; stop at a failure")
	set.BoolVar(&work.Again, "again", false, "do every row, even those that are done")
	set.StringVar(&encoding, "encoding", "", "read a text file as `NAME`: "+batch.Encodings)
	set.StringVar(&sheet, "sheet", "", "read the workbook's sheet `NAME`")
	set.BoolVar(&dryRun, "dry-run", false, "show how the file is read and what is left; send nothing")
	set.BoolVar(&e.flags.json, "json", false, "print a JSON object for each row, one a line")
	set.Var(&e.flags.timeout, "timeout", "give up on a row after `SECONDS`, or a time such as 5m")
	return cmd
}

func (e *env) previewBatch(work batch.Batch, rows []batch.Row) error {
	results, err := work.Preview(rows)
	if err != nil {
		return err
	}
	table := [][]string{{"ROW", "STATUS", "INTENT", "WITH"}}
	for _, result := range results {
		if result.Status == batch.Failed {
			err = exitFailed
			e.warnf("row %d: %s", result.Number, result.Error)
		}
		if e.flags.json {
			e.printResult(result)
		} else if result.Status != batch.Failed {
			status := map[batch.Status]string{batch.Left: "to do", batch.Earlier: "done"}[result.Status]
			table = append(table, []string{strconv.Itoa(result.Number), status, result.Intent, strings.Join(result.Columns(), "; ")})
		}
	}
	if len(table) > 1 {
		e.table(table)
	}
	return err
}

func (e *env) runBatch(ctx context.Context, p *project.Project, work batch.Batch, rows []batch.Row) error {
	a, err := e.openApp(p, func(o *app.Options) { o.Unattended, o.TemporarySpace = true, true })
	if err != nil {
		return err
	}
	defer a.Close()
	if err := cmp.Or(a.Ready(), p.KeepPrivate()); err != nil {
		return err
	}
	progress := e.newProgress(len(rows))
	work.Report = progress.report
	work.Space = e.flags.options.Space
	work.Posts = a.Posts(nil)
	work.Do = func(ctx context.Context, row batch.Row, message string) (batch.Outcome, error) {
		defer progress.begin()()
		limited, cancel := e.flags.timeout.limit(ctx)
		defer cancel()
		outcome, err := rowRun{a, p, progress}.do(limited, row, message)
		if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
			err = errors.New("it timed out; raise --timeout")
		}
		return outcome, err
	}
	return progress.end(ctx, work.Run(ctx, rows))
}

// A rowRun sends a row to the agent as a user would, on a thread of its own.
type rowRun struct {
	app      *app.App
	project  *project.Project
	progress *progress
}

func (r rowRun) inputs(row batch.Row, message string) []rind.Event {
	var inputs []rind.Event
	if row.Skill != "" {
		inputs = append(inputs, rind.UserCommand{Name: "skill", Args: row.Skill}.Event())
	}
	if row.Space != "" {
		inputs = append(inputs, rind.UserCommand{Name: "space", Args: row.Space}.Event())
	}
	return append(inputs, rind.UserText{Content: message}.Event())
}

func (r rowRun) do(ctx context.Context, row batch.Row, message string) (batch.Outcome, error) {
	var finished rind.RunFinished
	var unsaved []string
	var needs string
	thread := rand.Text()
	for _, input := range r.inputs(row, message) {
		input.Meta.ThreadID = thread
		var failure error
		for event, err := range r.app.Run(ctx, input) {
			failure = cmp.Or(failure, err)
			r.progress.observe(row, event)
			switch data := event.Data.(type) {
			case rind.ToolResult:
				unsaved = append(unsaved, data.Images...)
				needs = cmp.Or(needs, data.Needs)
			case rind.RunFinished:
				finished = data
			}
		}
		if failure != nil || finished.Status != rind.Completed {
			return batch.Outcome{Session: finished.Session}, cmp.Or(failure, ctx.Err(), fmt.Errorf("its run was %s", finished.Status))
		}
	}
	outcome := batch.Outcome{Session: finished.Session, Text: finished.Text, Artifacts: r.short(finished.Artifacts)}
	if len(outcome.Artifacts) == 0 {
		outcome.Artifacts = r.short(unsaved)
	}
	if needs != "" && len(outcome.Artifacts) == 0 {
		return outcome, fmt.Errorf("a call was refused because no one could be asked; allow it with %s", needs)
	}
	return outcome, nil
}

func (r rowRun) short(paths []string) []string {
	var short []string
	for _, path := range paths {
		short = append(short, filepath.ToSlash(r.project.Short(path)))
	}
	return short
}
