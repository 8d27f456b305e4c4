package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rind/rind/internal/policy/safegit"
)

// maxNewFile is the largest untracked file that a diff shows.
const maxNewFile = 1 << 20

// withNewFiles returns the repository with a scratch index that also lists the
// untracked files, since git compares and pairs only what an index lists. The
// notes name those it leaves out. Call remove when done, also after an error.
func (g *Git) withNewFiles(ctx context.Context, repo *safegit.Repo, spec string) (_ *safegit.Repo, notes string, remove func(), _ error) {
	scratch, err := os.MkdirTemp("", "rind-diff-")
	if err != nil {
		return nil, "", func() {}, err
	}
	remove = func() { _ = os.RemoveAll(scratch) }
	index := filepath.Join(scratch, "index")
	if err := copyIndex(ctx, repo, index); err != nil {
		return nil, "", remove, err
	}
	repo = repo.WithIndex(index)
	notes, err = g.listUntracked(ctx, repo, spec)
	return repo, notes, remove, err
}

func copyIndex(ctx context.Context, repo *safegit.Repo, to string) error {
	from, err := repo.Output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	from = strings.TrimSuffix(from, "\n")
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, readErr := os.ReadFile(from)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	// Git goes by the index's time to tell which entries' times it can trust.
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

func (g *Git) listUntracked(ctx context.Context, repo *safegit.Repo, pathspec string) (notes string, _ error) {
	names, err := repo.Output(ctx, "ls-files", "--others", "--exclude-standard", "--full-name", "-z", "--", pathspec)
	if err != nil || names == "" {
		return "", err
	}
	// Any id will do: an entry with no times is read from the working tree.
	id, err := repo.Output(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return "", err
	}
	var entries strings.Builder
	var protected, large []string
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		abs := filepath.Join(repo.Top, name)
		switch info, err := os.Lstat(abs); {
		case err != nil: // it has just been deleted
		case g.policy.Protected(abs):
			protected = append(protected, g.show(abs))
		case info.IsDir() || info.Size() > maxNewFile:
			large = append(large, g.show(abs))
		default:
			fmt.Fprintf(&entries, "100644 %s\t%s\x00", strings.TrimSpace(id), name)
		}
	}
	err = repo.Feed(ctx, strings.NewReader(entries.String()), io.Discard, "update-index", "--no-split-index", "--add", "-z", "--index-info")
	return note("new and protected, so left out", protected) + note("new, but a repository or over 1 MB, so not shown", large), err
}
