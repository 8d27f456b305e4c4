package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	maxAttempts = 6
	firstWait   = 500 * time.Millisecond
	// maxWait is the longest wait that is worth sitting through.
	maxWait = 5 * time.Minute
)

// Retry calls try until it succeeds, fails in a way that isn't [Transient], or
// has failed six times. It waits as long as the service asked, else for a time
// that doubles from half a second, and ends early when ctx does. Before each
// wait it calls onRetry, which may be nil; attempt counts the failures so far.
func Retry[T any](ctx context.Context, try func() (T, error), onRetry func(cause error, attempt int, wait time.Duration)) (T, error) {
	for attempt := 1; ; attempt++ {
		value, err := try()
		failure, ok := errors.AsType[*Error](err)
		if !ok || failure.Kind != Transient {
			return value, err
		}
		if attempt == maxAttempts {
			return value, fmt.Errorf("%w; gave up after %d attempts", err, attempt)
		}
		wait := failure.RetryAfter
		if wait > maxWait {
			return value, fmt.Errorf("%w; try again in %s", err, wait.Round(time.Second))
		}
		if wait <= 0 {
			wait = firstWait << (attempt - 1)
			wait += rand.N(wait / 4)
		}
		if onRetry != nil {
			onRetry(err, attempt, wait)
		}
		select {
		case <-ctx.Done():
			return value, ctx.Err()
		case <-time.After(wait):
		}
	}
}
