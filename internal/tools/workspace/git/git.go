// Package git gives the model the project's repository: status, diff and commit.
package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/safegit"
)

const (
	maxOutput    = 40 << 10
	readPatience = time.Minute
)

// Git is the tool set for the repository around a project.
type Git struct{ policy *policy.Policy }

// New returns the tool set.
func New(p *policy.Policy) *Git { return &Git{policy: p} }

// Tools returns git_status, git_diff and git_commit.
func (g *Git) Tools() []agent.Tool {
	status := agent.NewTool("git_status", "Branch and changed files.", g.statusTool)
	diff := agent.NewPlannedTool("git_diff", "Unstaged changes, or staged ones.", g.planDiff)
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
			changes = append(changes, change{code: entry[:2], name: entry[3:], abs: filepath.Join(repo.Top, entry[3:])})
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
	branch, changes, err := status(ctx, repo, "normal", ".")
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
	branch, changes, err := status(ctx, repo, "normal", ".")
	if err != nil {
		return agent.Result{}, err
	}
	out := &clipped{limit: maxOutput}
	fmt.Fprintf(out, "## %s\n", branch)
	for _, c := range changes {
		note := ""
		if g.policy.Protected(c.abs) {
			note = " (protected)"
		} else if strings.HasSuffix(c.name, "/") {
			note = "/"
		}
		fmt.Fprintf(out, "%s %s%s\n", c.code, g.show(c.abs), note)
	}
	if len(changes) == 0 {
		fmt.Fprintln(out, "clean")
	}
	return agent.Result{Content: plaintext.Clean(out.String()), Summary: describe(branch, changes)}, nil
}

type diffArguments struct {
	Staged bool   `json:"staged,omitempty"`
	Path   string `json:"path,omitempty"`
}

func (g *Git) planDiff(_ context.Context, _ *agent.Call, args diffArguments) (agent.Action, error) {
	path, err := g.policy.Resolve(args.Path)
	if err != nil {
		return agent.Action{}, err
	}
	return agent.Action{Effect: policy.Read, Paths: []string{path.Abs}, Summary: "Show the changes in " + path.Rel,
		Do: func(ctx context.Context) (agent.Result, error) { return g.diff(ctx, args.Staged, path) }}, nil
}

func (g *Git) diff(ctx context.Context, staged bool, path policy.Path) (agent.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	repo, err := g.open(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	pathspecs := []string{":(literal)" + path.Rel}
	_, changes, err := status(ctx, repo, "normal", pathspecs...)
	if err != nil {
		return agent.Result{}, err
	}
	var protected, untracked []string
	shown := 0
	for _, c := range changes {
		switch {
		case c.untracked():
			untracked = append(untracked, g.show(c.abs))
		case staged && !c.staged() || !staged && c.code[1] == ' ':
		case g.policy.Protected(c.abs):
			protected = append(protected, g.show(c.abs))
			pathspecs = append(pathspecs, ":(top,literal,exclude)"+c.name)
		default:
			shown++
		}
	}
	out := &clipped{limit: maxOutput}
	var against []string
	if staged {
		against = []string{"--cached"}
	}
	if shown == 0 {
		fmt.Fprintln(out, "no changes")
	} else if err := writeDiff(ctx, repo, out, against, pathspecs); err != nil {
		return agent.Result{}, err
	}
	content := out.String() + note("protected, so left out", protected)
	if !staged {
		content += note("untracked, so not shown", untracked)
	}
	return agent.Result{Content: plaintext.Clean(content), Summary: plaintext.Count(shown, "file") + " changed"}, nil
}

func writeDiff(ctx context.Context, repo *safegit.Repo, out *clipped, against, pathspecs []string) error {
	args := append([]string{"diff", "--src-prefix=a/", "--dst-prefix=b/"}, safegit.DiffOptions()...)
	return repo.Run(ctx, out, append(append(append(args, against...), "--"), pathspecs...)...)
}

func note(label string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("[%s: %s]\n", label, plaintext.Line(strings.Join(names, ", "), 500))
}

// clipped keeps the whole lines among the first bytes written to it.
type clipped struct {
	limit, total int
	kept         []byte
}

func (c *clipped) Write(p []byte) (int, error) {
	c.total += len(p)
	c.kept = append(c.kept, p[:min(len(p), c.limit-len(c.kept))]...)
	return len(p), nil
}

func (c *clipped) String() string {
	text := string(c.kept)
	if c.total <= c.limit {
		return text
	}
	text = text[:strings.LastIndexByte(text, '\n')+1]
	return fmt.Sprintf("%s[%d bytes left out; name a path to see less at once]\n", text, c.total-len(text))
}
