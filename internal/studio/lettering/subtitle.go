package lettering

import (
	"math"
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/storyboard"
)

// Subtitles parts a line into cues of one or two rows, at most width pixels wide, in type of em pixels.
func (l *Letterer) Subtitles(line storyboard.Line, width int, em float64) ([]Stamp, error) {
	it, err := l.set(line)
	if err != nil {
		return nil, err
	}
	room := float64(width) / em
	var stamps []Stamp
	for _, rows := range it.text.cues(room) {
		f := enclose(rows, it.text.leading, storyboard.Title) // bare words
		var words []string
		for _, r := range rows {
			words = append(words, string(it.text.runes[r.start:r.end]))
		}
		// A word that is wider than the screen is set smaller.
		stamp := l.stamp(it, f, em*min(1, room/(2*f.body.x)), strings.TrimSpace(strings.Join(words, "\n")))
		if len(stamp.letters) > 0 {
			stamps = append(stamps, stamp)
		}
	}
	return stamps, nil
}

// cues makes few, full cues that end where clauses do. Rows are at most room ems wide.
func (t *text) cues(room float64) [][]row {
	gaps := t.gaps()
	type way struct {
		cost float64
		from int
		rows []row
	}
	best := slices.Repeat([]way{{cost: math.Inf(1)}}, len(gaps))
	best[0].cost = 0
	for start := range gaps {
		for end := start + 1; end < len(gaps); end++ {
			rows, flaw := t.cue(gaps[start:end+1], room)
			if rows == nil {
				break
			}
			empty := max(0, 1-t.row(gaps[start].at, gaps[end].at).width/(2*room))
			cost := best[start].cost + 1 + flaw + 7*gaps[end].cost + empty*empty
			if cost < best[end].cost {
				best[end] = way{cost, start, rows}
			}
		}
	}
	var cues [][]row
	for end := len(gaps) - 1; end > 0; end = best[end].from {
		cues = append(cues, best[end].rows)
	}
	slices.Reverse(cues)
	return cues
}

// cue sets the text from the first gap to the last in one row, or else two. It returns nil if that can't be done.
func (t *text) cue(gaps []gap, room float64) (rows []row, flaw float64) {
	start, end, inner := gaps[0].at, gaps[len(gaps)-1].at, gaps[1:len(gaps)-1]
	forced := slices.DeleteFunc(slices.Clone(inner), func(g gap) bool { return !g.forced })
	whole := t.row(start, end)
	switch {
	case len(inner) == 0, len(forced) == 0 && whole.width <= room:
		return []row{whole}, 0
	case len(forced) > 1:
		return nil, 0
	case len(forced) == 1:
		inner = forced
	}
	flaw = math.Inf(1)
	for _, g := range inner {
		top, bottom := t.row(start, g.at), t.row(g.at, end)
		cost := g.cost + 0.5*math.Abs(top.width-bottom.width)/room
		if max(top.width, bottom.width) <= room && cost < flaw {
			rows, flaw = []row{top, bottom}, cost
		}
	}
	return rows, flaw
}
