package search

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
	"github.com/rind/rind/internal/tools/workspace/walk"
)

const (
	maxListed = 300
	// A walk stops here, and the result says that it is partial.
	maxFiles  = 500_000
	timeLimit = 30 * time.Second
)

type listArgs struct {
	Path string `json:"path,omitempty"`
	Glob string `json:"glob,omitempty"`
}

func (t tools) planList(_ context.Context, _ *agent.Call, args listArgs) (agent.Action, error) {
	s, err := t.scope(args.Path, args.Glob)
	return agent.Action{
		Effect: policy.Read, Summary: "List " + s.String(), Paths: []string{s.start.Abs},
		Do: func(ctx context.Context) (agent.Result, error) { return t.list(ctx, s) },
	}, err
}

// walk visits the folders of a scope, each with only the files that it covers.
// The note is for a walk that a limit cut short.
func (t tools) walk(ctx context.Context, s scope, visit func(context.Context, walk.Folder)) (note string, err error) {
	limited, stop := context.WithTimeout(ctx, timeLimit)
	defer stop()
	var count atomic.Int64
	err = walk.Named(limited, t.policy, s.start.Abs, 0, func(folder walk.Folder) []string {
		folder.Files = slices.DeleteFunc(folder.Files, func(file fs.DirEntry) bool {
			return s.glob != "" && !s.covers(folder.Prefix+file.Name())
		})
		visit(limited, folder)
		if count.Add(int64(len(folder.Files))) > maxFiles {
			stop()
		}
		return folder.Folders
	})
	if limited.Err() != nil && ctx.Err() == nil {
		return fmt.Sprintf("\nThis is partial: it stopped at the limit of %d files or %s. Name a smaller path.", maxFiles, timeLimit), nil
	}
	return "", err
}

func (t tools) list(ctx context.Context, s scope) (agent.Result, error) {
	info, err := t.open(s)
	if err != nil {
		return agent.Result{}, err
	}
	if !info.IsDir() {
		return agent.Result{Content: content.Name(s.start.Rel), Summary: "1 file"}, nil
	}
	var mu sync.Mutex
	var folders []listed
	total := 0
	note, err := t.walk(ctx, s, func(_ context.Context, folder walk.Folder) {
		if len(folder.Files) == 0 {
			return
		}
		names := make([]string, len(folder.Files))
		for i, file := range folder.Files {
			names[i] = file.Name()
		}
		mu.Lock()
		defer mu.Unlock()
		folders = append(folders, listed{folder.Prefix, names})
		total = total + len(names)
	})
	if err != nil {
		return agent.Result{}, err
	}
	summary := plaintext.Count(total, "file")
	if total == 0 {
		return agent.Result{Content: "No files in " + s.String() + "." + leftOut + note, Summary: summary}, nil
	}
	lines := outline(folders, s.prefix)
	if total > maxListed {
		lines = append(lines[:min(len(lines), maxListed)], fmt.Sprintf("%s in all, too many to show each; narrow path or glob.", summary))
	}
	return agent.Result{Content: strings.Join(lines, "\n") + note, Summary: summary}, nil
}

// listed is a folder that has files.
type listed struct {
	prefix string
	names  []string
}

// outline lists files in order. If they are too many, it goes as deep as will
// fit, and gives a count for each folder below that.
func outline(folders []listed, prefix string) []string {
	var best map[string]int
	for depth, deeper := 1, true; deeper; depth++ {
		counts := map[string]int{}
		deeper = false
		for _, folder := range folders {
			if head, ok := leading(folder.prefix, depth); ok {
				counts[head] += len(folder.names)
				deeper = true
			} else {
				for _, name := range folder.names {
					counts[folder.prefix+name] = 1
				}
			}
			if len(counts) > maxListed && best != nil {
				deeper, counts = false, best
				break
			}
		}
		best = counts
	}
	// Folders come first, so that one huge folder's files don't hide its subfolders.
	heads := slices.Sorted(maps.Keys(best))
	if len(heads) > maxListed {
		sorting.Stable(heads, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	}
	lines := make([]string, len(heads))
	for i, head := range heads {
		lines[i] = content.Name(prefix + head)
		if strings.HasSuffix(head, "/") {
			lines[i] += " (" + plaintext.Count(best[head], "file") + ")"
		}
	}
	return lines
}

// leading returns a folder's first depth names, each with its slash, if it has so many.
func leading(folder string, depth int) (string, bool) {
	end := 0
	for range depth {
		next := strings.IndexByte(folder[end:], '/')
		if next < 0 {
			return "", false
		}
		end += next + 1
	}
	return folder[:end], true
}
