package undo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
)

// A command that names more than this for removal is run without a copy of any of it.
const (
	maxRemovedFiles = 200
	maxRemovedBytes = 32 << 20
)

// Guard wraps the shell tool, so that undo can bring back the project's files
// that a command names to rm or unlink. No other effect of a command is recorded.
func (j *Journal) Guard(shell agent.Tool) agent.Tool {
	plan := shell.Plan
	shell.Plan = func(ctx context.Context, call *agent.Call) (agent.Action, error) {
		action, err := plan(ctx, call)
		if err != nil || !strings.Contains(action.Command, "rm") && !strings.Contains(action.Command, "unlink") {
			return action, err
		}
		do := action.Do
		action.Do = func(ctx context.Context) (agent.Result, error) {
			defer j.keep(j.filesUnder(removalTargets(action.Command, j.policy.Root())))()
			return do(ctx)
		}
		return action, nil
	}
	return shell
}

// keep records the files as deleted, and returns what withdraws the record of
// each one that is still there. It is best effort: on a full disk, rm must run.
func (j *Journal) keep(paths []policy.Path) (settle func()) {
	if len(paths) == 0 {
		return func() {}
	}
	retracts := map[string]func(){}
	_ = j.locked(func() error {
		turnDir, err := j.openTurn()
		for _, path := range paths {
			if now, _ := Current(path.Abs); now.Exists && err == nil {
				retracts[path.Abs], err = j.note(turnDir, path, now, Version{})
			}
		}
		return err
	})
	return func() {
		_ = j.locked(func() error {
			for abs, retract := range retracts {
				if _, err := os.Lstat(abs); err == nil && retract != nil {
					retract()
				}
			}
			return nil
		})
	}
}

// removalTargets returns the paths that a command may pass to rm, taking each
// from every folder that it may have changed to. Too many do no harm.
func removalTargets(command, root string) (targets []string) {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	dirs := []string{root}
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) < 2 {
			continue
		}
		switch filepath.Base(call.Args[0].Lit()) {
		case "cd":
			if len(dirs) < 16 {
				dirs = append(dirs, expandPaths(call.Args[1:], dirs)...)
			}
		case "rm", "unlink":
			targets = append(targets, expandPaths(call.Args[1:], dirs)...)
		}
	}
	return targets
}

// expandPaths expands quotes, braces and globs. A word that needs a variable
// or a command's output is left out.
func expandPaths(words []*syntax.Word, dirs []string) (paths []string) {
	for _, dir := range dirs {
		config := &expand.Config{Env: expand.ListEnviron("PWD=" + dir), ReadDir2: os.ReadDir, NoUnset: true}
		for _, word := range words {
			if !plain(word) {
				continue
			}
			for field, err := range expand.FieldsSeq(config, word) {
				if err != nil || len(paths) > maxRemovedFiles*len(dirs) {
					break
				}
				if !filepath.IsAbs(field) {
					field = filepath.Join(dir, field)
				}
				paths = append(paths, field)
			}
		}
	}
	return paths
}

func plain(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return false
		}
	}
	return true
}

// filesUnder returns the regular files in the project that the targets cover,
// protected ones aside, or none if they pass the limits.
func (j *Journal) filesUnder(targets []string) (paths []policy.Path) {
	size, seen := int64(0), 0
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		if path, err := j.policy.ResolveWrite(target); err != nil || path.Outside {
			continue
		}
		err := filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
			if seen++; len(paths) > maxRemovedFiles || size > maxRemovedBytes || seen > 20*maxRemovedFiles {
				return errors.New("too much")
			}
			if err != nil || !entry.Type().IsRegular() {
				return nil
			}
			path, err := j.policy.ResolveWrite(name)
			if info, statErr := entry.Info(); err == nil && statErr == nil && !slices.Contains(paths, path) {
				paths, size = append(paths, path), size+info.Size()
			}
			return nil
		})
		if err != nil || len(paths) > maxRemovedFiles || size > maxRemovedBytes {
			return nil
		}
	}
	return paths
}
