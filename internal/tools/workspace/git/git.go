// Package git gives the model the project's repository: status, diff and commit.
package git

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/safegit"
)

const readPatience = time.Minute

// Git is the tool set for the repository around a project.
type Git struct {
	policy *policy.Policy
	// savedDir takes output that is cut. With none, the rest is dropped.
	savedDir string
}

// New returns the tool set.
func New(p *policy.Policy) *Git { return &Git{policy: p} }

// Tools returns git_status, git_diff and git_commit.
func (g *Git) Tools() []agent.Tool {
	status := agent.NewTool("git_status", "Branch and changed files.", g.statusTool)
	diff := agent.NewPlannedTool("git_diff", "Unstaged or staged changes; with ref (HEAD, A..B), all since it, new files too.", g.planDiff)
	status.Concurrent, diff.Concurrent = true, true
	commit := agent.NewPlannedTool("git_commit",
		"Commit paths; without them what is staged, else every change. Only when asked to.", g.planCommit)
	commit.Traits = agent.Traits{Writes: agent.WritesAnything, Kind: agent.KindExecute} // git's hooks may change any file
	reads := agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindRead}
	return []agent.Tool{status.With(reads), diff.With(reads), commit}
}

func (g *Git) open(ctx context.Context) (*safegit.Repo, error) {
	return safegit.Open(ctx, g.policy.Root(), g.policy.Environ())
}

// A change is an entry of git's status.
type change struct {
	// code is the state in the index, then in the working tree.
	code string
	// name is relative to the repository, and abs is the same file.
	name, abs string
	// submodule is set on a change inside one, to which name is then relative.
	submodule bool
}

func changeOf(repo *safegit.Repo, code, name string) change {
	return change{code: code, name: name, abs: filepath.Join(repo.Top, name)}
}

func (c change) untracked() bool { return c.code == "??" }

func (c change) staged() bool { return c.code[0] != ' ' && !c.untracked() }

func (c change) pathspec() string { return ":(top,literal)" + c.name }

// status takes "normal" or "all" for how to list new folders.
func status(ctx context.Context, repo *safegit.Repo, untracked string, pathspecs ...string) (branch string, changes []change, err error) {
	out, err := repo.Output(ctx, append([]string{"status", "--porcelain", "-z", "--branch", "--no-renames",
		"--ignore-submodules=dirty", "--untracked-files=" + untracked, "--"}, pathspecs...)...)
	for entry := range strings.SplitSeq(out, "\x00") {
		if rest, ok := strings.CutPrefix(entry, "## "); ok {
			branch = rest
		} else if len(entry) > 3 {
			changes = append(changes, changeOf(repo, entry[:2], entry[3:]))
		}
	}
	return branch, changes, err
}

func (g *Git) show(abs string) string {
	if rel, err := filepath.Rel(g.policy.Root(), abs); err == nil {
		return filepath.ToSlash(rel)
	}
	return abs
}

func describe(branch string, changes []change) string {
	name, tracking, _ := strings.Cut(strings.TrimPrefix(branch, "No commits yet on "), "...")
	if _, counts, ok := strings.Cut(tracking, " ["); ok {
		name += ", " + strings.TrimSuffix(counts, "]")
	}
	if name = plaintext.Line(name, 120); len(changes) == 0 {
		return name + ", clean"
	}
	return fmt.Sprintf("%s, %d changed", name, len(changes))
}

// Summary returns a line such as "main, ahead 1, 3 changed". It is empty outside a repository.
func (g *Git) Summary(ctx context.Context) string {
	repo, err := g.open(ctx)
	if err != nil {
		return ""
	}
	branch, changes, err := g.wholeStatus(ctx, repo)
	if err != nil {
		return ""
	}
	return describe(branch, changes)
}

func (g *Git) statusTool(ctx context.Context, _ *agent.Call, _ struct{}) (agent.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	repo, err := g.open(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	branch, changes, err := g.wholeStatus(ctx, repo)
	if err != nil {
		return agent.Result{}, err
	}
	out := &clipped{limit: maxSaved}
	fmt.Fprintf(out, "## %s\n", branch)
	for _, c := range changes {
		note := ""
		if g.policy.Protected(c.abs) {
			note = " (protected)"
		} else if strings.HasSuffix(c.name, "/") {
			note = "/"
		}
		if c.submodule {
			note += " (in a submodule)"
		}
		fmt.Fprintf(out, "%s %s%s\n", c.code, g.show(c.abs), note)
	}
	if len(changes) == 0 {
		fmt.Fprintln(out, "clean")
	}
	return agent.Result{Content: g.fit(out), Summary: describe(branch, changes)}, nil
}

func writeDiff(ctx context.Context, repo *safegit.Repo, out io.Writer, against, pathspecs []string) error {
	args := append([]string{"diff", "--src-prefix=a/", "--dst-prefix=b/"}, safegit.DiffOptions()...)
	return repo.Run(ctx, out, append(append(append(args, against...), "--"), pathspecs...)...)
}
