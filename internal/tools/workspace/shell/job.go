package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/policy"
)

const (
	// grace lets a program remove its lock files before it is killed.
	grace = 500 * time.Millisecond
	// drainWait bounds the wait for output when a process that lives on holds the pipe.
	drainWait  = 200 * time.Millisecond
	daemonWait = 1500 * time.Millisecond
	poll       = 20 * time.Millisecond
	slowPoll   = time.Second
)

// A job is a shell and all the processes that it starts.
type job struct {
	command string
	began   time.Time
	output  output
	spool   spool
	live    live
	// left is set once a call has returned with the job still running.
	left atomic.Bool
	// sandbox is the mode whose sandbox holds the job, if that is workspace or plan.
	sandbox atomic.Pointer[policy.Mode]
	// exited is closed when the shell has exited and code is set; gone, when no process is left.
	exited, gone chan struct{}
	code         int
	// note, set before gone is closed, says what the sandbox undid.
	note string

	once     sync.Once
	stopping chan struct{}
	reason   string
}

func happened(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	default:
		return false
	}
}

func (s *Shell) start(ctx context.Context, command string, confined bool, limit time.Duration) (*job, error) {
	if err := s.makeRoom(); err != nil {
		return nil, err
	}
	root := s.policy.Root()
	if _, err := os.Stat(root); err != nil {
		return nil, fmt.Errorf("the project's folder is gone (%w); no command can start until the user restores it", err)
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	cmd := child.Command(context.WithoutCancel(ctx), policy.Shell(), "-c", "--", command)
	cmd.Dir = root
	cmd.Env = s.policy.CommandEnviron()
	cmd.Stdout = writer
	cmd.Stderr = writer
	if confined {
		err = s.policy.Confine(ctx, cmd, command)
	} else {
		err = cmd.Start()
	}
	var g *group
	if err == nil {
		g, err = tether(cmd.Process.Pid)
		if err != nil {
			_ = child.Kill(cmd)
			_ = cmd.Wait()
			s.policy.AfterConfined(cmd)
		}
	}
	if err != nil {
		reader.Close()
		return nil, fmt.Errorf("start %s: %w", cmd.Path, err)
	}
	j := &job{exited: make(chan struct{}), gone: make(chan struct{}), stopping: make(chan struct{})}
	j.command, j.began = command, time.Now()
	j.spool.dir = s.outputDir
	drained := make(chan struct{})
	waited := make(chan struct{})
	readers := []io.Writer{&j.spool, &j.live}
	if s.Echo != nil {
		readers = append(readers, s.Echo)
	}
	lines := &echo{to: io.MultiWriter(readers...), redact: s.policy.Redact}
	go func() {
		defer close(drained)
		cleaned := &feed{lines: lines, spool: &j.spool, live: &j.live, endless: s.Echo != nil}
		_, _ = io.Copy(io.MultiWriter(&j.output, cleaned), reader)
	}()
	go func() {
		defer close(waited)
		_ = cmd.Wait()
		j.code = exitCode(cmd.ProcessState)
	}()
	drain := func(last bool) {
		wait := drainWait
		if last { // only a daemon that left the session can still hold the pipe
			wait = daemonWait
			defer lines.flush()
			defer reader.Close()
			defer func() { j.note = s.policy.AfterConfined(cmd) }()
		}
		for waiting := true; waiting; waiting = (last || s.Echo != nil) && lines.writing.Load() {
			select {
			case <-drained:
				return
			case <-time.After(wait):
			}
		}
	}
	go func() {
		j.supervise(g, limit, waited, drain)
		if j.left.Load() && s.JobEnded != nil {
			s.JobEnded()
		}
	}()
	return j, nil
}

// supervise waits for the shell, not for its pipe, and then for what the shell left running.
func (j *job) supervise(g *group, limit time.Duration, waited <-chan struct{}, drain func(last bool)) {
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	select {
	case <-waited:
	case <-j.stopping:
	case <-expired:
		j.request(fmt.Sprintf("timed out after %v; raise timeout_seconds, or use background", limit))
	}
	if !happened(j.stopping) && g.alive() {
		drain(false)
	}
	lingers := !happened(j.stopping) && g.alive()
	if lingers {
		close(j.exited)
	}
	for !happened(j.stopping) && g.alive() {
		select {
		case <-j.stopping:
		case <-time.After(slowPoll):
		}
	}
	if happened(j.stopping) {
		g.terminate()
		for deadline := time.Now().Add(grace); g.alive() && time.Now().Before(deadline); {
			time.Sleep(poll)
		}
	}
	g.close()
	<-waited
	drain(true)
	close(j.gone)
	if !lingers {
		close(j.exited)
	}
}

func (j *job) request(reason string) {
	j.once.Do(func() {
		j.reason = reason
		close(j.stopping)
	})
}

// end stops the job and waits until it is gone.
func (j *job) end(reason string) {
	j.request(reason)
	<-j.gone
	<-j.exited
}

func (j *job) stop() { j.end("") }

func (j *job) failure() string {
	if happened(j.stopping) {
		return j.reason
	}
	return ""
}
