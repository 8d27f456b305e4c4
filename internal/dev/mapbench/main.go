// Command mapbench measures the file map on a repository's history. It gives
// the map each commit's subject, on the tree of the commit's parent, and counts
// how often a file that the commit changed is among the first five.
//
//	go run ./internal/dev/mapbench -skip 100 -commits 200 REPOSITORY
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/index"
)

const (
	top = 5
	// maxChanged leaves out sweeping commits, for which any five files would do.
	maxChanged = 10
	mapFiles   = 80
)

type commit struct {
	id, subject string
	changed     []string
}

func main() {
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "mapbench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	skip := flag.Int("skip", 0, "how many of the newest commits to pass over")
	count := flag.Int("commits", 100, "how many commits to measure")
	misses := flag.Bool("misses", false, "print each miss")
	flag.Parse()
	if flag.NArg() != 1 || *skip < 0 || *count < 1 {
		return errors.New("give one repository's path, after any flags; -h lists them")
	}
	scratch, err := os.MkdirTemp("", "mapbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tree := filepath.Join(scratch, "tree")
	if _, err := git(ctx, ".", "clone", "--quiet", "--shared", "--", flag.Arg(0), tree); err != nil {
		return err
	}
	commits, err := history(ctx, tree)
	if err != nil {
		return err
	}
	if len(commits) < *skip+*count {
		return fmt.Errorf("only %d commits can be measured; lower -skip or -commits", len(commits))
	}
	hits, size := 0, 0
	for _, c := range commits[*skip:][:*count] {
		text, err := mapBefore(ctx, tree, filepath.Join(scratch, c.id), c)
		if err != nil {
			return err
		}
		size += len(text)
		first := firstFiles(text)
		if slices.ContainsFunc(first, func(name string) bool { return slices.Contains(c.changed, name) }) {
			hits++
		} else if *misses {
			fmt.Printf("%.8s %q changed %v, not %v\n", c.id, c.subject, c.changed, first)
		}
	}
	fmt.Printf("a changed file is in the top %d for %d of %d commits; the mean map has %d bytes\n", top, hits, *count, size / *count)
	return nil
}

// history lists, newest first, the commits that changed a few existing files.
// A changelog doesn't count, since nearly every commit changes it.
func history(ctx context.Context, tree string) ([]commit, error) {
	log, err := git(ctx, tree, "log", "--no-merges", "--no-renames", "--diff-filter=MD", "--name-only", "--format=%x00%H %s")
	var commits []commit
	for entry := range strings.SplitSeq(log, "\x00") {
		lines := strings.Split(entry, "\n")
		id, subject, _ := strings.Cut(lines[0], " ")
		changed := slices.DeleteFunc(lines[1:], func(name string) bool { return name == "" || strings.HasPrefix(path.Base(name), "CHANGE") })
		if len(changed) > 0 && len(changed) <= maxChanged {
			commits = append(commits, commit{id, subject, changed})
		}
	}
	return commits, err
}

func mapBefore(ctx context.Context, tree, state string, c commit) (string, error) {
	if _, err := git(ctx, tree, "checkout", "--quiet", "--force", "--detach", c.id+"^"); err != nil {
		return "", err
	}
	guard, err := policy.New(policy.Config{Root: tree})
	if err != nil {
		return "", err
	}
	files := index.New(index.Config{Policy: guard, StateDir: state})
	defer files.Close()
	if _, err := files.Refresh(ctx); err != nil {
		return "", err
	}
	return files.FullMap(ctx, c.subject, mapFiles), nil
}

// firstFiles reads the paths from the rows that follow a map's heading.
func firstFiles(text string) (names []string) {
	for _, row := range strings.Split(text, "\n")[1:] {
		name, _, _ := strings.Cut(row, ": ")
		if name != "At the top of the project" {
			names = append(names, name)
		}
	}
	return names[:min(len(names), top)]
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.quotePath=false"}, args...)...)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}
