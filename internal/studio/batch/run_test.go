package batch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/rind/rind/agent"
)

type work = func(context.Context, Row, string) (Outcome, error)

// runText runs a text of rows, and returns "intent:status" for each, sorted.
func runText(ctx context.Context, b Batch, text string, do work) (string, error) {
	rows, err := parse(text, ".txt")
	if err != nil {
		return "", err
	}
	var got []string
	b.Do, b.Report = do, func(r Result) { got = append(got, r.Intent+":"+string(r.Status)+strings.Join(r.Artifacts, "")) }
	err = b.Run(ctx, rows)
	slices.Sort(got)
	return strings.Join(got, " "), err
}

func failOn(intent string, err error) work {
	return func(_ context.Context, row Row, _ string) (Outcome, error) {
		if row.Intent == intent {
			return Outcome{}, err
		}
		return Outcome{Artifacts: []string{"*"}}, nil
	}
}

func TestASecondRunDoesOnlyWhatIsLeft(t *testing.T) {
	b := Batch{Dir: filepath.Join(t.TempDir(), "b"), Jobs: 1}
	check := func(text string, do work, want string, wantErr error) {
		t.Helper()
		if got, err := runText(t.Context(), b, text, do); got != want || !errors.Is(err, wantErr) {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
	check("a\nb\nc", failOn("b", errors.New("refused")), "a:done* b:failed c:done*", nil)
	ledger, _ := os.OpenFile(b.ledger(), os.O_APPEND|os.O_WRONLY, 0)
	fmt.Fprint(ledger, `{"key":"torn`)
	ledger.Close()
	check("b\nc\nd\ne\na", failOn("d", agent.ErrOverBudget), "a:earlier* b:done* c:earlier* d:left e:left", agent.ErrOverBudget)
	check("a\na\nb\nd", failOn("", nil), "a:done* a:earlier* b:earlier* d:done*", nil)
	b.Again = true
	check("a", failOn("", nil), "a:done*", nil)
}

func TestRowsRunAtOnceAndOnlyOneProcessHasTheBatch(t *testing.T) {
	b := Batch{Dir: filepath.Join(t.TempDir(), "b"), Jobs: 3}
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		var started atomic.Int32
		go func() {
			synctest.Wait()
			if _, err := runText(t.Context(), b, "a", failOn("", nil)); err == nil || !strings.Contains(err.Error(), "another rind") {
				t.Errorf("a second run: %v", err)
			}
			cancel()
		}()
		got, err := runText(ctx, b, "a\nb\nc\nd", func(ctx context.Context, _ Row, _ string) (Outcome, error) {
			started.Add(1)
			<-ctx.Done()
			return Outcome{}, ctx.Err()
		})
		if started.Load() != 3 || got != "a:left b:left c:left d:left" || !errors.Is(err, context.Canceled) {
			t.Errorf("%d started: %s (%v)", started.Load(), got, err)
		}
	})
}
