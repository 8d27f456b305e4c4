package index

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rind/rind/internal/tools/workspace/content"
)

// A map's stages end this long after the call, leaving room under 50 ms for a late timer.
const (
	waitForIndex = 15 * time.Millisecond
	waitForRank  = 22 * time.Millisecond
	waitForFiles = 40 * time.Millisecond
)

const (
	maxMapFiles    = 2000
	bytesPerFile   = 100
	symbolsPerFile = 8
)

// Map returns the maxFiles files that best fit the query, which is the user's
// message, with their symbols, as text for a model. It takes under 50 ms, and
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
	return text, short || text == "" && ctx.Err() != nil
}

// FullMap is [Index.Map] with no limit of time, for use after [Index.Refresh].
func (x *Index) FullMap(ctx context.Context, query string, maxFiles int) string {
	return x.draw(ctx, ctx, query, maxFiles, true)
}

// draw ranks files until ranking ends, and checks the best until ctx does.
func (x *Index) draw(ctx, ranking context.Context, query string, maxFiles int, complete bool) string {
	maxFiles = min(maxFiles, maxMapFiles)
	if maxFiles <= 0 {
		return ""
	}
	t := termsOf(query)
	// Some spares take the place of files that turn out to be binary or gone.
	chosen := x.verify(ctx, rank(ranking, x.snapshot(), t, maxFiles+maxFiles/4), maxFiles)
	if len(chosen) == 0 {
		return ""
	}
	return render(chosen, t, x.Count(), complete)
}

// verify returns the first candidates that are text files now, with their
// present symbols. What the cache says of a file is not shown unchecked.
func (x *Index) verify(ctx context.Context, candidates []candidate, most int) (chosen []candidate) {
	// The reading has its own goroutine, since a slow disk can't be interrupted.
	checked := make(chan candidate, len(candidates))
	go func() {
		defer close(checked)
		var r reader
		for _, c := range candidates {
			if ctx.Err() != nil || most == 0 {
				return
			}
			if abs := x.abs(c.path()); !x.config.Policy.Protected(abs) {
				if now, exists := r.examine(abs, *c.file); exists && now.kind == text {
					c.file = &now
					checked <- c
					most--
				}
			}
		}
	}()
	for {
		select {
		case c, more := <-checked:
			if !more {
				return chosen
			}
			chosen = append(chosen, c)
		case <-ctx.Done():
			for range len(checked) {
				chosen = append(chosen, <-checked)
			}
			return chosen
		}
	}
}

// render lists the files by folder. The best ranked get their symbols first.
func render(chosen []candidate, t *terms, total int, complete bool) string {
	type row struct{ prefix, text string }
	var rows []row
	room := max(bytesPerFile*len(chosen), 2000)
	for _, c := range chosen {
		room -= len(c.path()) + 3
		if room < 0 {
			break
		}
		rows = append(rows, row{c.prefix, content.Name(c.file.name)})
	}
	for i := range rows {
		if list := pickSymbols(chosen[i].file.symbols, t); list != "" && len(list)+2 <= room {
			rows[i].text += ": " + list
			room -= len(list) + 2
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(a.prefix, b.prefix) })
	var out strings.Builder
	switch {
	case !complete:
		out.WriteString("Some of the project's files, with top-level symbols (indexing goes on):")
	case len(rows) < total:
		fmt.Fprintf(&out, "%d of the project's %d files, picked for this message, with top-level symbols:", len(rows), total)
	default:
		out.WriteString("The project's text files, with top-level symbols:")
	}
	for i, r := range rows {
		if r.prefix != "" && (i == 0 || r.prefix != rows[i-1].prefix) {
			out.WriteString("\n" + content.Name(r.prefix))
		}
		out.WriteString("\n")
		if r.prefix != "" {
			out.WriteString("  ")
		}
		out.WriteString(r.text)
	}
	return out.String()
}

// pickSymbols puts those that the message mentions first.
func pickSymbols(symbols string, t *terms) string {
	var mentioned, others []string
	for name := range strings.FieldsSeq(strings.ToValidUTF8(symbols, "")) {
		if found, _ := t.in(name); found != 0 {
			mentioned = append(mentioned, name)
		} else {
			others = append(others, name)
		}
	}
	names := append(mentioned, others...)
	if len(names) > symbolsPerFile {
		names = append(names[:symbolsPerFile], "…")
	}
	return strings.Join(names, " ")
}
