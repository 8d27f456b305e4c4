// Package search provides the tools that list a tree's files and search their content.
package search

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
)

type tools struct{ policy *policy.Policy }

// Tools returns list_files and search_files. They keep no state, so
// conversations may share them.
func Tools(p *policy.Policy) []agent.Tool {
	t := tools{p}
	list := agent.NewPlannedTool("list_files",
		"List the files under a folder, except what git ignores. glob filters them, as in *.go or src/**/*.{ts,tsx}.", t.planList)
	search := agent.NewPlannedTool("search_files",
		"Find lines that match an RE2 pattern; (?i) ignores case. path and glob are as for list_files; context adds lines around each.",
		t.planSearch)
	list.Concurrent, search.Concurrent = true, true
	traits := agent.Traits{Writes: agent.WritesNothing, Kind: agent.KindSearch}
	return []agent.Tool{list.With(traits), search.With(traits)}
}

// A scope is the files that a call covers.
type scope struct {
	start policy.Path
	// prefix makes a path from start into one that the other tools take.
	prefix string
	glob   string
	// exclude is set for a glob that starts with !.
	exclude bool
}

func (t tools) scope(name, glob string) (s scope, err error) {
	s.start, err = t.policy.Find(name)
	if err != nil {
		return s, err
	}
	if s.start.Rel != "." {
		s.prefix = strings.TrimSuffix(filepath.ToSlash(s.start.Rel), "/") + "/"
	}
	s.glob, s.exclude = strings.CutPrefix(policy.Appearance(strings.TrimSpace(glob)), "!")
	s.glob = strings.TrimPrefix(s.glob, "./")
	if strings.HasSuffix(s.glob, "/") {
		s.glob += "**"
	}
	if len(s.glob) > 256 || strings.Count(s.glob, "{") > 4 || !doublestar.ValidatePattern(s.glob) {
		return s, fmt.Errorf("glob %q is malformed, or has over 256 bytes or 4 brace lists; write it like *.go or src/**/*.{ts,tsx}",
			plaintext.Head(glob, 300))
	}
	return s, nil
}

// covers applies the glob to a path from start. One without a slash is for the
// name; one with a slash may be from start or from the project's root.
func (s scope) covers(rel string) bool {
	rel = policy.Appearance(rel)
	switch {
	case s.glob == "":
		return true
	case !strings.Contains(s.glob, "/"):
		return doublestar.MatchUnvalidated(s.glob, path.Base(rel)) != s.exclude
	}
	fromRoot := policy.Appearance(s.prefix) + rel
	return (doublestar.MatchUnvalidated(s.glob, rel) || doublestar.MatchUnvalidated(s.glob, fromRoot)) != s.exclude
}

// open checks that start is still what the gate saw, and says what it is.
func (t tools) open(s scope) (fs.FileInfo, error) {
	if err := content.Unmoved(t.policy, s.start); err != nil {
		return nil, err
	}
	info, err := os.Stat(s.start.Abs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; leave path out to cover the whole project", s.start.Rel)
	}
	return info, err
}

func (s scope) String() string {
	where := s.start.Rel
	if where == "." {
		where = "the project"
	}
	switch {
	case s.exclude:
		return where + " (not " + s.glob + ")"
	case s.glob != "":
		return where + " (" + s.glob + ")"
	}
	return where
}

const leftOut = " Protected files and what git ignores are left out; name an ignored folder as path to look in it."
