package webapp

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/rind/rind/internal/studio/shelf"
)

// jobs are the drawings and renders that the browser has started, one at a time for each episode.
// They outlive their request, so that a reload loses nothing that was paid for.
type jobs struct {
	mu      sync.Mutex
	latest  map[string]*job
	changes int
	running sync.WaitGroup
}

type job struct {
	jobView
	cancel context.CancelFunc
}

// A jobView is an episode's newest job.
type jobView struct {
	// ID is different for each job.
	ID int `json:"id"`
	// Kind is "draw" or "video".
	Kind     string   `json:"kind"`
	Running  bool     `json:"running"`
	Progress string   `json:"progress,omitempty"`
	Error    string   `json:"error,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// start runs work in the background, if the episode has no running job and then check passes.
func (j *jobs) start(
	episode, kind string, check func() error, work func(ctx context.Context, progress func(string)) (notes []string, err error),
) (*jobView, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if earlier := j.latest[episode]; earlier != nil && earlier.Running {
		return nil, busyError(episode)
	}
	if err := check(); err != nil {
		return nil, err
	}
	j.changes++
	ctx, cancel := context.WithCancel(context.Background())
	started := &job{jobView{ID: j.changes, Kind: kind, Running: true}, cancel}
	if j.latest == nil {
		j.latest = map[string]*job{}
	}
	j.latest[episode] = started
	j.running.Go(func() {
		defer cancel()
		notes, err := work(ctx, func(text string) {
			j.update(func() { started.Progress = strings.TrimSpace(text) })
		})
		j.update(func() {
			started.Running, started.Progress, started.Notes = false, "", notes
			if err != nil && ctx.Err() == nil {
				started.Error = err.Error()
			}
		})
	})
	return new(started.jobView), nil
}

type busyError string

func (e busyError) Error() string {
	return fmt.Sprintf("%s is being drawn or rendered; wait for that, or stop it", string(e))
}

func (busyError) Unwrap() error { return shelf.ErrChanged }

func (j *jobs) update(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
	j.changes++
}

// revision grows with every change to any job.
func (j *jobs) revision() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.changes
}

func (j *jobs) view(episode string) *jobView {
	j.mu.Lock()
	defer j.mu.Unlock()
	if latest := j.latest[episode]; latest != nil {
		return new(latest.jobView)
	}
	return nil
}

func (j *jobs) stop(episode string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if latest := j.latest[episode]; latest != nil {
		latest.cancel()
	}
}

// stopAll returns when every job has ended, with its processes.
func (j *jobs) stopAll() {
	j.mu.Lock()
	for _, latest := range j.latest {
		latest.cancel()
	}
	j.mu.Unlock()
	j.running.Wait()
}
