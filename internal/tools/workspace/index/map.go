package index

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A map's stages end this long after the call, leaving room under 50 ms for a late timer.
const (
	waitForIndex = 15 * time.Millisecond
	waitForRank  = 22 * time.Millisecond
	waitForFiles = 40 * time.Millisecond
)

const (
	// smallProject is how many files a map lists whatever the message says.
	smallProject = 10
	// minShare is the part of the best file's relevance that another needs.
	minShare = 0.35
)

// Map returns up to maxFiles files that fit the query, which is the user's
// message, best first and with their symbols, as text for a model.
// It takes under 50 ms, and
// uses what is known by then. It returns "" if no file is known. short says
// that only part of the tree was, or that time ran out, so that a later map will be better.
func (x *Index) Map(ctx context.Context, query string, maxFiles int) (text string, short bool) {
	ctx, cancel := context.WithTimeout(ctx, waitForFiles)
	defer cancel()
	ranking, stop := context.WithTimeout(ctx, waitForRank)
	defer stop()
	complete := true
	if refreshed := x.freshen(); refreshed != nil {
		select {
		case <-refreshed:
		case <-ctx.Done():
			complete = false
		case <-time.After(waitForIndex):
			complete = false
		}
	}
	short = !x.known.Load()
	text = x.draw(ctx, ranking, query, maxFiles, complete)
	return text, short || ctx.Err() != nil
}

// FullMap is [Index.Map] with no limit of time, for use after [Index.Refresh].
func (x *Index) FullMap(ctx context.Context, query string, maxFiles int) string {
	return x.draw(ctx, ctx, query, maxFiles, true)
}

// draw ranks files until ranking ends, and checks the best until ctx does.
func (x *Index) draw(ctx, ranking context.Context, query string, maxFiles int, complete bool) string {
	if maxFiles <= 0 {
		return ""
	}
	t := termsOf(query)
	total := x.Count()
	small := complete && total <= min(smallProject, maxFiles)
	var files []inspected
	if small || len(t.words) > 0 {
		files = x.inspect(ctx, rank(ranking, x.snapshot(), t, maxInspected), t)
		weighText(files, t)
	}
	if small && len(files) == 0 {
		return ""
	}
	if !small {
		files = relevant(files, maxFiles)
	}
	lines := rows(files, t)
	if small && len(lines) == len(files) {
		return "The project's text files, with symbols as name:line:\n" + strings.Join(lines, "\n")
	}
	heading := fmt.Sprintf("%d of the project's %d files, best for this message first, with symbols as name:line:", len(lines), total)
	if !complete {
		heading = "Some of the project's files (indexing goes on), best for this message first, with symbols as name:line:"
	}
	if len(lines) == 0 {
		return x.outline()
	}
	return strings.TrimSpace(heading + "\n" + strings.Join(lines, "\n") + "\n" + x.outline())
}

// relevant keeps the files that have a fair share of the best one's relevance.
func relevant(files []inspected, most int) []inspected {
	files = slices.DeleteFunc(files, func(f inspected) bool { return f.relevance == 0 })
	if len(files) == 0 {
		return nil
	}
	least := minShare * files[0].relevance
	files = slices.DeleteFunc(files, func(f inspected) bool { return f.relevance < least })
	return files[:min(len(files), most)]
}
