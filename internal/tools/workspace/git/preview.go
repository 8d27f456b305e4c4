package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/base/unidiff"
	"github.com/rind/rind/internal/policy/safegit"
)

const (
	maxPreview = 256 << 10
	// pathsAtOnce keeps a command line within every system's limit.
	pathsAtOnce = 200
)

// preview returns the diff that the commit would record, in git's format.
func (c commit) preview(ctx context.Context, repo *safegit.Repo) (string, error) {
	out := &clipped{limit: maxPreview}
	if c.index {
		err := writeDiff(ctx, repo, out, []string{"--find-renames", "--cached"}, nil)
		return out.String(), err
	}
	var modified []string
	var gone, fresh []change
	for _, changed := range c.changes {
		switch {
		case changed.untracked() || changed.code[0] == 'A':
			fresh = append(fresh, changed)
		case strings.Contains(changed.code, "D"):
			gone = append(gone, changed)
		default:
			modified = append(modified, changed.pathspec())
		}
	}
	var compared []change
	for _, changed := range fresh {
		info, err := os.Lstat(changed.abs)
		switch {
		case err != nil: // it was staged and then deleted, so the commit lacks it
		case info.IsDir() || info.Size() >= maxPreview && len(gone) == 0:
			// A large file would fill the preview, so it is read only if it may be a rename.
			fmt.Fprintf(out, "diff --git %s %s\nnew file mode 100644\n[%d bytes, not shown]\n",
				strconv.Quote("a/"+changed.name), strconv.Quote("b/"+changed.name), info.Size())
		default:
			compared = append(compared, changed)
		}
	}
	for some := range slices.Chunk(modified, pathsAtOnce) {
		if err := writeDiff(ctx, repo, out, []string{"HEAD"}, some); err != nil {
			return "", err
		}
	}
	// Sorted by file name, both ends of a move stay together when a folder of many files has moved.
	ends := slices.Concat(gone, compared)
	sorting.Stable(ends, func(a, b change) int { return strings.Compare(filepath.Base(a.abs), filepath.Base(b.abs)) })
	for some := range slices.Chunk(ends, pathsAtOnce) {
		if err := writeMoves(ctx, repo, out, some); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

// writeMoves writes the diff of new and deleted files, with renames as renames.
// Git pairs only files that an index lists, so the new ones go in a scratch index.
func writeMoves(ctx context.Context, repo *safegit.Repo, out *clipped, changes []change) error {
	scratch, err := os.MkdirTemp("", "rind-commit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	repo = repo.WithIndex(filepath.Join(scratch, "index"))
	emptyTree, err := repo.Output(ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return err
	}
	emptyTree = strings.TrimSpace(emptyTree)
	base := emptyTree // there may be no commit yet
	var pathspecs []string
	list := []string{"update-index", "--no-split-index", "--add"}
	for _, changed := range changes {
		pathspecs = append(pathspecs, changed.pathspec())
		if changed.untracked() || changed.code[0] == 'A' {
			// Any id will do: an entry with no times is read from the working tree.
			list = append(list, "--cacheinfo", "100644,"+emptyTree+","+changed.name)
		} else {
			base = "HEAD"
		}
	}
	if _, err := repo.Output(ctx, list...); err != nil {
		return err
	}
	return writeDiff(ctx, repo, out, []string{"--find-renames", base}, pathspecs)
}

func countRenames(diff string) int {
	count := 0
	for _, file := range unidiff.Sections(diff) {
		if file.Renamed() {
			count++
		}
	}
	return count
}
