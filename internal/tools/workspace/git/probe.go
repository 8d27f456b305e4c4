package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
)

const (
	// A process's first request waits less for git than later ones, since start-up time is felt.
	waitAtStart = 3 * time.Millisecond
	waitLater   = 40 * time.Millisecond
	// earlyFor is how long the answer asked for at the start counts as the present state.
	earlyFor = time.Second
)

// A State is what is known of the repository.
type State struct {
	// Branch is empty outside a repository, and where only git can tell and has not yet.
	Branch string
	// Checked is set once git has said whether the tree is Dirty. Stale marks an answer from before this question.
	Checked, Dirty, Stale bool
}

// A Probe tells the repository's state to a message, which can't wait long for git.
type Probe struct {
	git   *Git
	ctx   context.Context
	stop  context.CancelFunc
	group sync.WaitGroup

	mu sync.Mutex
	// answered closes when the newest question to git ends. earlyUntil is zero once the first has been used.
	answered   chan struct{}
	earlyUntil time.Time
	last       State
}

// StartProbe asks git at once, in the background. Call [Probe.Close] when done with it.
func (g *Git) StartProbe() *Probe {
	p := &Probe{git: g}
	p.ctx, p.stop = context.WithCancel(context.Background())
	if headFile(g.policy.Root()) != "" {
		p.earlyUntil = time.Now().Add(earlyFor)
		p.ask()
	}
	return p
}

// Close stops git and waits for it.
func (p *Probe) Close() {
	p.mu.Lock()
	p.stop()
	p.mu.Unlock()
	p.group.Wait()
}

// Ask begins to find the state. The function that it returns waits for what is left of a few milliseconds.
func (p *Probe) Ask() func() State {
	head := headFile(p.git.policy.Root())
	if head == "" {
		return func() State { return State{} }
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	wait := waitAtStart
	if time.Now().After(p.earlyUntil) {
		wait = waitLater
		p.ask()
	}
	p.earlyUntil = time.Time{}
	answered, deadline := p.answered, time.Now().Add(wait)
	return func() State {
		select {
		case <-answered:
		case <-time.After(time.Until(deadline)):
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		state := p.last
		state.Stale = state.Checked && !ended(answered)
		state.Branch = plaintext.Line(cmp.Or(branchIn(head), state.Branch), 120)
		return state
	}
}

// ask starts git unless it is running.
func (p *Probe) ask() {
	if p.answered != nil && !ended(p.answered) || p.ctx.Err() != nil {
		return
	}
	answered := make(chan struct{})
	p.answered = answered
	p.group.Go(func() {
		state := p.check()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.last = state
		close(answered)
	})
}

func (p *Probe) check() State {
	ctx, cancel := context.WithTimeout(p.ctx, readPatience)
	defer cancel()
	repo, err := p.git.open(ctx)
	if err != nil {
		return State{}
	}
	branch, changes, err := p.git.wholeStatus(ctx, repo)
	name, _, _ := strings.Cut(strings.TrimPrefix(branch, "No commits yet on "), "...")
	return State{Branch: name, Checked: err == nil, Dirty: len(changes) > 0}
}

func ended(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// headFile finds the HEAD of the repository around dir without starting git. It returns "" outside one.
func headFile(dir string) string {
	for {
		place := filepath.Join(dir, ".git")
		if _, err := os.Lstat(place); err == nil {
			link, _ := disk.ReadFile(place, 8<<10) // a worktree or submodule has a file that names its folder
			if target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: "); ok {
				place = target
			}
			if !filepath.IsAbs(place) {
				place = filepath.Join(dir, place)
			}
			return filepath.Join(place, "HEAD")
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// branchIn returns "" where HEAD is detached, or is a reftable's stand-in.
func branchIn(head string) string {
	data, _ := disk.ReadFile(head, 8<<10)
	name, isBranch := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: refs/heads/")
	if !isBranch || name == ".invalid" {
		return ""
	}
	return name
}
