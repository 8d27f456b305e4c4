package policy

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/child"
)

// A repository is where git keeps the project. It is zero if git doesn't.
type repository struct {
	// top is the work tree. In a linked one, dir has its index and common has the objects.
	top, dir, common string
}

func (r repository) holds(path string) bool { return r.top != "" && within(r.top, path) }

// repository stops short of the home folder: opening a repository of dotfiles would open all of it.
func (p *Policy) repository() repository {
	for top := p.root; top != filepath.Dir(top) && (top == p.root || !within(top, p.home)); top = filepath.Dir(top) {
		dir, err := filepath.EvalSymlinks(filepath.Join(top, ".git"))
		if err != nil {
			continue
		}
		dir = pointedTo(dir, "gitdir: ", dir)
		common := pointedTo(filepath.Join(dir, "commondir"), "", dir)
		_, noHead := os.Stat(filepath.Join(dir, "HEAD"))
		_, noObjects := os.Stat(filepath.Join(common, "objects"))
		if noHead == nil && noObjects == nil {
			return repository{top: top, dir: dir, common: common}
		}
	}
	return repository{}
}

// pointedTo returns the folder that one of git's files names after prefix, or else fallback.
func pointedTo(file, prefix, fallback string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPath {
		return fallback
	}
	text, _ := os.ReadFile(file)
	path := strings.TrimPrefix(strings.TrimSpace(string(text)), prefix)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return fallback
	}
	return path
}

// maskedIndex returns a copy of git's index that takes the protected files to be unchanged, or "" if it tracks none.
// With the real one, git calls a file that it can't open modified, and a diff fails.
func (p *Policy) maskedIndex(ctx context.Context, repo repository) string {
	index := filepath.Join(repo.dir, "index")
	info, err := os.Stat(index)
	if err != nil {
		return ""
	}
	tracked, _ := p.onIndex(ctx, repo, index, "", "ls-files", "-z")
	var protected strings.Builder
	for name := range strings.SplitSeq(string(tracked), "\x00") {
		if name != "" && p.Protected(filepath.Join(repo.top, name)) {
			protected.WriteString(name + "\x00")
		}
	}
	if protected.Len() == 0 {
		return ""
	}
	scratch, err := p.scratch()
	if err != nil {
		return ""
	}
	masked := filepath.Join(scratch, "index-"+rand.Text())
	// The index's own time tells git which files may have changed unseen.
	if copyFile(index, masked) != nil || os.Chtimes(masked, info.ModTime(), info.ModTime()) != nil {
		return ""
	}
	if _, err := p.onIndex(ctx, repo, masked, protected.String(), "update-index", "--assume-unchanged", "-z", "--stdin"); err != nil {
		_ = os.Remove(masked)
		return ""
	}
	return masked
}

// onIndex runs git outside the sandbox, so hooks and the file monitor are off.
func (p *Policy) onIndex(ctx context.Context, repo repository, index, input string, args ...string) ([]byte, error) {
	options := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.splitIndex=false"}
	cmd := child.Command(ctx, "git", append(options, args...)...)
	cmd.Dir = repo.top
	cmd.Env = append(p.Environ(), "GIT_INDEX_FILE="+index)
	cmd.Stdin = strings.NewReader(input)
	return cmd.Output()
}

// mayEnterAnotherRepository reports whether git may run where an index named in the environment would be the wrong one.
func (p *Policy) mayEnterAnotherRepository(ctx context.Context, command string, repo repository) bool {
	moves := slices.ContainsFunc([]string{"cd ", "pushd ", "-C", "--git-dir", "-execdir"}, func(word string) bool {
		return strings.Contains(command, word)
	})
	return moves && slices.ContainsFunc(p.takeCensus(ctx, p.root).frozen, func(path string) bool {
		return filepath.Base(path) == ".git" && filepath.Dir(path) != repo.top
	})
}
