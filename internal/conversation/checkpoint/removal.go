package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rind/rind/internal/policy"
)

// A command that names more than this for removal is run without a copy of the ignored files among it.
const (
	maxRemovedFiles = 200
	maxRemovedBytes = 32 << 20
)

// removedBy returns the absolute paths of the project's files that a command names
// to rm or unlink, and of their folders. These are kept even if they are ignored.
func (s *Store) removedBy(command string) map[string]bool {
	if !strings.Contains(command, "rm") && !strings.Contains(command, "unlink") {
		return nil
	}
	root := s.policy.Root()
	named := map[string]bool{}
	for _, path := range s.filesUnder(removalTargets(command, root)) {
		for abs := path.Abs; len(abs) > len(root); abs = filepath.Dir(abs) {
			named[abs] = true
		}
	}
	return named
}

// endangersObjects reports whether a command may delete objects of the repository.
func endangersObjects(command string) bool {
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"/", r) })
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	prunes := has("git") && has("gc", "prune", "repack", "filter-branch", "filter-repo")
	return prunes || has("rm", "mv") && has(".git")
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
			if !isLiteral(word) {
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

func isLiteral(word *syntax.Word) bool {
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
func (s *Store) filesUnder(targets []string) (paths []policy.Path) {
	size, seen := int64(0), 0
	tooMuch := func() bool {
		return len(paths) > maxRemovedFiles || size > maxRemovedBytes || seen > 20*maxRemovedFiles
	}
	visit := func(name string, entry fs.DirEntry, err error) error {
		seen++
		if tooMuch() {
			return fs.SkipAll
		}
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		path, err := s.policy.ResolveWrite(name)
		info, statErr := entry.Info()
		if err == nil && statErr == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
			size += info.Size()
		}
		return nil
	}
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		if path, err := s.policy.ResolveWrite(target); err == nil && !path.Outside {
			_ = filepath.WalkDir(target, visit) // visit returns no error
		}
	}
	if tooMuch() {
		return nil
	}
	return paths
}
