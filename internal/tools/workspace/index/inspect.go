package index

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"math/bits"
	"os"

	"github.com/rind/rind/internal/base/disk"
	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/tools/workspace/content"
)

const (
	// maxInspected and maxInspectedBytes bound the reading that a first request waits for.
	maxInspected      = 48
	maxInspectedBytes = 384 << 10
	maxFileBytes      = 128 << 10
	// typicalBytes is the size of file at which a count of words is taken as it is.
	typicalBytes = 16 << 10
)

// An inspected file is a candidate with its present text.
type inspected struct {
	candidate
	source []byte
	// uses counts each term in the text.
	uses [maxTerms]int
}

// inspect reads the first candidates that are text files now. What the cache says of a file is not shown unchecked.
func (x *Index) inspect(ctx context.Context, candidates []candidate, t *terms) (files []inspected) {
	// The reading has its own goroutine, since a slow disk can't be interrupted.
	checked := make(chan inspected, len(candidates))
	go func() {
		defer close(checked)
		room := maxInspectedBytes
		for _, c := range candidates {
			if ctx.Err() != nil || room <= 0 {
				return
			}
			if source, isText := x.source(c.path()); isText {
				room -= len(source)
				checked <- inspected{candidate: c, source: source, uses: t.count(source)}
			}
		}
	}()
	for {
		select {
		case f, more := <-checked:
			if !more {
				return files
			}
			files = append(files, f)
		case <-ctx.Done():
			for range len(checked) {
				files = append(files, <-checked)
			}
			return files
		}
	}
}

// source returns the start of a regular text file that is not protected.
func (x *Index) source(rel string) (source []byte, isText bool) {
	abs := x.abs(rel)
	if x.config.Policy.Protected(abs) {
		return nil, false
	}
	info, err := os.Lstat(abs)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	file, err := disk.Open(abs)
	if err != nil {
		return nil, true
	}
	defer file.Close()
	source = make([]byte, min(info.Size(), maxFileBytes))
	n, _ := io.ReadFull(file, source)
	source = source[:n]
	if content.Binary(source) {
		return nil, false
	}
	if n > 0 && source[0] >= 0xEF { // perhaps a byte order mark
		source = disk.Decode(source)
	}
	return source, true
}

// count is [terms.in] for a file's text, and says how often each term is there.
func (t *terms) count(text []byte) (uses [maxTerms]int) {
	if len(t.words) == 0 {
		return uses
	}
	for i := range len(text) - 1 {
		mask := t.first[text[i]] & t.second[text[i+1]]
		if mask == 0 || !boundary(text, i) {
			continue
		}
		for ; mask != 0; mask &= mask - 1 {
			n := bits.TrailingZeros32(mask)
			end := i + len(t.words[n])
			if end <= len(text) && bytes.EqualFold(text[i:end], []byte(t.words[n])) && (end-i >= 4 || boundary(text, end)) {
				uses[n]++
			}
		}
	}
	return uses
}

// weighText adds what the files' text says of the terms, by BM25, and puts the best first.
func weighText(files []inspected, t *terms) {
	for n := range t.words {
		having := 0
		for i := range files {
			having += min(files[i].uses[n], 1)
		}
		rarity := math.Log(1 + (float64(len(files)-having)+0.5)/(float64(having)+0.5))
		for i := range files {
			f := &files[i]
			uses := float64(f.uses[n])
			gain := textWeight * rarity * uses / (uses + 2*(0.7+0.3*float64(len(f.source))/typicalBytes))
			f.relevance += gain
			f.score += gain
		}
	}
	sorting.Stable(files, func(a, b inspected) int { return cmp.Compare(b.score, a.score) })
}

// textWeight sets a term in a file's text against one in its name or symbols.
const textWeight = 8
