package lettering

import (
	"math"

	"github.com/rind/rind/internal/studio/storyboard"
)

// costAlone says how bad a place is for a balloon, whatever else is lettered. About 1 is a fault that a reader would notice.
func (p *placer) costAlone(b *balloon) float64 {
	if b.At != nil {
		moved := p.pixels(*b.At).sub(b.centre).length() / p.size.x
		return 60 * moved
	}
	area := b.box()
	from := p.fractions(area.min)
	to := p.fractions(area.max)
	share := (to[0] - from[0]) * (to[1] - from[1])
	cost := p.survey.interest(box{p.inPicture(area.min), p.inPicture(area.max)}) * (2.2 + 9*share)
	for _, head := range p.heads {
		cost += p.costOfCovering(area, head)
	}
	for _, it := range p.items {
		if it.Tail != nil && hasTail(it.Kind) {
			cost += p.costOfCovering(area, p.pixels(*it.Tail))
		}
	}
	at := p.fractions(b.centre)
	fromStart := from[0]
	if p.letterer.RightToLeft() {
		fromStart = 1 - to[0]
	}
	switch b.Kind {
	case storyboard.Title:
		return cost + 20*math.Abs(at[0]-0.5) + 3*min(math.Abs(from[1]-0.05), math.Abs(0.95-to[1])+0.25)
	case storyboard.Narration:
		return cost + 4*min(from[1], 1.08-to[1]) + 3*min(fromStart, 1.25-fromStart-(to[0]-from[0]))
	case storyboard.Sound:
		return cost + 1.2*math.Abs(at[1]-0.55) + 0.5*math.Abs(at[0]-0.5)
	}
	return cost + 0.7*at[1] + p.costOfTail(b)
}

func (s *Sheet) fractions(p point) [2]float64 { return [2]float64{p.x / s.size.x, p.y / s.size.y} }

func (p *placer) costOfCovering(area box, head point) float64 {
	distance := area.nearest(head).sub(head).length()
	chest := head.add(point{0, 2 * p.headRadius})
	fromChest := area.nearest(chest).sub(chest).length()
	return 12*max(0, 1-distance/(1.15*p.headRadius)) + 0.6*max(0, 1-fromChest/p.headRadius)
}

func (p *placer) costOfTail(b *balloon) float64 {
	if !b.aim.known {
		return 0
	}
	reach := b.aim.sub(b.root)
	ideal := b.aim.radius + 1.8*b.em
	cost := 3 * math.Abs(reach.length()-ideal) / max(p.size.x, p.size.y)
	if b.aim.offPanel {
		return 3 * cost
	}
	// A balloon reads best above its speaker.
	cost += 0.7 * (1 - reach.unit().y)
	for _, head := range p.heads {
		pointsAtOther := head != b.aim.point && boxAround(head, point{}).grown(0.7*p.headRadius).crossedBy(b.root, b.aim.point)
		if pointsAtOther && b.Tail == nil {
			cost += 2
		}
		nearerToOther := head.sub(b.centre).length() < 0.8*b.aim.sub(b.centre).length()
		if nearerToOther && b.Tail == nil {
			cost += 0.8
		}
	}
	return cost
}

// costAmong says how badly the balloon for a line goes with those that are placed. An overlap costs infinitely much.
func (p *placer) costAmong(b *balloon, index int, placed []*balloon) float64 {
	area := b.box()
	cost := 0.0
	for i, other := range placed {
		if other == nil {
			continue
		}
		theirs := other.box()
		if area.grown(clearance * p.least).overlaps(theirs) {
			return math.Inf(1)
		}
		if b.At != nil {
			continue
		}
		cost += costOfBlocking(b, theirs) + costOfBlocking(other, area)
		if b.tailed && other.tailed && linesCross(b.root, b.aim.point, other.root, other.aim.point) {
			cost += 3
		}
		if i < index {
			cost += p.costOfOrder(other, b)
		} else {
			cost += p.costOfOrder(b, other)
		}
	}
	return cost
}

// costOfOrder is nothing if a reader comes to a before b: it is higher, or level and nearer the start of the row.
func (s *Sheet) costOfOrder(a, b *balloon) float64 {
	first := a.box()
	second := b.box()
	ahead := b.centre.x - a.centre.x
	if s.letterer.RightToLeft() {
		ahead = -ahead
	}
	beside := ahead > 0.5*(a.half().x+b.half().x)
	switch {
	case second.min.y >= first.max.y, beside && second.min.y >= first.min.y-0.2*s.least:
		return 0
	case a.Kind == storyboard.Sound || b.Kind == storyboard.Sound:
		return 1 // a reader takes in a sound at a glance, wherever it is
	case second.min.y >= first.max.y-0.5*a.half().y:
		return 1.5
	}
	return 25
}

// costOfBlocking charges for a box that is in the way of a balloon's tail, and less for one between the tail and its speaker.
func costOfBlocking(b *balloon, obstacle box) float64 {
	switch {
	case !b.tailed:
		return 0
	case obstacle.grown(0.4*b.em).crossedBy(b.root, b.tip):
		return 8
	case obstacle.grown(0.4*b.em).crossedBy(b.root, b.aim.point):
		return 2.5
	}
	return 0
}

func linesCross(a, b, c, d point) bool {
	parts := func(from, to, p, q point) bool {
		normal := to.sub(from).across()
		return p.sub(from).dot(normal)*q.sub(from).dot(normal) < 0
	}
	return b != d && parts(a, b, c, d) && parts(c, d, a, b)
}
