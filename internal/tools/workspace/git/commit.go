package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/child"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/safegit"
)

const (
	maxHookOutput  = 16 << 10
	commitPatience = 10 * time.Minute
)

type commitArguments struct {
	Message string   `json:"message"`
	Paths   []string `json:"paths,omitempty"`
}

// A commit is the changes chosen for one.
type commit struct {
	message string
	changes []change
	// files counts the changes, with both ends of a rename as one.
	files int
	// index is set when the commit takes the index as it is, not the working tree's files.
	index     bool
	protected []string
}

func (g *Git) planCommit(ctx context.Context, _ *agent.Call, args commitArguments) (agent.Action, error) {
	if strings.TrimSpace(args.Message) == "" {
		return agent.Action{}, errors.New("the message is empty; say what the change does")
	}
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	repo, err := g.open(ctx)
	if err != nil {
		return agent.Action{}, err
	}
	c, err := g.choose(ctx, repo, args)
	if err != nil {
		return agent.Action{}, err
	}
	diff, err := c.preview(ctx, repo)
	if err != nil {
		return agent.Action{}, err
	}
	c.files = len(c.changes) - countRenames(diff)
	action := agent.Action{
		Effect:  policy.Commit,
		Summary: fmt.Sprintf("Commit %s: %s", plaintext.Count(c.files, "file"), plaintext.Line(args.Message, 200)),
		Diff:    diff,
		Do:      func(ctx context.Context) (agent.Result, error) { return g.commit(ctx, c) },
	}
	for _, changed := range c.changes {
		action.Paths = append(action.Paths, changed.abs)
	}
	return action, nil
}

func (g *Git) choose(ctx context.Context, repo *safegit.Repo, args commitArguments) (commit, error) {
	c := commit{message: args.Message}
	var pathspecs []string
	for _, path := range args.Paths {
		resolved, err := g.policy.Find(path)
		if err != nil {
			return c, err
		}
		// A link is committed as a link, so only its folder is resolved.
		if dir, err := g.policy.Find(filepath.Dir(path)); err == nil {
			own := filepath.Join(dir.Abs, filepath.Base(path))
			if info, err := os.Lstat(own); err == nil && info.Mode()&os.ModeSymlink != 0 {
				resolved.Rel = own
			}
		}
		pathspecs = append(pathspecs, ":(literal)"+resolved.Rel)
	}
	_, changes, err := status(ctx, repo, "all", pathspecs...)
	if err != nil {
		return c, err
	}
	c.index = len(args.Paths) == 0 && slices.ContainsFunc(changes, change.staged)
	for _, changed := range changes {
		_, err := g.policy.Resolve(changed.abs)
		switch protected := errors.Is(err, policy.ErrProtected); {
		case c.index && !changed.staged():
		case c.index && protected:
			return c, fmt.Errorf("%s is staged but protected, and rind never commits such a file; name the paths to commit", g.show(changed.abs))
		case !c.index && len(args.Paths) == 0 && !filepath.IsLocal(g.show(changed.abs)):
		case protected:
			c.protected = append(c.protected, g.show(changed.abs))
		default:
			c.changes = append(c.changes, changed)
		}
	}
	if len(c.changes) == 0 {
		notes := note("protected, so left out", c.protected) + g.inSubmodules(ctx, repo)
		return c, errors.New(strings.TrimSpace("there is nothing to commit; git_status lists the changes " + notes))
	}
	return c, nil
}

// commit runs the user's own git, with their hooks and identity.
func (g *Git) commit(ctx context.Context, c commit) (agent.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, commitPatience)
	defer cancel()
	args := []string{"commit", "--message", c.message}
	var all, fresh []change
	if !c.index {
		all = c.changes
		fresh = slices.DeleteFunc(slices.Clone(all), func(c change) bool { return !c.untracked() })
	}
	if len(fresh) > 0 {
		if _, err := g.run(ctx, fresh, "add", "--intent-to-add"); err != nil {
			return agent.Result{}, err
		}
	}
	out, err := g.run(ctx, all, args...)
	if err != nil {
		if len(fresh) > 0 {
			_, _ = g.run(context.WithoutCancel(ctx), fresh, "rm", "--cached", "--force", "--quiet")
		}
		return agent.Result{}, err
	}
	return agent.Result{Content: out + g.leftOut(ctx), Summary: "committed " + plaintext.Count(c.files, "file")}, nil
}

// leftOut names what is still changed after a commit, which includes what its hooks changed.
func (g *Git) leftOut(ctx context.Context) string {
	const unknown = "[git could not say what was left out; try git_status]\n"
	repo, err := g.open(ctx)
	if err != nil {
		return unknown
	}
	_, changes, err := status(ctx, repo, "all", ".")
	if err != nil {
		return unknown
	}
	var protected, untracked, unstaged, staged []string
	for _, c := range changes {
		switch name := g.show(c.abs); {
		case g.policy.Protected(c.abs):
			protected = append(protected, name)
		case c.untracked():
			untracked = append(untracked, name)
		case c.staged():
			staged = append(staged, name)
		default:
			unstaged = append(unstaged, name)
		}
	}
	return plaintext.Clean(note("untracked, so left out", untracked) + note("unstaged, so left out", unstaged) +
		note("staged, but not committed", staged) + note("protected, so left out", protected) + g.inSubmodules(ctx, repo))
}

func (g *Git) run(ctx context.Context, files []change, args ...string) (string, error) {
	var list strings.Builder
	for _, file := range files {
		list.WriteString(file.pathspec() + "\x00")
	}
	if len(files) > 0 {
		args = append(args, "--pathspec-from-file=-", "--pathspec-file-nul")
	}
	out := child.NewTail(maxHookOutput)
	cmd := child.Command(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.policy.Root(), g.policy.CommandEnviron(), strings.NewReader(list.String()), out, out
	// A hook may leave a process holding the pipe, though the commit is made.
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		return "", fmt.Errorf("git %s: %w\n%s", args[0], err, plaintext.Clean(out.String()))
	}
	return plaintext.Clean(out.String()), nil
}
