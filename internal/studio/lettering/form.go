package lettering

import (
	"cmp"
	"math"

	"github.com/rind/rind/internal/base/sorting"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A form is one way to set a line. Its lengths are in ems of its own type.
type form struct {
	rows  []row
	scale float64 // of its type to that of speech
	body  point   // half the size of the oval, the box or the bare words
	half  point   // half the size of everything that is drawn, but for the tail
	flaw  float64 // how much worse it looks than an ideal form
}

// In ems.
const (
	inkWidth   = 0.085
	puffHeight = 0.56
	soundTilt  = 0.13 // radians
	maxRows    = 30
)

func hasTail(kind storyboard.Kind) bool {
	return kind == storyboard.Speech || kind == storyboard.Thought
}

func isBare(kind storyboard.Kind) bool { return kind == storyboard.Title || kind == storyboard.Sound }

// forms lists the ways to set a text, best first.
func forms(t *text, kind storyboard.Kind) []form {
	gaps := t.gaps()
	length := t.offsets[len(t.runes)]
	var all []form
	for count := 1; count <= min(maxRows, len(gaps)-1); count++ {
		tooNarrow := len(all) >= 3 && length/float64(count) < 4
		if tooNarrow {
			break
		}
		rows, flaw := t.wrap(gaps, count, hasTail(kind))
		if rows == nil {
			continue
		}
		f := enclose(rows, t.leading, kind)
		f.flaw += flaw
		if !isBare(kind) {
			all = append(all, f)
			continue
		}
		for step, scale := range []float64{3, 2.6, 2.25, 1.9, 1.6, 1.3} {
			if kind == storyboard.Sound {
				scale = max(1.15, scale*0.9)
			}
			sized := f
			sized.scale = scale
			sized.flaw += 0.3 * float64(step)
			all = append(all, sized)
		}
	}
	sorting.Stable(all, func(a, b form) int { return cmp.Compare(a.flaw, b.flaw) })
	return all
}

func enclose(rows []row, leading float64, kind storyboard.Kind) form {
	f := form{rows: rows, scale: 1}
	words := point{0, (float64(len(rows)-1)*leading + max(1, leading-0.25)) / 2}
	for _, r := range rows {
		words.x = max(words.x, r.width/2)
	}
	switch kind {
	case storyboard.Title:
		f.body = words
		f.half = words.add(point{0.3, 0.34})
		f.flaw = 0.12 * float64(len(rows)-1)
	case storyboard.Sound:
		f.body = words
		w := words.add(point{0.36, 0.36})
		f.half = point{w.x + w.y*soundTilt, w.y*1.1 + w.x*soundTilt}
		f.flaw = 0.6*float64(len(rows)-1) + 0.12*max(0, words.x-2)
	case storyboard.Narration:
		f.scale = 0.94
		f.body = words.add(point{0.62, 0.42})
		f.half = f.body.add(point{0.24, 0.24})
		f.flaw = 0.12*float64(len(rows)-1) + 0.12*max(0, 2*words.x-15)
	default:
		f.body = ovalAround(rows, leading, words)
		f.half = f.body.add(point{inkWidth, inkWidth})
		if kind == storyboard.Thought {
			f.half = f.half.add(point{puffHeight, puffHeight})
		}
		stretch := math.Log(f.body.x / f.body.y / 1.85)
		f.flaw = 1.3 * stretch * stretch
	}
	return f
}

// ovalAround finds the smallest oval that leaves a margin around every row.
func ovalAround(rows []row, leading float64, words point) point {
	best := point{math.Inf(1), math.Inf(1)}
	for extra := 0.62; extra < 1+words.y/2; extra += 0.05 {
		half := point{max(1.35, words.x+0.75), words.y + extra}
		for i, r := range rows {
			top := math.Abs(rowMiddle(i, len(rows), leading)) + words.y - rowMiddle(len(rows)-1, len(rows), leading) + 0.16
			room := math.Pow(1-math.Pow(top/half.y, squareness), 1/squareness)
			half.x = max(half.x, (r.width/2+0.3)/room)
		}
		if half.x*half.y < best.x*best.y {
			best = half
		}
	}
	// A very flat oval looks like a sausage.
	best.y = max(best.y, best.x/3.4)
	best.x = max(best.x, best.y*0.8)
	return best
}

func rowMiddle(index, count int, leading float64) float64 {
	return (float64(index) - float64(count-1)/2) * leading
}
