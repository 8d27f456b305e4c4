package unidiff

import (
	"slices"
	"sort"
	"strings"

	"github.com/rind/rind/internal/base/plaintext"
)

// An edit replaces the whole lines between two byte offsets.
type edit struct {
	Start, End int
	New        string
}

// A line has the same id as all that equal it.
type line struct{ id, start, end int }

// lineEdits returns few edits, in order, that turn before into after.
func lineEdits(before, after string) (edits []edit) {
	// Only what lies between the common ends is split into lines, which in a large file saves most of the memory.
	head, tail := plaintext.CommonLines(before, after)
	before, after = before[head:len(before)-tail], after[head:len(after)-tail]
	ids := map[string]int{}
	a := splitLines(before, ids)
	b := splitLines(after, ids)
	doneA, doneB := 0, 0
	keep := func(x, y line) {
		if x.start > doneA || y.start > doneB {
			edits = append(edits, edit{Start: head + doneA, End: head + x.start, New: after[doneB:y.start]})
		}
		doneA, doneB = x.end, y.end
	}
	// A search's time grows with its depth times the lines, so huge files get a shallow one.
	m := matcher{keep: keep, depth: min(max((1<<26)/(len(a)+len(b)+1), 32), 1024)}
	m.withinCommonEnds(a, b, func(a, b []line) {
		m.match(alsoIn(b, a, len(ids)), alsoIn(a, b, len(ids)), maxSplits)
	})
	keep(line{start: len(before)}, line{start: len(after)})
	return edits
}

func splitLines(text string, ids map[string]int) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	start := 0
	for content := range strings.Lines(text) {
		id, known := ids[content]
		if !known {
			id = len(ids)
			ids[content] = id
		}
		lines = append(lines, line{id, start, start + len(content)})
		start += len(content)
	}
	return lines
}

// alsoIn drops the lines that can match nothing, which after a formatter are most of those that differ.
func alsoIn(other, lines []line, idCount int) []line {
	present := make([]bool, idCount)
	for _, l := range other {
		present[l.id] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !present[l.id] })
}

// maxSplits bounds how often a gap between unique lines is split again.
const maxSplits = 3

// A matcher calls keep, in order, with each pair of lines that stays.
type matcher struct {
	keep func(x, y line)
	// depth is how many edits one search looks ahead.
	depth int
}

// A pair is a place in each of two lists of lines.
type pair struct{ x, y int }

func (m matcher) withinCommonEnds(a, b []line, middle func(a, b []line)) {
	for len(a) > 0 && len(b) > 0 && a[0].id == b[0].id {
		m.keep(a[0], b[0])
		a, b = a[1:], b[1:]
	}
	x, y := len(a), len(b)
	for x > 0 && y > 0 && a[x-1].id == b[y-1].id {
		x--
		y--
	}
	middle(a[:x], b[:y])
	for i := range a[x:] {
		m.keep(a[x+i], b[y+i])
	}
}

// match finds the fewest edits if one search can. If not, it splits at unique lines, or goes on from where the search got to.
func (m matcher) match(a, b []line, splits int) {
	for len(a) > 0 && len(b) > 0 {
		kept, end := search(a, b, m.depth)
		if end != (pair{len(a), len(b)}) && splits > 0 {
			if anchors := uniqueInOrder(a, b); len(anchors) > len(kept) {
				m.matchAround(anchors, a, b, splits-1)
				return
			}
			splits = 0
		}
		for _, p := range kept {
			m.keep(a[p.x], b[p.y])
		}
		a, b = a[end.x:], b[end.y:]
	}
}

func (m matcher) matchAround(anchors []pair, a, b []line, splits int) {
	gap := func(a, b []line) { m.match(a, b, splits) }
	var from pair
	for _, p := range anchors {
		m.withinCommonEnds(a[from.x:p.x], b[from.y:p.y], gap)
		m.keep(a[p.x], b[p.y])
		from = pair{p.x + 1, p.y + 1}
	}
	m.withinCommonEnds(a[from.x:], b[from.y:], gap)
}

// search is Myers's algorithm. It returns the matches on the way that gets furthest with at most depth edits.
func search(a, b []line, depth int) (kept []pair, end pair) {
	// reach[d][i] is the furthest x after d edits of which i are removals, or -1.
	var reach [][]int32
	enter := func(d, i int) (x, earlier int) {
		if d == 0 {
			return 0, 0
		}
		x = -1
		row := reach[d-1]
		if i < d && row[i] >= 0 && int(row[i])+d-2*i <= len(b) {
			x, earlier = int(row[i]), i
		}
		if i > 0 && row[i-1] >= 0 && int(row[i-1]) < len(a) && int(row[i-1]) >= x {
			x, earlier = int(row[i-1])+1, i-1
		}
		return x, earlier
	}
	var edits, removals int
	for d := 0; d <= depth && end != (pair{len(a), len(b)}); d++ {
		row := make([]int32, d+1)
		for i := range row {
			x, _ := enter(d, i)
			y := x + d - 2*i
			for x >= 0 && x < len(a) && y < len(b) && a[x].id == b[y].id {
				x++
				y++
			}
			row[i] = int32(x)
			if x >= 0 && x+y > end.x+end.y {
				end = pair{x, y}
				edits, removals = d, i
			}
		}
		reach = append(reach, row)
	}
	for d, i := edits, removals; d >= 0; d-- {
		first, earlier := enter(d, i)
		for x := int(reach[d][i]) - 1; x >= first; x-- {
			kept = append(kept, pair{x, x + d - 2*i})
		}
		i = earlier
	}
	slices.Reverse(kept)
	return kept, end
}

// uniqueInOrder returns the most lines that occur once on each side, and in the same order.
func uniqueInOrder(a, b []line) (anchors []pair) {
	inA, inB := places(a), places(b)
	type link struct {
		pair
		earlier *link
	}
	var tails []*link // the best last link of a chain of each length
	for x, l := range a {
		y, found := inB[l.id]
		if !found || y < 0 || inA[l.id] < 0 {
			continue
		}
		length := sort.Search(len(tails), func(i int) bool { return tails[i].y > y })
		next := &link{pair: pair{x, y}}
		if length > 0 {
			next.earlier = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, nil)
		}
		tails[length] = next
	}
	if tails == nil {
		return nil
	}
	for l := tails[len(tails)-1]; l != nil; l = l.earlier {
		anchors = append(anchors, l.pair)
	}
	slices.Reverse(anchors)
	return anchors
}

// places returns where each id is, or -1 for one that repeats.
func places(lines []line) map[int]int {
	at := map[int]int{}
	for i, l := range lines {
		if _, repeats := at[l.id]; repeats {
			i = -1
		}
		at[l.id] = i
	}
	return at
}
