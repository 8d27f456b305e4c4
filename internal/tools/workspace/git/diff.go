package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/policy/safegit"
)

type diffArguments struct {
	Ref    string `json:"ref,omitempty"`
	Staged bool   `json:"staged,omitempty"`
	Path   string `json:"path,omitempty"`
}

func (g *Git) planDiff(_ context.Context, _ *agent.Call, args diffArguments) (agent.Action, error) {
	path, err := g.policy.Resolve(args.Path)
	if err != nil {
		return agent.Action{}, err
	}
	if args.Staged && strings.Contains(args.Ref, "..") {
		return agent.Action{}, fmt.Errorf("%q compares two commits, so leave staged out", args.Ref)
	}
	return agent.Action{Effect: policy.Read, Paths: []string{path.Abs}, Summary: "Show the changes in " + path.Rel,
		Do: func(ctx context.Context) (agent.Result, error) { return g.diff(ctx, args, ":(literal)"+path.Rel) }}, nil
}

func (g *Git) diff(ctx context.Context, args diffArguments, pathspec string) (agent.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	repo, err := g.open(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	against, err := revisions(ctx, repo, args.Ref)
	if err != nil {
		return agent.Result{}, err
	}
	notes := ""
	switch {
	case args.Staged:
		against = append(against, "--cached")
	case len(against) == 0:
		notes, err = g.notUnstaged(ctx, repo, pathspec)
	case len(against) == 1:
		var remove func()
		repo, notes, remove, err = g.withNewFiles(ctx, repo, pathspec)
		defer remove()
	}
	if err != nil {
		return agent.Result{}, err
	}
	result, err := g.compare(ctx, repo, against, pathspec)
	result.Content += plaintext.Clean(notes)
	return result, err
}

// compare shows a diff without its protected files.
func (g *Git) compare(ctx context.Context, repo *safegit.Repo, against []string, pathspec string) (agent.Result, error) {
	var list strings.Builder
	if err := writeDiff(ctx, repo, &list, append([]string{"--numstat", "-z", "--no-renames"}, against...), []string{pathspec}); err != nil {
		return agent.Result{}, err
	}
	pathspecs := []string{pathspec}
	var protected []string
	shown := 0
	for entry := range strings.SplitSeq(list.String(), "\x00") {
		fields := strings.SplitN(entry, "\t", 3)
		if len(fields) < 3 {
			continue
		}
		if c := changeOf(repo, "  ", fields[2]); g.policy.Protected(c.abs) {
			protected = append(protected, g.show(c.abs))
			pathspecs = append(pathspecs, ":(top,literal,exclude)"+c.name)
		} else {
			shown++
		}
	}
	out := &clipped{limit: maxSaved}
	if shown > 0 {
		if err := writeDiff(ctx, repo, out, append([]string{"--find-renames"}, against...), pathspecs); err != nil {
			return agent.Result{}, err
		}
	}
	text := cmp.Or(g.fit(out), "no changes\n") + plaintext.Clean(note("protected, so left out", protected))
	return agent.Result{Content: text, Summary: plaintext.Count(shown-countRenames(out.String()), "file") + " changed"}, nil
}

// notUnstaged names the changes that a diff of unstaged ones lacks.
func (g *Git) notUnstaged(ctx context.Context, repo *safegit.Repo, pathspec string) (string, error) {
	_, changes, err := status(ctx, repo, "normal", pathspec)
	var untracked, staged []string
	for _, c := range changes {
		switch {
		case c.untracked():
			untracked = append(untracked, g.show(c.abs))
		case c.staged():
			staged = append(staged, g.show(c.abs))
		}
	}
	notes := note("untracked, so not shown", untracked) + note("with staged changes", staged)
	if notes != "" {
		notes += "[ref HEAD shows these too]\n"
	}
	return notes, err
}

// revisions turns a ref, A..B or A...B into ids, so that git never takes the model's text for an option.
func revisions(ctx context.Context, repo *safegit.Repo, ref string) ([]string, error) {
	if ref == "" {
		return nil, nil
	}
	from, to, isRange := strings.Cut(ref, "..")
	first, err := commitID(ctx, repo, cmp.Or(from, "HEAD"))
	if err != nil && ref == "HEAD" { // there is no commit yet
		first, err = repo.Output(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	if err != nil || !isRange {
		return []string{strings.TrimSpace(first)}, err
	}
	to, sinceFork := strings.CutPrefix(to, ".")
	second, err := commitID(ctx, repo, cmp.Or(to, "HEAD"))
	if err == nil && sinceFork {
		first, err = repo.Output(ctx, "merge-base", first, second)
	}
	return []string{strings.TrimSpace(first), second}, err
}

// commitID takes only commits: a tree or a blob would show a protected file under another name.
func commitID(ctx context.Context, repo *safegit.Repo, ref string) (string, error) {
	id, err := repo.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	id = strings.TrimSpace(id)
	if err != nil || strings.Trim(id, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%q names no commit; give a branch, tag or id, as in HEAD, HEAD~2 or main...HEAD", ref)
	}
	if kind, err := repo.Output(ctx, "cat-file", "-t", id); err != nil || kind != "commit\n" {
		return "", fmt.Errorf("%q is not a commit; give a file as path", ref)
	}
	return id, nil
}
