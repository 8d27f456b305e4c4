package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	shortSteps = 50
	longSteps  = 1000
	// settle lets the agent before, whose terminal was just closed, finish exiting.
	settle = time.Second
)

// A bench is an agent in a scratch home and repository, and its samples.
type bench struct {
	agent
	model     *model
	dir, work string
	samples   map[figure][]float64
}

func newBench(ctx context.Context, a agent, m *model, dir string) (*bench, error) {
	b := &bench{agent: a, model: m, dir: dir, work: filepath.Join(dir, "work"), samples: map[figure][]float64{}}
	var err error
	b.path, err = filepath.Abs(a.path)
	if err != nil {
		return nil, err
	}
	home := filepath.Join(dir, "home")
	// The proxy is the model, which turns away whatever an agent would send elsewhere.
	b.env = append(b.env, "PATH="+os.Getenv("PATH"), "HOME="+home, "SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color",
		"DO_NOT_TRACK=1", "HTTPS_PROXY="+m.URL, "NO_PROXY=127.0.0.1")
	configPath := filepath.Join(home, a.configPath)
	configDir := filepath.Join(home, filepath.Dir(a.configPath))
	if err := errors.Join(os.MkdirAll(b.work, 0o755), os.MkdirAll(configDir, 0o755), b.writeFiles(shortSteps)); err != nil {
		return nil, err
	}
	if a.config != "" {
		if err := os.WriteFile(configPath, []byte(strings.ReplaceAll(a.config, "$WORK", b.work)), 0o644); err != nil {
			return nil, err
		}
	}
	if _, err := b.output(ctx, "git", "init", "-q"); err != nil {
		return nil, err
	}
	if a.setup != nil {
		if _, err := b.output(ctx, b.path, a.setup...); err != nil {
			return nil, err
		}
	}
	_, err = b.converse(ctx, 0) // a first run fills caches
	return b, err
}

func (b *bench) file(step int) string { return filepath.Join(b.work, fmt.Sprintf("f%04d.txt", step)) }

// writeFiles gives each step a file of its own, so that no cache or repeat guard comes into play.
func (b *bench) writeFiles(count int) error {
	for step := range count {
		if err := os.WriteFile(b.file(step), []byte(fileText+"\n"+strings.Repeat("an ordinary line of text\n", 10)), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = b.work, b.env
	return cmd
}

func (b *bench) output(ctx context.Context, program string, args ...string) (string, error) {
	out, err := b.command(ctx, program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out), nil
}

// A step is one request of a conversation.
type step struct {
	// wait is the agent's own time: since it started, or since it was last answered.
	wait  time.Duration
	bytes int
	// peak is the most memory that it has held so far, in megabytes.
	peak float64
}

// converse runs the agent headless, and has it read so many files, one a step.
func (b *bench) converse(ctx context.Context, reads int) ([]step, error) {
	if reads > shortSteps {
		if err := b.writeFiles(reads); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	var out bytes.Buffer
	cmd := b.command(ctx, b.path, b.headless...)
	cmd.Stdout, cmd.Stderr = &out, &out

	var mu sync.Mutex
	var steps []step
	var since time.Time
	var worked int
	b.model.answer.Store(new(answerer(func(body []byte, arrived time.Time) (tool, arguments string) {
		mu.Lock()
		defer mu.Unlock()
		if len(steps) < reads {
			tool, arguments = b.call(b.file(len(steps)))
		} else {
			worked = bytes.Count(body, []byte(fileText))
		}
		steps = append(steps, step{arrived.Sub(since), len(body), peakMemory(cmd.Process.Pid)})
		since = time.Now()
		return tool, arguments
	})))
	defer b.model.answer.Store(nil)
	mu.Lock()
	since = time.Now()
	err := cmd.Start()
	mu.Unlock()
	if err == nil {
		err = cmd.Wait()
	}
	mu.Lock()
	defer mu.Unlock()
	if err != nil || len(steps) != reads+1 || worked < reads {
		return nil, errors.Join(err, fmt.Errorf("%d requests held %d of %d files; it printed:\n%.2000s", len(steps), worked, reads, &out))
	}
	return steps, nil
}

// peakMemory sums the high-water marks of a process and those under it.
func peakMemory(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // a child may have ended
	if _, rest, found := bytes.Cut(status, []byte("VmHWM:")); found {
		_, _ = fmt.Sscan(string(rest), &megabytes)
		megabytes /= 1024
	}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			if _, err := fmt.Sscan(field, &pid); err == nil {
				megabytes += peakMemory(pid)
			}
		}
	}
	return megabytes
}

// inputBox times the terminal UI in a tmux of its own, which answers the
// queries that a real terminal would.
func (b *bench) inputBox(ctx context.Context) (time.Duration, error) {
	tmux := func(args ...string) (string, error) {
		return b.output(ctx, "tmux", append([]string{"-f", os.DevNull, "-S", filepath.Join(b.dir, "tmux")}, args...)...)
	}
	if _, err := tmux("new-session", "-d", "-x", "120", "-y", "40", "cat"); err != nil {
		return 0, err
	}
	defer tmux("kill-server") //nolint:errcheck // It fails only if tmux has ended already.
	start := time.Now()
	screen, err := tmux(append([]string{"respawn-pane", "-k", b.path}, b.screen...)...)
	for err == nil && !strings.Contains(screen, b.ready) {
		if time.Since(start) > time.Minute {
			return 0, fmt.Errorf("no input box after a minute; the screen shows:\n%s", screen)
		}
		time.Sleep(3 * time.Millisecond)
		screen, err = tmux("capture-pane", "-p")
	}
	return time.Since(start), err
}

// sample measures each figure once.
func (b *bench) sample(ctx context.Context) error {
	time.Sleep(settle)
	steps, err := b.converse(ctx, shortSteps)
	if err != nil {
		return err
	}
	box, err := b.inputBox(ctx)
	for f, value := range map[figure]float64{
		startTime: milliseconds(steps[0].wait), stepTime: medianWait(steps[1:]), memory: steps[shortSteps].peak,
		requestSize: float64(steps[0].bytes), boxTime: milliseconds(box),
	} {
		b.samples[f] = append(b.samples[f], value)
	}
	return err
}
