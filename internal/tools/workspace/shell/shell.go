// Package shell runs commands for the model, with no terminal and with bounds
// on time and output.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
)

// MaxSeconds is the longest time limit of a command.
const MaxSeconds = 3600

const (
	defaultSeconds = 120
	maxJobs        = 32
	// startWait lets a background command that fails at once say so.
	startWait = 500 * time.Millisecond
)

// A Shell runs commands in a project's folder, and keeps the jobs that they leave running.
type Shell struct {
	// Echo, if set before the first call, gets all output as it comes, in clean and redacted lines.
	Echo io.Writer

	// JobEnded, if set before the first call, is called when a background job ends.
	JobEnded func()

	policy    *policy.Policy
	outputDir string

	mu     sync.Mutex
	jobs   map[int]*job
	lastID int
	closed bool
}

// New returns a Shell. The caller must Close it.
func New(p *policy.Policy) *Shell {
	p.HoldScratch()
	return &Shell{policy: p, jobs: map[int]*job{}}
}

// Tools returns bash and bash_job.
func (s *Shell) Tools() []agent.Tool {
	return []agent.Tool{
		agent.NewPlannedTool("bash", "Run a command in the project root: a new shell each time, no stdin. "+
			"Default timeout 120 s. Use background for servers. Prefer the file tools to read, search and edit.", s.plan).
			With(agent.Traits{Writes: agent.WritesAnything, Kind: agent.KindExecute}),
		agent.NewTool("bash_job", "Get a background job's new output, or stop it.", s.inspect).
			With(agent.Traits{Writes: agent.WritesAnything}), // the job runs on while the call waits
	}
}

// Running counts the commands that still have a process.
func (s *Shell) Running() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, j := range s.jobs {
		if !happened(j.gone) {
			count++
		}
	}
	return count
}

// Close ends every command that is still running.
func (s *Shell) Close() error {
	s.mu.Lock()
	if !s.closed {
		defer s.policy.ReleaseScratch()
	}
	s.closed = true
	jobs := slices.Collect(maps.Values(s.jobs))
	s.mu.Unlock()
	var stopping sync.WaitGroup
	for _, j := range jobs {
		stopping.Go(j.stop)
	}
	stopping.Wait()
	return nil
}

// Arguments are those of the bash tool.
type Arguments struct {
	Command        string  `json:"command"`
	Description    string  `json:"description,omitempty"`
	TimeoutSeconds float64 `json:"timeout_seconds,omitempty"`
	Background     bool    `json:"background,omitempty"`
	Unsandboxed    bool    `json:"unsandboxed,omitempty" jsonschema:"for the network, other paths, git writes or a server; asks the user"`
}

func (a Arguments) effect() agent.Effect {
	if a.Unsandboxed {
		return policy.Unsandboxed
	}
	return policy.Command
}

// Sandboxed is the Error of a command that the sandbox may have stopped.
const Sandboxed = "this ran in a sandbox with no writes, network or protected files; " +
	"if that stopped it, make the same call again and the user will be asked"

// ViaUser is the ApprovedVia of a command that a person consented to.
const ViaUser = "user-approved"

// An Outcome is the content of a result.
type Outcome struct {
	// Stdout holds standard error too.
	Stdout string `json:"stdout"`
	// ExitCode is absent while the command runs.
	ExitCode    *int   `json:"exit_code,omitempty"`
	ApprovedVia string `json:"approved_via,omitempty"`
	// Job is set while any process of the command runs.
	Job   int    `json:"job,omitempty"`
	Error string `json:"error,omitempty"`
}

func (s *Shell) plan(_ context.Context, call *agent.Call, args Arguments) (agent.Action, error) {
	switch {
	case strings.TrimSpace(args.Command) == "":
		return agent.Action{}, errors.New("the command is empty")
	case strings.ContainsRune(args.Command, 0):
		return agent.Action{}, errors.New("a command can't hold a NUL character")
	case policy.HasPlaceholder(args.Command):
		return agent.Action{}, errors.New("the command holds the mark of a redacted secret, not the secret; leave that text as it is")
	case args.TimeoutSeconds < 0 || args.TimeoutSeconds > MaxSeconds:
		return agent.Action{}, fmt.Errorf("timeout_seconds must be from 1 to %d; use background for longer work", MaxSeconds)
	}
	return agent.Action{
		Effect:  args.effect(),
		Command: args.Command,
		Summary: plaintext.Line(cmp.Or(args.Description, "Run a command"), 120),
		Do:      func(ctx context.Context) (agent.Result, error) { return s.run(ctx, call, args) },
	}, nil
}

func (s *Shell) run(ctx context.Context, call *agent.Call, args Arguments) (agent.Result, error) {
	verdict := call.Verdict
	mode := s.policy.Mode()
	limit := time.Duration(args.TimeoutSeconds * float64(time.Second))
	if limit == 0 && !args.Background {
		limit = defaultSeconds * time.Second
	}
	j, err := s.start(ctx, args.Command, verdict.Confined, limit)
	if err != nil {
		return agent.Result{}, err
	}
	id, err := s.keep(j)
	if err != nil {
		j.stop()
		return agent.Result{}, err
	}
	var patience <-chan time.Time
	if args.Background {
		patience = time.After(startWait)
	}
	stopFollowing := j.live.follow(call.Output)
	select {
	case <-j.exited:
	case <-patience:
	case <-ctx.Done():
		j.end("interrupted")
	}
	stopFollowing()
	outcome, notes := s.report(id, j)
	outcome.ApprovedVia = verdict.Reason
	if verdict.Ruling != agent.Allow {
		outcome.ApprovedVia = ViaUser
	}
	if verdict.Confined && (mode == policy.Workspace || mode == policy.Plan) {
		j.sandbox.Store(&mode)
		notes = append(notes, sandboxNotes(mode, outcome)...)
	} else if verdict.Confined && outcome.Error == "" && metRefusal(outcome) {
		s.policy.Unconfine(args.Command)
		outcome.Error = Sandboxed
	}
	return result(outcome, notes)
}

// metRefusal guesses whether the sandbox got in a command's way. An exit code
// of 1 with nothing said is only an answer, as from grep, and a file that is
// shown may well quote the system's words.
func metRefusal(o Outcome) bool {
	failed := o.ExitCode != nil && *o.ExitCode != 0
	for _, words := range []string{": Permission denied", ": Operation not permitted"} {
		if strings.Contains(o.Stdout, words+"\n") || strings.Contains(o.Stdout, words+" (os error") ||
			failed && strings.Contains(strings.ToLower(o.Stdout), strings.ToLower(words)) {
			return true
		}
	}
	return failed && o.ApprovedVia == policy.ViaJudge && o.Stdout != ""
}

func (s *Shell) keep(j *job) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, errors.New("rind is closing")
	}
	s.lastID++
	s.jobs[s.lastID] = j
	return s.lastID, nil
}

// makeRoom forgets the oldest ended job, read or not, when there are too many.
func (s *Shell) makeRoom() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.jobs) < maxJobs {
		return nil
	}
	ids := slices.Sorted(maps.Keys(s.jobs))
	for _, id := range ids {
		if happened(s.jobs[id].gone) {
			delete(s.jobs, id)
			return nil
		}
	}
	return fmt.Errorf("%d jobs are running, which is the limit; stop one of %v with bash_job", maxJobs, ids)
}

// report takes the job's new output, and forgets a job that is over. The notes are for the model.
func (s *Shell) report(id int, j *job) (outcome Outcome, notes []string) {
	j.left.Store(true)
	over := happened(j.gone)
	if happened(j.exited) {
		outcome.ExitCode = &j.code
		outcome.Error = j.failure()
	}
	text, cut := j.output.take(over)
	outcome.Stdout = s.policy.Redact(text)
	if cut {
		path, note := j.spool.save()
		if path != "" {
			s.policy.Attach(path)
		}
		notes = append(notes, note)
	}
	if !over {
		outcome.Job = id
		return outcome, notes
	}
	if j.note != "" {
		outcome.Error = strings.TrimPrefix(outcome.Error+"; "+j.note, "; ")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.jobs, id)
	return outcome, notes
}

func result(o Outcome, notes []string) (agent.Result, error) {
	summary := fmt.Sprintf("running as job %d", o.Job)
	if o.ExitCode != nil {
		summary = fmt.Sprintf("exit %d", *o.ExitCode)
	}
	text := strings.TrimSpace(o.Stdout)
	if last := cmp.Or(o.Error, text[strings.LastIndexByte(text, '\n')+1:]); last != "" {
		summary += ": " + plaintext.Line(last, 160)
	}
	r, err := agent.JSON(o, summary)
	r.ForModel = wording(o, notes)
	r.IsError = o.Error != "" || o.ExitCode != nil && *o.ExitCode != 0
	return r, err
}

type jobArguments struct {
	Job         int     `json:"job"`
	WaitSeconds float64 `json:"wait_seconds,omitempty"`
	Stop        bool    `json:"stop,omitempty"`
}

func (s *Shell) inspect(ctx context.Context, call *agent.Call, args jobArguments) (agent.Result, error) {
	s.mu.Lock()
	j := s.jobs[args.Job]
	ids := slices.Sorted(maps.Keys(s.jobs))
	s.mu.Unlock()
	if j == nil {
		return agent.Result{}, fmt.Errorf("there is no job %d (jobs: %v); "+
			"a job is forgotten once its end is reported, and ends when rind does", args.Job, ids)
	}
	stopFollowing := j.live.follow(call.Output)
	select {
	case <-j.gone:
	case <-ctx.Done():
	case <-time.After(time.Duration(min(args.WaitSeconds, MaxSeconds) * float64(time.Second))):
	}
	if args.Stop {
		j.stop()
	}
	stopFollowing()
	outcome, notes := s.report(args.Job, j)
	if mode := j.sandbox.Load(); mode != nil && !args.Stop {
		notes = append(notes, sandboxNotes(*mode, outcome)...)
	}
	r, err := result(outcome, notes)
	r.IsError = r.IsError && !args.Stop
	return r, err
}
