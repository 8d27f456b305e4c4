package batch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/slug"
	"github.com/rind/rind/internal/studio/post"
	"github.com/rind/rind/llm"
)

// A Status says what became of a row in this run.
type Status string

// The statuses.
const (
	Done Status = "done"
	// Earlier is a row that an earlier run did.
	Earlier Status = "earlier"
	Failed  Status = "failed"
	// Left is a row that was cut short or not reached.
	Left Status = "left"
)

// An Outcome is what a row made.
type Outcome struct {
	Session   string   `json:"session,omitempty"`
	Text      string   `json:"text,omitempty"`
	Artifacts []string `json:"artifacts,omitempty"`
	// Episode is "SPACE/EPISODE", and Export is the post's folder, from the project's root.
	Episode string `json:"episode,omitempty"`
	Export  string `json:"export,omitempty"`
}

// A Result is a row, and what became of it.
type Result struct {
	Row
	Outcome
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"`
}

// An entry is a line of the ledger: a row that is done.
type entry struct {
	Key    string    `json:"key"`
	Intent string    `json:"intent"`
	At     time.Time `json:"at"`
	Outcome
}

// A Batch is the work on one file.
type Batch struct {
	// Dir holds the ledger, and each row's drawings: see [Folder].
	Dir string
	// Jobs is how many rows run at once.
	Jobs int
	// Again forgets the earlier runs.
	Again bool
	// InOrder runs one row at a time, whatever Jobs is, and stops at one that fails.
	InOrder bool
	// Space is for rows that name none. If it is empty too, the project decides.
	Space string
	// Posts exports what each row made.
	Posts post.Exporter
	// Do sends a row's message to the agent, under a context that it must pass on to tools from [Steer].
	Do func(ctx context.Context, row Row, message string) (Outcome, error)
	// Report is called once for each row, and never twice at once.
	Report func(Result)
}

// Folder returns the folder in state for a file, given by its absolute path.
// It stays the same when the project moves with the file in it.
func Folder(state, root, file string) string {
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	}
	if rel, ok := disk.Inside(root, file); ok {
		file = filepath.ToSlash(rel)
	}
	sum := sha256.Sum256([]byte(file))
	return filepath.Join(state, "batches", fmt.Sprintf("%.40s-%x", slug.From(filepath.Base(file)), sum[:4]))
}

func (b Batch) ledger() string { return filepath.Join(b.Dir, "ledger.jsonl") }

// Preview returns what is known of each row without running any.
func (b Batch) Preview(rows []Row) ([]Result, error) {
	done := map[string]entry{}
	if !b.Again {
		entries, _, err := disk.ReadLines[entry](b.ledger()) // a torn last line is a row to finish
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			done[e.Key] = e
		}
	}
	results := make([]Result, len(rows))
	for i, row := range rows {
		results[i] = Result{Row: row, Status: Left}
		if row.Err != nil {
			results[i].Status = Failed
			results[i].Error = row.Err.Error()
		} else if e, ok := done[row.key]; ok {
			results[i].Status, results[i].Outcome = Earlier, e.Outcome
		}
	}
	return results, nil
}

// Run does the rows that aren't done. A row's failure is only reported. The
// error says why the batch stopped early: ctx, the budget, a fault that every
// row would meet, or a failure among rows in order. Rows that are under way then
// finish if they can.
func (b Batch) Run(ctx context.Context, rows []Row) error {
	unlock, err := b.claim()
	if err != nil {
		return err
	}
	defer unlock()
	results, err := b.Preview(rows)
	if err != nil {
		return err
	}
	log, err := disk.OpenLog(b.ledger(), 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	r := &run{Batch: b, log: log, claims: newClaims(b.Posts.Home, b.Dir, rows)}
	if b.Again {
		if err := r.claims.releaseAll(); err != nil {
			return err
		}
	}
	queue := make(chan Row, len(rows))
	for _, result := range results {
		if result.Status == Left || result.Status == Failed && b.InOrder {
			queue <- result.Row
		} else {
			b.Report(result)
		}
	}
	close(queue)
	if b.InOrder {
		b.Jobs = 1
	}
	var workers sync.WaitGroup
	for range max(1, b.Jobs) {
		workers.Go(func() {
			for row := range queue {
				r.do(ctx, row)
			}
		})
	}
	workers.Wait()
	return cmp.Or(ctx.Err(), r.stop)
}

// claim keeps a second process from paying for the same rows.
func (b Batch) claim() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(b.Dir), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(b.Dir + ".lock")
	if held, err := lock.TryLock(); err != nil || !held {
		return nil, cmp.Or(err, errors.New("another rind is running this batch; wait for it, or stop it"))
	}
	if b.Again {
		// Set aside, not deleted: it may hold the only copy of an image.
		if err := disk.Rename(b.Dir, fmt.Sprintf("%s-%d", b.Dir, time.Now().UnixNano())); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, errors.Join(err, lock.Close())
		}
	}
	return func() { _ = lock.Close() }, nil
}

type run struct {
	Batch
	claims claims

	mu   sync.Mutex
	log  *disk.Log
	stop error
}

func (r *run) do(ctx context.Context, row Row) {
	r.mu.Lock()
	err := cmp.Or(ctx.Err(), r.stop, row.Err)
	r.mu.Unlock()
	result := Result{Row: row, Status: Left}
	if err == nil {
		t := &try{Batch: r.Batch, row: row, claims: r.claims}
		result.Outcome, err = t.run(ctx)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err == nil:
		result.Status = Done
		r.stop = cmp.Or(r.stop, r.record(result))
	case ctx.Err() != nil || errors.Is(err, r.stop):
		// The row was cut short, not failed: it is left for the next run.
	case fatal(err):
		r.stop = cmp.Or(r.stop, err)
	default:
		result.Status = Failed
		result.Error = err.Error()
		if r.InOrder {
			r.stop = fmt.Errorf("stopped at row %d, since the rows after it follow on from it", row.Number)
		}
	}
	r.Report(result)
}

// record lets go of a row's episode only once the ledger has the row.
func (r *run) record(done Result) error {
	err := cmp.Or(r.log.Append(entry{done.key, done.Intent, time.Now().UTC(), done.Outcome}), r.log.Sync())
	if err != nil || done.Episode == "" {
		return err
	}
	return r.claims.release(done.Row)
}

func fatal(err error) bool {
	kind := llm.KindOf(err)
	return errors.Is(err, agent.ErrOverBudget) || kind == llm.OutOfCredit || kind == llm.BadKey || kind == llm.UnknownModel
}
