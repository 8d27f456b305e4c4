package search

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/plaintext"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/workspace/content"
	"github.com/rind/rind/internal/tools/workspace/walk"
)

// A result shows at most this much, and counts the rest.
const (
	maxShownLines = 200
	maxShownBytes = 30 << 10
	maxLineBytes  = 300
	// minPerFile is one file's share of the lines when not all can be shown.
	minPerFile = 10
)

type searchArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
	Glob    string `json:"glob,omitempty"`
	Context int    `json:"context,omitempty"`
}

// A hit is a file with matching lines.
type hit struct {
	abs, name string
	lines     int
}

func (t tools) planSearch(_ context.Context, _ *agent.Call, args searchArgs) (agent.Action, error) {
	if args.Context < 0 {
		return agent.Action{}, fmt.Errorf("context can't be negative; give 0 to %d lines", maxContext)
	}
	around := min(args.Context, maxContext)
	compiled, err := compile(args.Pattern)
	if err != nil {
		return agent.Action{}, err
	}
	s, err := t.scope(args.Path, args.Glob)
	return agent.Action{
		Effect: policy.Read, Summary: fmt.Sprintf("Search %s for %s", s, args.Pattern), Paths: []string{s.start.Abs},
		Do: func(ctx context.Context) (agent.Result, error) { return t.search(ctx, s, compiled, around) },
	}, err
}

// search counts the matches of every file in parallel, and then reads again
// only the few files whose lines it shows.
func (t tools) search(ctx context.Context, s scope, p *pattern, around int) (agent.Result, error) {
	info, err := t.open(s)
	if err != nil {
		return agent.Result{}, err
	}
	var hits []hit
	var note string
	switch {
	case info.IsDir():
		hits, note, err = t.countTree(ctx, s, p)
	case info.Mode().IsRegular():
		hits = []hit{{abs: s.start.Abs, name: s.start.Rel}}
	}
	slices.SortFunc(hits, func(a, b hit) int { return strings.Compare(a.name, b.name) })
	result, readErr := t.show(ctx, hits, p, around)
	if !info.IsDir() {
		err = readErr
	}
	if err != nil {
		return agent.Result{}, fmt.Errorf("search %s: %w", s.start.Rel, disk.Cause(err))
	}
	if result.Content == "" {
		result.Content = "No matches in the text files of " + s.String() + "." + leftOut
	}
	result.Content += note
	return result, ctx.Err()
}

func (t tools) countTree(ctx context.Context, s scope, p *pattern) (hits []hit, note string, err error) {
	var mu sync.Mutex
	scanners := sync.Pool{New: func() any { return newScanner(p) }}
	count := func(ctx context.Context, folder walk.Folder, dir directory, files []fs.DirEntry) {
		scanner := scanners.Get().(*scanner)
		defer scanners.Put(scanner)
		for _, file := range files {
			if !file.Type().IsRegular() || ctx.Err() != nil {
				continue
			}
			if lines := scanner.count(ctx, dir, file.Name()); lines > 0 {
				mu.Lock()
				hits = append(hits, hit{folder.Path(file.Name()), s.prefix + folder.Prefix + file.Name(), lines})
				mu.Unlock()
			}
		}
	}
	note, err = t.walk(ctx, s, func(ctx context.Context, folder walk.Folder) {
		if len(folder.Files) == 0 {
			return
		}
		dir, err := openDirectory(folder.Abs)
		if err != nil {
			return
		}
		defer dir.close()
		// The walk shares out folders; a large one is shared out here.
		const least = 256
		size := max(least, len(folder.Files)/runtime.GOMAXPROCS(0)+1)
		var group sync.WaitGroup
		for ; len(folder.Files) > size; folder.Files = folder.Files[size:] {
			part := folder
			group.Go(func() { count(ctx, part, dir, part.Files[:size]) })
		}
		count(ctx, folder, dir, folder.Files)
		group.Wait()
	})
	return hits, note, err
}

// show lists the first matches. It searches redacted text, so that no line of
// a secret is shown without the context that marks it as one.
func (t tools) show(ctx context.Context, hits []hit, p *pattern, around int) (_ agent.Result, lastErr error) {
	perFile := maxShownLines
	if sumLines(hits) > maxShownLines {
		perFile = max(minPerFile, maxShownLines/len(hits))
	}
	out := listing{context: around}
	shown := 0
	full := func() bool { return shown >= maxShownLines || out.Len() >= maxShownBytes }
	scanner := newScanner(p)
	for i := 0; i < len(hits) && !full(); i++ {
		h := &hits[i]
		h.lines = 0
		out.beginFile(content.Name(h.name))
		lastErr = scanner.lines(ctx, h.abs, t.policy.Redact, func(m match) {
			h.lines++
			if h.lines <= perFile && !full() {
				out.add(m, p.excerpt(m.line))
				shown++
			} else {
				out.writeAfter(m.number - out.last - 1) // a match must not pass for a line near one
			}
		})
		out.endFile()
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.lines == 0 })
	total := sumLines(hits)
	summary := plaintext.Count(total, "line") + " in " + plaintext.Count(len(hits), "file")
	if shown < total {
		sorting.Stable(hits, func(a, b hit) int { return cmp.Compare(b.lines, a.lines) })
		fmt.Fprintf(&out, "Showing %d of %s; narrow pattern, path or glob. Most are in:", shown, summary)
		for _, h := range hits[:min(len(hits), 10)] {
			fmt.Fprintf(&out, " %s (%d)", content.Name(h.name), h.lines)
		}
	}
	return agent.Result{Content: strings.TrimSuffix(out.String(), "\n"), Summary: summary}, lastErr
}

func sumLines(hits []hit) (total int) {
	for _, h := range hits {
		total += h.lines
	}
	return total
}
