// Package safegit reads a git repository without letting its configuration
// start a program. A repository that arrives as an archive brings that file along.
package safegit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Repo is the repository around a folder.
type Repo struct {
	// Top is the root of the working tree.
	Top string
	// Files are what git reads besides the working tree: its own folders, and
	// the user's configuration.
	Files []string

	dir  string
	env  []string
	hook string
	// risk is a setting of the repository's own that names a program.
	risk string
}

// Open finds the repository that holds dir. Git runs with env.
func Open(ctx context.Context, dir string, env []string) (*Repo, error) {
	r := &Repo{dir: dir, env: append(slices.Clip(env),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")}
	places, err := r.Output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--git-path", "hooks/post-index-change")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimSuffix(places, "\n"), "\n")
	if len(lines) != 3 {
		return nil, fmt.Errorf("git can't locate the repository at %s; rind needs git 2.31 or later", dir)
	}
	r.Top, r.Files, r.hook = filepath.Clean(lines[0]), []string{filepath.Clean(lines[1])}, lines[2]
	config, err := r.Output(ctx, "config", "--list", "--null", "--show-scope", "--show-origin")
	if err != nil {
		return nil, err
	}
	r.override(r.review(config))
	return r, nil
}

// review notes what the configuration risks, and returns the settings that disarm it.
func (r *Repo) review(config string) []string {
	settings := []string{
		"core.fsmonitor", "", "core.hooksPath", os.DevNull, "core.quotePath", "false", "color.ui", "false",
		"diff.autoRefreshIndex", "false", "diff.submodule", "short", "diff.relative", "false",
		"status.submoduleSummary", "false", "submodule.recurse", "false", "log.showSignature", "false",
	}
	var filters []string
	ownFilter := false
	for fields := strings.Split(config, "\x00"); len(fields) >= 3; fields = fields[3:] {
		key, value, _ := strings.Cut(fields[2], "\n")
		if strings.HasPrefix(key, "filter.") {
			driver := key[:strings.LastIndexByte(key, '.')]
			filters = append(filters, driver+".clean", "", driver+".smudge", "", driver+".process", "", driver+".required", "false")
		}
		switch scope := fields[0]; {
		case scope == "global" || scope == "system" || scope == "command":
			r.noteFile(strings.TrimPrefix(fields[1], "file:"))
			if key == "core.excludesfile" || key == "core.attributesfile" || strings.HasPrefix(key, "include") {
				r.noteFile(value)
			}
		case risky(key, value):
			r.risk = key
			ownFilter = ownFilter || strings.HasPrefix(key, "filter.") || strings.HasPrefix(key, "lfs.")
		}
	}
	if ownFilter {
		return append(settings, filters...)
	}
	return settings
}

func (r *Repo) noteFile(path string) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) && !slices.Contains(r.Files, path) {
		r.Files = append(r.Files, path)
	}
}

// risky reports whether a setting can make a reading command start a program.
func risky(key, value string) bool {
	section, _, _ := strings.Cut(key, ".")
	switch name := key[strings.LastIndexByte(key, '.')+1:]; section {
	case "core":
		return name == "fsmonitor" && value != "false" && value != "true" || name == "alternaterefscommand"
	case "diff":
		return name == "external" || name == "textconv" || name == "command"
	case "filter":
		return !slices.Contains([]string{"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process", "true"}, value)
	case "lfs":
		return strings.HasPrefix(key, "lfs.extension.") || strings.HasPrefix(key, "lfs.customtransfer.")
	case "gpg":
		return name == "program"
	case "merge":
		return name == "driver"
	case "hook":
		return true
	case "remote", "extensions": // a partial clone fetches as it reads
		return name == "promisor" || name == "partialclone"
	}
	return false
}

// override takes pairs of key and value. They go in the environment, where
// unlike after -c a key may hold "=".
func (r *Repo) override(settings []string) {
	count := 0
	for _, entry := range r.env {
		if value, ok := strings.CutPrefix(entry, "GIT_CONFIG_COUNT="); ok {
			count, _ = strconv.Atoi(value)
		}
	}
	for pair := range slices.Chunk(settings, 2) {
		r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, pair[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, pair[1]))
		count++
	}
	r.env = append(r.env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// WithIndex returns the repository with another index file, so that the user's is left alone.
func (r *Repo) WithIndex(path string) *Repo {
	other := *r
	other.env = append(slices.Clip(r.env), "GIT_INDEX_FILE="+path)
	return &other
}

// DiffOptions keep a diff from starting a program, or entering a submodule,
// whose configuration has not been reviewed.
func DiffOptions() []string {
	return []string{"--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty"}
}

// Run runs a reading git command in the folder given to [Open]. A diff needs
// [DiffOptions], and a status --ignore-submodules=dirty.
func (r *Repo) Run(ctx context.Context, stdout io.Writer, args ...string) error {
	return r.Feed(ctx, nil, stdout, args...)
}

// Feed is [Repo.Run] for a command that reads its standard input.
func (r *Repo) Feed(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-pager"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = r.dir, r.env, stdout, &stderr, time.Second
	cmd.Stdin = stdin
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not installed; install it and put it on PATH")
	case stderr.Len() > 0:
		return fmt.Errorf("git: %.500s", strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "))
	}
	return fmt.Errorf("git %s: %w", args[0], err)
}

// Output is [Repo.Run] that returns what git printed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	var out strings.Builder
	err := r.Run(ctx, &out, args...)
	return out.String(), err
}

// Risk names what could start a program if plain git read the repository or
// its submodules. It is empty when nothing could.
func (r *Repo) Risk(ctx context.Context) (string, error) {
	if r.risk != "" {
		return "the setting " + r.risk, nil
	}
	if _, err := os.Stat(r.hook); err == nil {
		return "the hook post-index-change", nil
	}
	index, err := r.Output(ctx, "-C", r.Top, "ls-files", "--stage", "-z")
	if err != nil {
		return "", err
	}
	for entry := range strings.SplitSeq(index, "\x00") {
		if !strings.HasPrefix(entry, "160000 ") {
			continue
		}
		_, name, _ := strings.Cut(entry, "\t")
		dir := filepath.Join(r.Top, name)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		// Open must see the submodule's settings, not the overrides.
		sub, err := Open(ctx, dir, append(slices.Clip(r.env), "GIT_CONFIG_COUNT=0"))
		if err != nil || sub.Top != dir {
			return "the submodule " + name, err
		}
		if risk, err := sub.Risk(ctx); risk != "" || err != nil {
			return risk + " of " + name, err
		}
	}
	return "", nil
}
