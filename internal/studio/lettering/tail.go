package lettering

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/studio/storyboard"
)

// An aim is what a tail points at. The tail stops radius short of it.
type aim struct {
	point
	radius          float64
	known, offPanel bool
}

func (p *placer) aimOf(b *balloon) aim {
	if !hasTail(b.Kind) {
		return aim{}
	}
	if b.Tail != nil {
		return p.aimAt(p.pixels(*b.Tail))
	}
	speaker, _ := storyboard.SplitLook(b.Speaker)
	at := slices.IndexFunc(p.cast, func(member string) bool {
		slug, _ := storyboard.SplitLook(member)
		return strings.EqualFold(slug, speaker)
	})
	switch {
	case at >= 0:
		return p.aimAt(p.heads[at])
	case speaker == "":
		return p.aimAt(p.subject)
	}
	edge := point{0, min(p.size.y, b.centre.y+b.half().y)}
	if b.centre.x > p.size.x/2 {
		edge.x = p.size.x
	}
	return aim{point: edge, known: true, offPanel: true}
}

func (p *placer) aimAt(head point) aim {
	if !p.room().holds(head) {
		return aim{point: box{max: p.size}.nearest(head), known: true, offPanel: true}
	}
	return aim{point: head, radius: p.headRadius, known: true}
}

// aimTail gives a balloon a tail that points at its speaker, and ends before the face.
func (p *placer) aimTail(b *balloon) {
	b.aim = p.aimOf(b)
	b.tailed = b.aim.known
	if !b.tailed {
		return
	}
	body := b.form.body.mul(b.em)
	shortest := 0.95 * b.em
	if b.Kind == storyboard.Thought {
		body = body.add(point{puffHeight, puffHeight}.mul(0.8 * b.em))
		shortest = 1.8 * b.em
	}
	outward := b.aim.sub(b.centre)
	// A tail that leaves nearer the middle of the balloon's long side looks less like a spike.
	direction := point{outward.x * 0.7, outward.y}.unit()
	b.root = b.centre.add(direction.mul(ovalRadius(body, direction, squareness)))
	reach := b.aim.sub(b.root)
	heading := reach.unit()
	if reach.dot(direction) <= 0 {
		heading = direction
	}
	// A tail that comes from below would reach into the face sooner than one that comes down to the hair.
	longest := (2.1 + 0.9*heading.y) * b.em
	length := max(min(reach.length()-b.aim.radius, longest), shortest)
	b.tip = box{max: p.size}.grown(-0.25 * b.em).nearest(b.root.add(heading.mul(length)))
}

// shortenTails draws back each tail that would touch another line, and drops one that has no room at all.
func (s *Sheet) shortenTails(balloons []balloon) {
	for i := range balloons {
		b := &balloons[i]
		for j, other := range balloons {
			for j != i && b.tailed && other.box().grown(0.2*b.em).crossedBy(b.root, b.tip) {
				b.tip = b.root.towards(b.tip, 0.85)
				b.tailed = b.tip.sub(b.root).length() > 0.25*b.em
			}
		}
	}
}

// pointer is the tail of a speech balloon: a horn that starts inside the oval, and bends a little.
func pointer(b balloon) path {
	along := b.tip.sub(b.root)
	body := b.form.body.mul(b.em)
	from := b.root.sub(b.centre)
	normal := point{from.x / (body.x * body.x), from.y / (body.y * body.y)}.unit()
	inside := b.root.sub(normal.mul(0.4 * b.em))
	side := normal.across().mul(min(0.56*b.em, 0.3*b.em+0.16*along.length()))
	bend := b.root.add(normal.mul(0.3 * along.length())).add(along.mul(0.16))
	polygon := []point{inside.add(side)}
	polygon = append(polygon, curve(14, inside.add(side), bend.add(side.mul(0.5)), b.tip)...)
	polygon = append(polygon, curve(14, b.tip, bend.sub(side.mul(0.5)), inside.sub(side))...)
	return path{polygon}
}

// bubbles is the tail of a thought.
func bubbles(b balloon) path {
	along := b.tip.sub(b.root)
	size := min(b.em, along.length()/1.9)
	var trail path
	for _, bubble := range []struct{ at, radius float64 }{{0.27, 0.27}, {0.67, 0.18}, {0.97, 0.1}} {
		round := path{oval(point{1.15, 1}.mul(bubble.radius*size), 2, 32)}
		trail = append(trail, round.shifted(b.root.add(along.mul(bubble.at)))...)
	}
	return trail
}
