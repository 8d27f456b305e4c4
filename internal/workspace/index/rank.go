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
	"unicode"
)

const (
	maxTerms      = 24
	maxQueryBytes = 8 << 10
)

// A candidate is a file with its claim to a place in a list.
type candidate struct {
	prefix string
	file   *file
	score  float64
}

func (c candidate) path() string { return c.prefix + c.file.name }

// A podium keeps the best candidates offered to it.
type podium struct {
	size  int
	best  []candidate
	floor float64
}

func newPodium(size int) *podium { return &podium{size: size, floor: math.Inf(-1)} }

func (p *podium) offer(c candidate) {
	if c.score >= p.floor {
		if p.best = append(p.best, c); len(p.best) >= 4*p.size {
			p.floor = p.ranked()[p.size-1].score
		}
	}
}

func (p *podium) ranked() []candidate {
	slices.SortFunc(p.best, func(a, b candidate) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(strings.Compare(a.prefix, b.prefix), strings.Compare(a.file.name, b.file.name))
	})
	p.best = p.best[:min(len(p.best), p.size)]
	return p.best
}

// terms are the words of a message that may name something in the project, in
// lower case, each with its bit in a mask.
type terms struct {
	words []string
	// first and second have, for a byte, the mask of the words with it in that place.
	first, second [256]uint32
}

func termsOf(query string) *terms {
	t := &terms{}
	add := func(word string) {
		word = strings.ToLower(word)
		if len(word) >= 2 && len(t.words) < maxTerms && !slices.Contains(t.words, word) && !filler(word) {
			t.first[word[0]] |= 1 << len(t.words)
			t.second[word[1]] |= 1 << len(t.words)
			t.words = append(t.words, word)
		}
	}
	words := strings.FieldsFunc(query[:min(len(query), maxQueryBytes)], func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	})
	// Words that look like code go first, in case the message is long.
	for _, word := range words {
		if word = strings.Trim(word, "-."); strings.ContainsAny(word, "_-.") || len(word) > 1 && word[1:] != strings.ToLower(word[1:]) {
			add(word)
		}
	}
	for _, word := range words {
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '.' || r == '-' }) {
			if !filler(strings.ToLower(part)) {
				add(stem(part))
			}
		}
	}
	// Chinese and Japanese have no spaces, so each pair of characters may be a word.
	for _, word := range words {
		for run := range strings.FieldsFuncSeq(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			if run != word {
				add(strings.Trim(run, "-."))
			}
		}
		for runes := []rune(word); len(runes) >= 2; runes = runes[1:] {
			if unicode.In(runes[0], unicode.Han, unicode.Katakana) && unicode.In(runes[1], unicode.Han, unicode.Katakana) {
				add(string(runes[:2]))
			}
		}
	}
	copy(t.first['A':'Z'+1], t.first['a':])
	copy(t.second['A':'Z'+1], t.second['a':])
	return t
}

// stem drops an English ending, so that "parsing" finds parser.go.
func stem(word string) string {
	for _, ending := range [...]string{"ing", "ies", "ed", "es", "s"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 4 {
			return rest
		}
	}
	return word
}

func filler(word string) bool {
	return strings.Contains(" a about add all an and any are as at be but by can change code could do does file files fix for from"+
		" has have how if in into is it its make me my no not of on or our please should so that the their them then there"+
		" this to up us use want was we what when where which why will with would you your ", " "+word+" ")
}

// in returns the terms that start a word of text, and those that are a whole
// word. Words end at punctuation and at the humps of camelCase.
func (t *terms) in(text string) (starts, whole uint32) {
	for i := range len(text) - 1 {
		mask := t.first[text[i]] & t.second[text[i+1]]
		if mask == 0 || !boundary(text, i) {
			continue
		}
		for ; mask != 0; mask &= mask - 1 {
			n := bits.TrailingZeros32(mask)
			word := t.words[n]
			if end := i + len(word); end <= len(text) && strings.EqualFold(text[i:end], word) {
				if boundary(text, end) {
					whole |= 1 << n
					starts |= 1 << n
				} else if len(word) >= 4 {
					starts |= 1 << n
				}
			}
		}
	}
	return starts, whole
}

func boundary(text string, at int) bool {
	if at == 0 || at == len(text) {
		return true
	}
	before, here := text[at-1], text[at]
	letter := func(c byte) bool { return lower(c) >= 'a' && lower(c) <= 'z' }
	return !letter(before) || !letter(here) ||
		here != lower(here) && (before == lower(before) || at+1 < len(text) && text[at+1] == lower(text[at+1]) && letter(text[at+1]))
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// A mention is a file in which terms were found.
type mention struct {
	candidate
	folder, name, wholeName, symbol uint32
}

// rank returns the best files for the terms. It
// takes shallow folders first, and stops early if ctx ends.
func rank(ctx context.Context, folders []*folder, t *terms, size int) []candidate {
	best := newPodium(size)
	deadline, timed := ctx.Deadline()
	var mentions []mention
	counts, total := make([]int, len(t.words)), 0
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
			m := mention{candidate: candidate{f.prefix, file, base + fileWorth(file) - float64(min(i, 60))/40}, folder: inFolder}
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
		m.score += 2*sum(m.folder|m.name|m.symbol) + sum(m.name|m.folder) + sum(m.wholeName)/2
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
	case f.name[0] == '.', strings.HasSuffix(stem, "_test"), strings.HasSuffix(stem, ".test"), strings.HasSuffix(stem, ".spec"), strings.HasPrefix(stem, "test_"):
		return -1.5
	case f.symbols != "":
		return 1
	}
	return 0
}
