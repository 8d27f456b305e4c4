package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/policy/safegit"
)

// A submodule has a name from its parent's top, with slashes.
type submodule struct {
	name string
	repo *safegit.Repo
}

// submodules returns those that are checked out in the project. Git is never left to
// enter one: each is opened by itself, so that its own configuration is disarmed.
func (g *Git) submodules(ctx context.Context, repo *safegit.Repo) (found []submodule, _ error) {
	if !disk.Exists(filepath.Join(repo.Top, ".gitmodules")) {
		return nil, nil
	}
	index, err := repo.Output(ctx, "ls-files", "--stage", "--full-name", "-z")
	if err != nil {
		return nil, err
	}
	last := "" // a conflict lists a name more than once
	for entry := range strings.SplitSeq(index, "\x00") {
		_, name, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(entry, "160000 ") || name == last {
			continue
		}
		last = name
		dir := filepath.Join(repo.Top, name)
		if !filepath.IsLocal(name) || dir == repo.Top || !disk.Exists(filepath.Join(dir, ".git")) {
			continue
		}
		inner, err := safegit.Open(ctx, dir, g.policy.Environ())
		if err != nil {
			return nil, fmt.Errorf("submodule %s: %w", g.show(dir), err)
		}
		if inner.Top == dir {
			found = append(found, submodule{name: name, repo: inner})
		}
	}
	return found, nil
}

// wholeStatus is the status of the project, with the changes inside its submodules.
func (g *Git) wholeStatus(ctx context.Context, repo *safegit.Repo) (branch string, changes []change, err error) {
	branch, changes, err = status(ctx, repo, "normal", ".")
	if err != nil {
		return branch, nil, err
	}
	inner, err := g.submoduleChanges(ctx, repo)
	return branch, append(changes, inner...), err
}

func (g *Git) submoduleChanges(ctx context.Context, repo *safegit.Repo) (all []change, _ error) {
	subs, err := g.submodules(ctx, repo)
	if err != nil {
		return nil, err
	}
	for _, sub := range subs {
		_, changes, err := g.wholeStatus(ctx, sub.repo)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			c.submodule = true
			all = append(all, c)
		}
	}
	return all, nil
}

// inSubmodules names the changes that a commit of repo can't hold.
func (g *Git) inSubmodules(ctx context.Context, repo *safegit.Repo) string {
	changes, _ := g.submoduleChanges(ctx, repo) // git_status reports the failure
	var names []string
	for _, c := range changes {
		names = append(names, g.show(c.abs))
	}
	return note("in a submodule, so commit there with a command", names)
}

// diffSubmodules compares each submodule with the commit that its parent records. Between
// two commits the parent's diff is whole: it shows which commit each submodule was at.
func (g *Git) diffSubmodules(ctx context.Context, c *comparison, repo *safegit.Repo, prefix string, against []string) error {
	if len(against) > 1 {
		return nil
	}
	subs, err := g.submodules(ctx, repo)
	if err != nil {
		return err
	}
	for _, sub := range subs {
		if !disk.Within(c.path, sub.repo.Top) && !disk.Within(sub.repo.Top, c.path) {
			continue
		}
		var since []string
		if len(against) == 1 {
			since = []string{sub.commitAt(ctx, repo, against[0])}
		}
		if err := g.diffRepo(ctx, c, sub.repo, prefix+sub.name+"/", since); err != nil {
			return err
		}
	}
	return nil
}

// commitAt returns the submodule's commit as of one of its parent's, or HEAD if it was added since or lacks that commit.
func (s submodule) commitAt(ctx context.Context, parent *safegit.Repo, commit string) string {
	recorded, err := parent.Output(ctx, "rev-parse", "--verify", "--quiet", commit+":"+s.name)
	if err != nil {
		return "HEAD"
	}
	id, err := commitID(ctx, s.repo, strings.TrimSpace(recorded))
	if err != nil {
		return "HEAD"
	}
	return id
}
