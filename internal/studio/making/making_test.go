package making_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/making"
	"github.com/rind/rind/llm"
)

// A reply is how one attempt ends.
type reply struct {
	usage llm.Usage
	err   error
}

func TestAJobIsKeptAndCountedAsItEnds(t *testing.T) {
	used := llm.Usage{Output: 1_000_000}
	busy := &llm.Error{Kind: llm.Transient, Message: "busy"}
	gone := errors.New("the link is gone")
	for name, c := range map[string]struct {
		free    bool
		replies []reply
		cost    *float64
		kept    bool
		err     error
	}{
		"at once":             {replies: []reply{{usage: used}}, cost: new(2.0), kept: true},
		"after a busy reply":  {replies: []reply{{used, busy}, {usage: used}}, cost: new(2.0), kept: true},
		"refused":             {replies: []reply{{err: gone}}, err: gone},
		"billed and lost":     {replies: []reply{{used, gone}}, cost: new(2.0), err: gone},
		"with no usage":       {replies: []reply{{}}, kept: true},
		"on the own machine":  {free: true, replies: []reply{{err: busy}, {usage: used}}, cost: new(0.0), kept: true},
		"failing on own disk": {free: true, replies: []reply{{err: gone}}, cost: new(0.0), err: gone},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var kept []artifact.Provenance
				job := making.Job[string]{
					Model: "fake:maker", Price: &llm.Price{Output: 2}, Free: c.free, Record: artifact.Provenance{Prompt: "asked"},
					Make: func(_ context.Context, record *artifact.Provenance) (string, llm.Usage, error) {
						next := c.replies[0]
						c.replies = c.replies[1:]
						record.Prompt += ", sent"
						return "product", next.usage, next.err
					},
					Keep: func(_ string, record artifact.Provenance) error {
						kept = append(kept, record)
						return nil
					},
				}
				cost, err := job.Run(t.Context(), &agent.Call{})
				if !errors.Is(err, c.err) || len(c.replies) > 0 || (len(kept) == 1) != c.kept {
					t.Fatalf("error %v, %d replies unused, kept %v", err, len(c.replies), kept)
				}
				if (cost == nil) != (c.cost == nil) || cost != nil && *cost != *c.cost {
					t.Errorf("cost %v, want %v", cost, c.cost)
				}
				for _, record := range kept {
					if record.ModelName() != "fake:maker" || record.Prompt != "asked, sent" || (record.Cost == nil) != (cost == nil) {
						t.Errorf("record %+v", record)
					}
				}
			})
		})
	}
}
