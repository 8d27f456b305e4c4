package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/llm"
)

// ErrOverBudget is in the chain of the error for a request that was not sent
// because of a [Budget]. A tool that returns it ends the run.
var ErrOverBudget = errors.New("over budget")

// A Budget caps what one or more agents spend. It is safe for concurrent use,
// and a nil Budget has no cap.
type Budget struct {
	mu                 sync.Mutex
	limit, spent, held float64
	// last is the latest cost, the best guess for a request with no estimate.
	last   float64
	warned atomic.Bool
}

// NewBudget returns a budget of so many US dollars.
func NewBudget(usd float64) *Budget { return &Budget{limit: usd} }

// hold sets money aside for a request in flight, so that requests made at the
// same time can't pass the limit together.
func (b *Budget) hold(estimate float64) (float64, error) {
	if b == nil {
		return 0, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	estimate = cmp.Or(estimate, b.last)
	if b.spent >= b.limit || b.spent+b.held+estimate > b.limit {
		return 0, fmt.Errorf("%w: $%.4f of $%.4f is spent, and the next request would cost about $%.4f; raise the budget to go on",
			ErrOverBudget, b.spent, b.limit, estimate)
	}
	b.held += estimate
	return estimate, nil
}

func (b *Budget) firstUnpriced() bool { return b != nil && !b.warned.Swap(true) }

func (b *Budget) settle(estimate float64, cost *float64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held -= estimate
	if cost != nil {
		b.spent, b.last = b.spent+*cost, *cost
	}
}

// A Charge describes a paid request before it is sent.
type Charge struct {
	// Model and Purpose go into the usage event.
	Model, Purpose string
	// Price is nil when unknown.
	Price *llm.Price
	// Estimate is the likely cost in US dollars.
	Estimate float64
}

// Pay makes a paid request on behalf of a tool or a gate. It checks the budget
// first, retries as [llm.Retry] does with a retry event each time, and records
// and emits the usage. It returns the cost, which is nil when unknown.
func (c *Call) Pay(ctx context.Context, charge Charge, request func() (llm.Usage, error)) (*float64, error) {
	if c.turn == nil {
		usage, err := llm.Retry(ctx, request, nil)
		return charge.Price.Cost(usage), err
	}
	return c.turn.pay(ctx, charge, request, nil)
}

// pay calls onRetry, if it is set, along with each retry event.
func (t *turn) pay(ctx context.Context, charge Charge, request func() (llm.Usage, error), onRetry func()) (*float64, error) {
	held, err := t.Budget.hold(charge.Estimate)
	if err != nil {
		return nil, err
	}
	usage, err := llm.Retry(ctx, request, func(cause error, attempt int, wait time.Duration) {
		if onRetry != nil {
			onRetry()
		}
		t.emit(rind.Retry{Cause: cause.Error(), Attempt: attempt, WaitMS: wait.Milliseconds()}.Event())
	})
	if err != nil {
		t.Budget.settle(held, nil)
		return nil, err
	}
	bill := rind.Usage{
		Model: charge.Model, Purpose: charge.Purpose, Cost: charge.Price.Cost(usage),
		InputTokens: usage.Input, CachedTokens: usage.CacheRead, CacheWriteTokens: usage.CacheWrite, OutputTokens: usage.Output,
	}
	t.Budget.settle(held, bill.Cost)
	// The request is paid for, so its answer must not be lost to a failed write:
	// the next entry reports the same fault.
	_ = t.record(Entry{Usage: &bill})
	t.run.Report(func(r *rind.RunFinished) { r.Usage = addUsage(r.Usage, bill) })
	t.emit(bill.Event())
	if bill.Cost == nil && t.Budget.firstUnpriced() {
		cause := "No price is known for " + charge.Model
		if charge.Price != nil {
			cause = charge.Model + " reported no usage"
		}
		t.warn(cause + ", so the budget can't count it.")
	}
	return bill.Cost, nil
}

// addUsage returns a run's total after one more request. A sum that left out an
// unknown cost would pass for the whole, so it is unknown too.
func addUsage(total *rind.Usage, request rind.Usage) *rind.Usage {
	sum := Bill{Usage: rind.Usage{Cost: new(0.0)}}
	if total != nil {
		sum.Usage = *total
	}
	known := sum.Cost != nil && request.Cost != nil
	sum.Add(Bill{Usage: request})
	if !known {
		sum.Cost = nil
	}
	return &sum.Usage
}
