package index

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"path"
	"slices"
	"strings"
	"time"
)

// A candidate is a file with its score.
type candidate struct {
	prefix string
	file   *file
	score  float64
	// relevance is the part of the score that comes from the message.
	relevance float64
}

func (c candidate) path() string { return c.prefix + c.file.name }

// A shortlist keeps the best candidates offered to it.
type shortlist struct {
	size  int
	best  []candidate
	floor float64
}

func newShortlist(size int) *shortlist { return &shortlist{size: size, floor: math.Inf(-1)} }

func (p *shortlist) offer(c candidate) {
	if c.score >= p.floor {
		p.best = append(p.best, c)
		if len(p.best) >= 4*p.size {
			p.floor = p.ranked()[p.size-1].score
		}
	}
}

func (p *shortlist) ranked() []candidate {
	slices.SortFunc(p.best, func(a, b candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(strings.Compare(a.prefix, b.prefix), strings.Compare(a.file.name, b.file.name))
	})
	p.best = p.best[:min(len(p.best), p.size)]
	return p.best
}

// A mention is a file in which terms were found.
type mention struct {
	candidate
	folder, name, wholeName, symbol uint32
}

// rank returns the best files for the terms. It
// takes shallow folders first, and stops early if ctx ends.
func rank(ctx context.Context, folders []*folder, t *terms, size int) []candidate {
	best := newShortlist(size)
	deadline, timed := ctx.Deadline()
	var mentions []mention
	counts := make([]int, len(t.words))
	total := 0
	for _, f := range shallowFirst(folders) {
		// The clock is read here because a timer fires late while every core is busy.
		if total > 0 && (ctx.Err() != nil || timed && time.Now().After(deadline)) {
			break
		}
		inFolder, _ := t.in(f.prefix)
		base := folderWorth(f.prefix)
		for i := range f.files {
			file := &f.files[i]
			if file.kind == binary {
				continue
			}
			total++
			// A folder's later files count for a little less, so that no one folder fills the map.
			worth := base + fileWorth(file) - float64(min(i, 60))/40
			m := mention{candidate: candidate{prefix: f.prefix, file: file, score: worth}, folder: inFolder}
			m.name, m.wholeName = t.in(file.name)
			m.symbol, _ = t.in(file.symbols)
			found := m.folder | m.name | m.symbol
			if found == 0 {
				best.offer(m.candidate)
				continue
			}
			mentions = append(mentions, m)
			for ; found != 0; found &= found - 1 {
				counts[bits.TrailingZeros32(found)]++
			}
		}
	}
	// A term says more the fewer files have it.
	weights := make([]float64, len(counts))
	for n, count := range counts {
		weights[n] = math.Log(1 + float64(total)/float64(max(count, 1)))
	}
	sum := func(mask uint32) (weight float64) {
		for ; mask != 0; mask &= mask - 1 {
			weight += weights[bits.TrailingZeros32(mask)]
		}
		return weight
	}
	for _, m := range mentions {
		m.relevance = 2*sum(m.folder|m.name|m.symbol) + sum(m.name|m.folder) + sum(m.wholeName)/2
		m.score += m.relevance
		best.offer(m.candidate)
	}
	return best.ranked()
}

func shallowFirst(folders []*folder) []*folder {
	var levels [][]*folder
	for _, f := range folders {
		depth := strings.Count(f.prefix, "/")
		for len(levels) <= depth {
			levels = append(levels, nil)
		}
		levels[depth] = append(levels[depth], f)
	}
	return slices.Concat(levels...)
}

func folderWorth(prefix string) float64 {
	worth := -0.5 * float64(strings.Count(prefix, "/"))
	for name := range strings.SplitSeq(prefix, "/") {
		switch name {
		case "vendor", "node_modules", "third_party", "testdata", "fixtures", "dist", "build", "target", "venv", "__pycache__":
			return worth - 8
		case "test", "tests", "__tests__", "examples":
			worth--
		}
		if strings.HasPrefix(name, ".") {
			worth -= 2
		}
	}
	return worth
}

func fileWorth(f *file) float64 {
	extension := path.Ext(f.name)
	stem := f.name[:len(f.name)-len(extension)]
	switch f.name {
	case "go.mod", "package.json", "Cargo.toml", "pyproject.toml", "pom.xml", "Makefile", "CMakeLists.txt", "Gemfile":
		return 2
	case "go.sum", "package-lock.json", "pnpm-lock.yaml":
		return -4
	}
	switch {
	case stem == "README", stem == "main", stem == "index", stem == "lib", stem == "app":
		return 2
	case extension == ".lock", extension == ".map", extension == ".svg", strings.HasSuffix(stem, ".min"), strings.HasSuffix(stem, ".pb"):
		return -4
	case f.name[0] == '.', strings.HasSuffix(stem, "_test"),
		strings.HasSuffix(stem, ".test"), strings.HasSuffix(stem, ".spec"), strings.HasPrefix(stem, "test_"):
		return -1.5
	case f.symbols != "":
		return 1
	}
	return 0
}
