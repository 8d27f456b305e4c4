package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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
	path, err := g.policy.Find(args.Path)
	if err != nil {
		return agent.Action{}, err
	}
	if args.Staged && strings.Contains(args.Ref, "..") {
		return agent.Action{}, fmt.Errorf("%q compares two commits, so leave staged out", args.Ref)
	}
	return agent.Action{Effect: policy.Read, Paths: []string{path.Abs}, Summary: "Show the changes in " + path.Rel,
		Do: func(ctx context.Context) (agent.Result, error) { return g.diff(ctx, args, path.Abs) }}, nil
}

// A comparison gathers one diff from a repository and its submodules.
type comparison struct {
	staged bool
	// path is the absolute path that it covers.
	path  string
	out   *clipped
	notes string
	files int
}

func (g *Git) diff(ctx context.Context, args diffArguments, path string) (agent.Result, error) {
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
	c := &comparison{staged: args.Staged, path: path, out: &clipped{limit: maxSaved}}
	if err := g.diffRepo(ctx, c, repo, "", against); err != nil {
		return agent.Result{}, err
	}
	text := cmp.Or(g.fit(c.out), "no changes\n") + plaintext.Clean(c.notes)
	return agent.Result{Content: text, Summary: plaintext.Count(c.files-countRenames(c.out.String()), "file") + " changed"}, nil
}

// diffRepo adds a repository's changes, with prefix before their names.
func (g *Git) diffRepo(ctx context.Context, c *comparison, repo *safegit.Repo, prefix string, against []string) (err error) {
	pathspec := ":(literal)" + g.show(c.path)
	if prefix != "" {
		pathspec = "."
		if len(c.path) > len(repo.Top) {
			pathspec = ":(literal)" + filepath.ToSlash(c.path[len(repo.Top)+1:])
		}
	}
	options := append([]string{"--src-prefix=a/" + prefix, "--dst-prefix=b/" + prefix}, against...)
	compared, notes := repo, ""
	switch {
	case c.staged:
		options = append(options, "--cached")
	case len(against) == 0:
		notes, err = g.notUnstaged(ctx, repo, pathspec)
	case len(against) == 1:
		var remove func()
		compared, notes, remove, err = g.withNewFiles(ctx, repo, pathspec)
		defer remove()
	}
	if err != nil {
		return err
	}
	if err := g.compare(ctx, c, compared, options, pathspec); err != nil {
		return err
	}
	c.notes += notes
	return g.diffSubmodules(ctx, c, repo, prefix, against)
}

// compare adds a diff without its protected files.
func (g *Git) compare(ctx context.Context, c *comparison, repo *safegit.Repo, options []string, pathspec string) error {
	var list strings.Builder
	if err := writeDiff(ctx, repo, &list, append([]string{"--numstat", "-z", "--no-renames"}, options...), []string{pathspec}); err != nil {
		return err
	}
	pathspecs := []string{pathspec}
	var protected []string
	shown := 0
	for entry := range strings.SplitSeq(list.String(), "\x00") {
		fields := strings.SplitN(entry, "\t", 3)
		if len(fields) < 3 {
			continue
		}
		if changed := changeOf(repo, "  ", fields[2]); g.policy.Protected(changed.abs) {
			protected = append(protected, g.show(changed.abs))
			pathspecs = append(pathspecs, ":(top,literal,exclude)"+changed.name)
		} else {
			shown++
		}
	}
	c.files += shown
	c.notes += note("protected, so left out", protected)
	if shown == 0 {
		return nil
	}
	return writeDiff(ctx, repo, c.out, append([]string{"--find-renames"}, options...), pathspecs)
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
