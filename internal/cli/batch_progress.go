package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/rind/rind"
	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/caption"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/front/plain"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/internal/studio/batch"
)

const (
	barCells  = 20
	clearLine = "\r\x1b[K"
)

// A progress prints each row's result, and on a terminal keeps a bar below them.
// It is safe for concurrent use.
type progress struct {
	env     *env
	total   int
	started time.Time

	mu sync.Mutex
	// terminal is nil when there is no bar, or no longer one.
	terminal *os.File
	clock    *time.Timer
	running  int
	counts   map[batch.Status]int
	bill     agent.Bill
	warned   map[string]bool
	refused  bool
}

func (e *env) newProgress(total int) *progress {
	p := &progress{env: e, total: total, started: time.Now(), counts: map[batch.Status]int{}, warned: map[string]bool{}}
	if file, ok := e.err.(*os.File); ok && plain.IsTerminal(file) && os.Getenv("TERM") != "dumb" {
		p.terminal = file
	}
	return p
}

// update makes a change, and draws the bar below whatever that printed.
func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal != nil {
		fmt.Fprint(p.terminal, clearLine)
	}
	change()
	if p.clock != nil {
		p.clock.Stop()
	}
	if p.terminal != nil {
		p.draw()
		p.clock = time.AfterFunc(time.Second-time.Since(p.started)%time.Second, func() { p.update(func() {}) })
	}
}

func (p *progress) draw() {
	width, _, _ := term.GetSize(int(p.terminal.Fd()))
	theme := highlight.For(p.terminal)
	ended := p.counts[batch.Done] + p.counts[batch.Earlier] + p.counts[batch.Failed]
	parts := []string{fmt.Sprintf("%d/%d", ended, p.total), fmt.Sprint(p.running, " running")}
	if failed := p.counts[batch.Failed]; failed > 0 {
		parts = append(parts, theme.Bad.Paint(fmt.Sprint(failed, " failed")))
	}
	text := " " + strings.Join(append(parts, p.cost(), caption.Elapsed(time.Since(p.started))), " · ")
	// A line that wrapped could not be cleared.
	room := cmp.Or(width, 80) - 1
	cells := max(0, min(barCells, room-ansi.StringWidth(text)))
	full := cells * ended / p.total
	bar := theme.Accent.Paint(strings.Repeat("█", full)) + theme.Faint.Paint(strings.Repeat("░", cells-full))
	fmt.Fprint(p.terminal, ansi.Truncate(bar+text, room, "…"))
}

func (p *progress) cost() string {
	if p.bill.Cost == nil && p.bill.Unpriced > 0 {
		return "cost unknown"
	}
	text := caption.Cost(cmp.Or(p.bill.Cost, new(0.0)), p.bill.Unpriced)
	if budget := p.env.flags.options.Budget; budget > 0 {
		text += " of " + caption.Dollars(budget)
	}
	return text
}

// begin counts a row as running, until the function that it returns is called.
func (p *progress) begin() func() {
	p.update(func() { p.running++ })
	return func() { p.update(func() { p.running-- }) }
}

// observe takes an event of a row's run.
func (p *progress) observe(row batch.Row, event rind.Event) {
	warnOnce := func(message string) {
		if !p.warned[message] {
			p.warned[message] = true
			p.env.warnf("%s", message)
		}
	}
	switch data := event.Data.(type) {
	case rind.Usage:
		bill := agent.Bill{Usage: data}
		if data.Cost == nil {
			bill.Unpriced = 1
		}
		p.update(func() { p.bill.Add(bill) })
	case rind.Retry:
		p.update(func() {
			p.env.warnf("row %d: %s", row.Number, caption.Retry(data, time.Duration(data.WaitMS)*time.Millisecond))
		})
	case rind.Notice:
		if data.Warning {
			p.update(func() { warnOnce(data.Message) })
		}
	case rind.ToolResult:
		if data.Needs != "" {
			p.update(func() {
				p.refused = true
				warnOnce("a call was refused because no one could be asked; allow it with " + data.Needs)
			})
		}
	}
}

func (p *progress) report(result batch.Result) {
	p.update(func() {
		p.counts[result.Status]++
		if result.Status == batch.Failed {
			p.env.warnf("row %d: %s", result.Number, result.Error)
		}
		p.env.printResult(result)
	})
}

func (e *env) printResult(result batch.Result) {
	switch {
	case e.flags.json:
		printJSONLine(e, result)
	case result.Status == batch.Done:
		e.printf("row %d: %s\n", result.Number, madeBy(result.Outcome))
	}
}

// madeBy leaves out an episode's artifacts, which are pictures with no lettering.
func madeBy(outcome batch.Outcome) string {
	saved := strings.Join(outcome.Artifacts, ", ")
	switch {
	case outcome.Export == "":
		return cmp.Or(saved, plaintext.Line(outcome.Text, 200))
	case outcome.Episode != "":
		return outcome.Export
	}
	return saved + ", exported to " + outcome.Export
}

// end prints the totals, and turns them and the reason to stop, if any, into an exit status.
func (p *progress) end(ctx context.Context, stop error) error {
	p.update(func() { p.terminal = nil })
	if len(p.counts) == 0 {
		return stop
	}
	parts := []string{fmt.Sprint(p.counts[batch.Done], " done")}
	for _, status := range []batch.Status{batch.Earlier, batch.Failed, batch.Left} {
		if n := p.counts[status]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", strings.Replace(string(status), "earlier", "done earlier", 1)))
		}
	}
	fmt.Fprintf(p.env.err, "%s: %s · %s · %s\n",
		plaintext.Count(p.total, "row"), strings.Join(parts, ", "), p.cost(), caption.Elapsed(time.Since(p.started)))
	if p.counts[batch.Failed]+p.counts[batch.Left] > 0 {
		fmt.Fprintln(p.env.err, "Run it again to finish: what is done is kept.")
	}
	switch {
	case ctx.Err() != nil:
		return exitInterrupted
	case stop != nil:
		return stop
	case p.counts[batch.Failed] > 0:
		return exitFailed
	case p.refused:
		return exitRefused
	}
	return nil
}
