// Package making is the one way to make a picture, a sound or a video: under
// the budget and the retries, with its cost counted, and kept with its
// provenance before anything else can wait or fail.
package making

import (
	"cmp"
	"context"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/llm"
)

// A Job is one request for a product of type T. A medium is a way to fill one in.
type Job[T any] struct {
	// Model is "provider:model". Purpose names the medium in the usage event.
	Model, Purpose string
	// Price is nil when unknown. Estimate, in US dollars, is what the budget holds back meanwhile.
	Price    *llm.Price
	Estimate float64
	// Free is for work on the user's own machine, which a spent budget doesn't stop.
	Free bool
	// Record is the provenance that is known beforehand.
	Record artifact.Provenance
	// Make is called again after a transient failure. It may add to the record.
	// Usage that comes with any other failure was billed, and is counted.
	Make func(context.Context, *artifact.Provenance) (T, llm.Usage, error)
	// Keep stores the product with its finished record.
	Keep func(T, artifact.Provenance) error
}

// Run makes and keeps the product. It returns the cost, which is nil when unknown.
func (j Job[T]) Run(ctx context.Context, call *agent.Call) (*float64, error) {
	var lost error // a failure after the money was spent
	attempt := func() (llm.Usage, error) {
		record := j.Record
		product, usage, err := j.Make(ctx, &record)
		if err != nil && (usage == llm.Usage{} || llm.KindOf(err) == llm.Transient) {
			return usage, err
		}
		lost = err
		if err == nil {
			lost = j.Keep(product, j.finished(record, usage))
		}
		return usage, nil
	}
	if j.Free {
		_, err := llm.Retry(ctx, attempt, nil)
		return new(0.0), cmp.Or(err, lost)
	}
	cost, err := call.Pay(ctx, agent.Charge{Model: j.Model, Purpose: j.Purpose, Price: j.Price, Estimate: j.Estimate}, attempt)
	return cost, cmp.Or(err, lost)
}

func (j Job[T]) finished(record artifact.Provenance, usage llm.Usage) artifact.Provenance {
	fresh := artifact.NewProvenance(j.Model)
	record.Version, record.CreatedAt = fresh.Version, fresh.CreatedAt
	record.Provider, record.Model = fresh.Provider, fresh.Model
	if record.Inputs == nil {
		record.Inputs = fresh.Inputs
	}
	record.Cost = j.Price.Cost(usage)
	if j.Free {
		record.Cost = new(0.0)
	}
	return record
}
