package policy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/internal/policy/sandbox"
)

// An enclosure is what the writing sandbox keeps between commands.
type enclosure struct {
	probe   sync.Once
	problem error

	mu      sync.Mutex
	scratch string
	holders int
	// running holds a *watch for each *exec.Cmd that AfterConfined has yet to see.
	running sync.Map
}

// A watch is what must be done when a confined command has ended.
type watch struct {
	// before is the project as the command found it, if the command can write it.
	before *census
	index  string
}

// SandboxError returns nil if the sandbox of the workspace and plan modes works
// here. The first call proves that by trying it.
func (p *Policy) SandboxError() error {
	p.enclosure.probe.Do(func() {
		if p.root == p.home || p.root == filepath.Dir(p.root) {
			p.enclosure.problem = fmt.Errorf("a sandbox that opens %s would guard nothing; start rind in a project's folder", p.root)
			return
		}
		p.enclosure.problem = sandbox.Probe(Shell())
	})
	return p.enclosure.problem
}

// enclose starts cmd in the writing sandbox. The project is a place of the given kind.
func (p *Policy) enclose(ctx context.Context, cmd *exec.Cmd, project sandbox.Kind) error {
	if err := p.SandboxError(); err != nil {
		return err
	}
	scratch, err := p.scratch()
	if err != nil {
		return fmt.Errorf("make the sandbox's scratch space: %w; check TMPDIR", err)
	}
	repo := p.repository()
	layout := sandbox.Layout{Places: p.places(cmd.Path, scratch, repo), Names: strings.Fields(agentSettings)}
	layout.Places = append(layout.Places, sandbox.Place{Kind: project, Path: p.root, Source: p.root, Guarded: true})
	found := p.takeCensus(ctx, p.root)
	around := p.takeCensus(ctx, p.surroundings(layout.Places, repo)...)
	if err := errors.Join(found.err, around.err); err != nil {
		return err
	}
	layout.Hidden = slices.Concat(found.hidden, found.closed, found.sockets, around.hidden, around.closed, around.sockets)
	layout.Frozen = slices.Concat(found.frozen, found.linked)
	for _, dir := range p.ownDirs {
		if !within(p.root, dir) {
			layout.Hidden = append(layout.Hidden, dir)
		}
	}
	w := &watch{}
	if project == sandbox.Writable {
		w.before = found
	}
	if slices.ContainsFunc(layout.Hidden, repo.holds) {
		w.index = p.maskedIndex(ctx, repo)
	}
	if w.index != "" {
		layout.Places = append(layout.Places, sandbox.Place{Path: filepath.Join(repo.dir, "index"), Source: w.index})
	}
	cmd.Env = append(cmd.Environ(), "TMPDIR=/tmp", "TMP=/tmp", "TEMP=/tmp", "XDG_RUNTIME_DIR=/tmp", "GOTMPDIR=/tmp")
	return p.watched(cmd, w, sandbox.Enclose(cmd, layout))
}

// watched keeps w for [Policy.AfterConfined], unless the command failed to start with err.
func (p *Policy) watched(cmd *exec.Cmd, w *watch, err error) error {
	if err != nil {
		w.dropIndex()
		return err
	}
	p.enclosure.running.Store(cmd, w)
	return nil
}

func (w *watch) dropIndex() {
	if w.index != "" {
		_ = os.Remove(w.index)
	}
}

// AfterConfined must follow [Policy.Confine] once no process of cmd is left. It takes out of the
// project what the command made under a forbidden name, and returns a note on that for the model.
func (p *Policy) AfterConfined(cmd *exec.Cmd) (note string) {
	value, ok := p.enclosure.running.LoadAndDelete(cmd)
	if !ok {
		return ""
	}
	w := value.(*watch)
	w.dropIndex()
	if w.before == nil {
		return ""
	}
	return p.sweep(w.before)
}

// scratch returns the folder that holds the sandbox's /tmp and rind's own files for it.
func (p *Policy) scratch() (string, error) {
	e := &p.enclosure
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, err := os.Stat(e.scratch); err == nil {
		return e.scratch, nil
	}
	dir, err := os.MkdirTemp("", "rind-scratch-")
	if err != nil {
		return "", err
	}
	e.scratch, err = filepath.EvalSymlinks(dir)
	return e.scratch, err
}

// HoldScratch keeps the sandbox's scratch space until the matching [Policy.ReleaseScratch].
func (p *Policy) HoldScratch() {
	p.enclosure.mu.Lock()
	defer p.enclosure.mu.Unlock()
	p.enclosure.holders++
}

// ReleaseScratch deletes the scratch space if no one else holds it.
func (p *Policy) ReleaseScratch() {
	e := &p.enclosure
	e.mu.Lock()
	defer e.mu.Unlock()
	e.holders--
	if e.holders > 0 || e.scratch == "" {
		return
	}
	// Some tools leave folders that can't be written, and so can't be emptied.
	_ = filepath.WalkDir(e.scratch, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(e.scratch)
	e.scratch = ""
}
