package shell

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rind/rind/internal/base/plaintext"
)

// A Job is a command that runs on after its call.
type Job struct {
	ID int
	// Command is redacted, and on one line.
	Command string
	Began   time.Time
}

// Jobs lists the background jobs that are running, oldest first.
func (s *Shell) Jobs() (running []Job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(s.jobs)) {
		if j := s.jobs[id]; j.left.Load() && !happened(j.gone) {
			running = append(running, Job{ID: id, Command: plaintext.Line(s.policy.Redact(j.command), 200), Began: j.began})
		}
	}
	return running
}

// Stop ends a job for the user. The model learns of it when it next asks about the job.
func (s *Shell) Stop(id int) error {
	s.mu.Lock()
	j := s.jobs[id]
	s.mu.Unlock()
	if j == nil || happened(j.gone) {
		return fmt.Errorf("job %d is not running", id)
	}
	j.end("the user stopped this job")
	return nil
}
