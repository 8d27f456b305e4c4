package lettering

import (
	"cmp"
	"math"
	"slices"

	"github.com/rind/rind/internal/studio/storyboard"
)

// clearance is the least room between two lines, in ems.
const clearance = 0.3

// A balloon is a line of any kind, in one of its forms, at a place. Its lengths are in pixels.
type balloon struct {
	*item
	form   *form
	em     float64
	centre point
	aim    aim
	// The tail runs from root, on the oval, to tip.
	tailed    bool
	root, tip point
	cost      float64
}

func (b *balloon) half() point { return b.form.half.mul(b.em) }
func (b *balloon) box() box    { return boxAround(b.centre, b.half()) }

// room is the part of the panel that may be lettered.
func (s *Sheet) room() box { return box{max: s.size}.grown(-0.028 * min(s.size.x, s.size.y)) }

// centres is where a balloon's centre may be.
func (s *Sheet) centres(b balloon) box {
	room := s.room()
	return box{room.min.add(b.half()), room.max.sub(b.half())}
}

// fitting returns the forms of a line that fit the panel when speech is em pixels high, best first.
func (s *Sheet) fitting(it item, em float64) []balloon {
	var fit []balloon
	for i, f := range it.forms {
		b := balloon{item: &it, form: &it.forms[i], em: max(s.least, em*f.scale)}
		centres := s.centres(b)
		if centres.min.x <= centres.max.x && centres.min.y <= centres.max.y {
			fit = append(fit, b)
		}
	}
	return fit
}

// A placer looks for the arrangement of a sheet that costs least, at one size of type.
type placer struct {
	*Sheet
	survey *Survey
	crop   Crop
	// headRadius is the room that is left around the middle of a head.
	headRadius float64
	heads      []point
	// subject is who speaks a line that names nobody.
	subject point
	em      float64
}

// An arrangement has a balloon for each line, or nil for one that has no place yet.
type arrangement struct {
	balloons []*balloon
	cost     float64
}

func newPlacer(s *Sheet, survey *Survey, crop Crop) *placer {
	p := &placer{Sheet: s, survey: survey, crop: crop}
	p.headRadius = 0.125 * min(s.size.x/crop.Width, s.size.y/crop.Height)
	if len(s.cast) < 2 {
		p.headRadius *= 1.15 // one character is usually drawn larger
	}
	for _, head := range survey.heads(len(s.cast)) {
		p.heads = append(p.heads, p.pixels(storyboard.Point{head.x, head.y}))
	}
	subject := survey.heads(1)[0]
	p.subject = p.pixels(storyboard.Point{subject.x, subject.y})
	return p
}

func (p *placer) place() []balloon {
	best := arrangement{cost: math.Inf(1)}
	const sizes = 4
	for step := range sizes {
		// Smaller type has to earn its place, since it differs from that of the other panels.
		shrinking := 0.5 * float64(step*len(p.items))
		if shrinking >= best.cost {
			break
		}
		p.em = p.usual + (p.least-p.usual)*float64(step)/(sizes-1)
		found := p.search()
		found.cost += shrinking
		if found.cost < best.cost {
			best = found
		}
	}
	balloons := slices.Clone(p.packed)
	for i := range balloons {
		if best.balloons != nil {
			balloons[i] = *best.balloons[i]
			continue
		}
		p.aimTail(&balloons[i])
	}
	p.shortenTails(balloons)
	return balloons
}

// search places the lines one by one, those with a given place first, and keeps several of the best arrangements so far.
func (p *placer) search() arrangement {
	var given, free []int
	for i, it := range p.items {
		if it.At != nil {
			given = append(given, i)
		} else {
			free = append(free, i)
		}
	}
	kept := []arrangement{{balloons: make([]*balloon, len(p.items))}}
	for _, index := range append(given, free...) {
		kept = p.extend(kept, index, p.candidates(p.items[index]))
		if len(kept) == 0 {
			return arrangement{cost: math.Inf(1)}
		}
	}
	return kept[0]
}

func (p *placer) extend(kept []arrangement, index int, candidates []balloon) []arrangement {
	const breadth, alike = 24, 2
	type step struct {
		from, candidate int
		cost            float64
	}
	var steps []step
	for from, a := range kept {
		for i := range candidates {
			cost := a.cost + candidates[i].cost + p.costAmong(&candidates[i], index, a.balloons)
			if !math.IsInf(cost, 1) {
				steps = append(steps, step{from, i, cost})
			}
		}
	}
	slices.SortFunc(steps, func(a, b step) int {
		if a.cost != b.cost {
			return cmp.Compare(a.cost, b.cost)
		}
		return cmp.Or(a.from-b.from, a.candidate-b.candidate)
	})
	// Near copies of one arrangement would crowd out those that leave room for the later lines.
	inZone := map[[2]int]int{}
	var next []arrangement
	for _, st := range steps {
		b := &candidates[st.candidate]
		zone := [2]int{int(5 * b.centre.x / p.size.x), int(8 * b.centre.y / p.size.y)}
		inZone[zone]++
		if inZone[zone] > alike {
			continue
		}
		balloons := slices.Clone(kept[st.from].balloons)
		balloons[index] = b
		next = append(next, arrangement{balloons, st.cost})
		if len(next) == breadth {
			break
		}
	}
	return next
}

// candidates tries a line's best forms all over the panel, and at the place that it asks for.
func (p *placer) candidates(it item) []balloon {
	const formsTried, steps = 3, 16
	choices := p.fitting(it, p.em)
	var all []balloon
	for _, b := range choices[:min(formsTried, len(choices))] {
		centres := p.centres(b)
		span := centres.max.sub(centres.min)
		var places []point
		if it.At != nil {
			places = append(places, centres.nearest(p.pixels(*it.At)))
		}
		for n := range (steps + 1) * (steps + 1) {
			places = append(places, centres.min.add(point{span.x * float64(n%(steps+1)), span.y * float64(n/(steps+1))}.mul(1.0/steps)))
		}
		for _, place := range places {
			b.centre = place
			p.aimTail(&b)
			b.cost = b.form.flaw - choices[0].form.flaw + p.costAlone(&b)
			all = append(all, b)
		}
	}
	return all
}
