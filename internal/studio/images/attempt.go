package images

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/base/sorting"
)

type attemptKey struct{}

// An Attempt is one try at work that may be killed and tried again.
type Attempt struct {
	dir string

	mu       sync.Mutex
	earlier  []*drawing
	failure  error
	failures int
}

// NewAttempt returns a context under which drawings go to dir, and a request
// that an earlier attempt paid for gets that attempt's image, once.
func NewAttempt(ctx context.Context, dir string) (context.Context, *Attempt) {
	a := &Attempt{dir: dir}
	var replaced []string
	entries, _ := os.ReadDir(dir) // a first attempt has no folder
	for _, entry := range entries {
		path, ok := strings.CutSuffix(filepath.Join(dir, entry.Name()), sidecarSuffix)
		if !ok || !disk.Exists(path) {
			continue
		}
		if made, err := disk.ReadJSON[sidecar](path + sidecarSuffix); err == nil && len(made.Outputs) > 0 {
			a.earlier = append(a.earlier, &drawing{sidecar: made, path: path})
			replaced = append(replaced, made.Replaces)
		}
	}
	a.earlier = slices.DeleteFunc(a.earlier, func(d *drawing) bool { return slices.Contains(replaced, filepath.Base(d.path)) })
	sorting.Stable(a.earlier, func(x, y *drawing) int { return x.CreatedAt.Compare(y.CreatedAt) })
	return context.WithValue(ctx, attemptKey{}, a), a
}

// Earlier returns the paths of earlier attempts' images that this one hasn't
// asked for again, oldest first.
func (a *Attempt) Earlier() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var paths []string
	for _, d := range a.earlier {
		paths = append(paths, d.path)
	}
	return paths
}

// Err returns the last failure to draw, unless a call begun after it succeeded.
func (a *Attempt) Err() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.failure
}

// begin notes that a call has begun, and returns the function that takes its outcome.
func (a *Attempt) begin() func(error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	before := a.failures
	return func(err error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		if err != nil {
			a.failure, a.failures = err, a.failures+1
		} else if a.failures == before {
			a.failure = nil
		}
	}
}

// watched has a tool tell the attempt, if there is one, how its calls end.
func watched(tool agent.Tool) agent.Tool {
	plan := tool.Plan
	tool.Plan = func(ctx context.Context, call *agent.Call) (agent.Action, error) {
		a, ok := ctx.Value(attemptKey{}).(*Attempt)
		if !ok {
			return plan(ctx, call)
		}
		end := a.begin()
		action, err := plan(ctx, call)
		if err != nil {
			end(err)
			return action, err
		}
		do := action.Do
		action.Do = func(ctx context.Context) (agent.Result, error) {
			result, err := do(ctx)
			end(err)
			return result, err
		}
		return action, nil
	}
	return tool
}

func (a *Attempt) claim(request string) (*drawing, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := slices.IndexFunc(a.earlier, func(d *drawing) bool { return d.Request == request })
	if at < 0 {
		return nil, false
	}
	d := a.earlier[at]
	a.earlier = slices.Delete(a.earlier, at, at+1)
	var err error
	d.data, err = picture.ReadFile(d.path)
	if err == nil {
		d.preview, err = picture.Preview(d.data, filepath.Base(d.path))
	}
	return d, err == nil
}
