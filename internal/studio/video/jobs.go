package video

import (
	"context"
	"runtime"
	"sync"
)

type job func(context.Context) error

// runAll runs a few jobs at a time, since each encoder takes several cores and much
// memory. The first failure stops the rest. It returns when all have ended.
func runAll(ctx context.Context, jobs []job) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	slots := make(chan struct{}, min(max(runtime.GOMAXPROCS(0)/2, 2), 4))
	var running sync.WaitGroup
	for _, do := range jobs {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() {
			if err := do(ctx); err != nil {
				stop(err)
			}
			<-slots
		})
	}
	running.Wait()
	return context.Cause(ctx)
}
