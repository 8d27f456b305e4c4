package lettering

import (
	"image"
	"math"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
)

type point struct{ x, y float64 }

func (p point) add(q point) point   { return point{p.x + q.x, p.y + q.y} }
func (p point) sub(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) mul(k float64) point { return point{p.x * k, p.y * k} }
func (p point) dot(q point) float64 { return p.x*q.x + p.y*q.y }
func (p point) length() float64     { return math.Sqrt(p.dot(p)) }
func (p point) across() point       { return point{-p.y, p.x} }

func (p point) towards(q point, share float64) point { return p.add(q.sub(p).mul(share)) }

// unit returns the direction of p, which is down if it has none.
func (p point) unit() point {
	if p.length() < 1e-9 {
		return point{0, 1}
	}
	return p.mul(1 / p.length())
}

func (p point) turned(angle float64) point {
	sin, cos := math.Sincos(angle)
	return point{p.x*cos - p.y*sin, p.x*sin + p.y*cos}
}

type box struct{ min, max point }

func boxAround(centre, half point) box { return box{centre.sub(half), centre.add(half)} }

func (b box) grown(by float64) box { return box{b.min.sub(point{by, by}), b.max.add(point{by, by})} }

func (b box) overlaps(c box) bool {
	return b.min.x < c.max.x && c.min.x < b.max.x && b.min.y < c.max.y && c.min.y < b.max.y
}

func (b box) nearest(p point) point {
	return point{min(max(p.x, b.min.x), b.max.x), min(max(p.y, b.min.y), b.max.y)}
}

func (b box) holds(p point) bool { return b.nearest(p) == p }

// crossedBy reports whether the straight line from p to q enters the box.
func (b box) crossedBy(p, q point) bool {
	span := box{point{min(p.x, q.x), min(p.y, q.y)}, point{max(p.x, q.x), max(p.y, q.y)}}
	if !b.overlaps(span) {
		return false
	}
	normal := q.sub(p).across()
	half := b.max.sub(b.min).mul(0.5)
	return math.Abs(b.min.add(half).sub(p).dot(normal)) <= half.x*math.Abs(normal.x)+half.y*math.Abs(normal.y)
}

func (b box) pixels() image.Rectangle {
	return image.Rect(int(math.Floor(b.min.x)), int(math.Floor(b.min.y)), int(math.Ceil(b.max.x)), int(math.Ceil(b.max.y)))
}

// A path is closed polygons.
type path [][]point

func (p path) mapped(move func(point) point) path {
	moved := make(path, len(p))
	for i, polygon := range p {
		moved[i] = make([]point, len(polygon))
		for j, corner := range polygon {
			moved[i][j] = move(corner)
		}
	}
	return moved
}

func (p path) shifted(by point) path { return p.mapped(by.add) }

func (p path) bounds() box {
	b := box{point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}}
	for _, polygon := range p {
		for _, c := range polygon {
			b = box{point{min(b.min.x, c.x), min(b.min.y, c.y)}, point{max(b.max.x, c.x), max(b.max.y, c.y)}}
		}
	}
	if b.min.x > b.max.x {
		return box{}
	}
	return b
}

// curve returns points along a Bézier curve of up to four controls, without its first.
func curve(steps int, controls ...point) []point {
	points := make([]point, steps)
	for i := range points {
		var work [4]point
		copy(work[:], controls)
		for n := len(controls) - 1; n > 0; n-- {
			for j := range n {
				work[j] = work[j].towards(work[j+1], float64(i+1)/float64(steps))
			}
		}
		points[i] = work[0]
	}
	return points
}

func flatten(glyph font.GlyphOutline) path {
	var p path
	for _, segment := range glyph.Segments {
		var controls []point
		for _, arg := range segment.ArgsSlice() {
			controls = append(controls, point{float64(arg.X), float64(arg.Y)})
		}
		if segment.Op == ot.SegmentOpMoveTo || len(p) == 0 {
			p = append(p, controls)
			continue
		}
		polygon := p[len(p)-1]
		if segment.Op != ot.SegmentOpLineTo {
			controls = curve(8, append([]point{polygon[len(polygon)-1]}, controls...)...)
		}
		p[len(p)-1] = append(polygon, controls...)
	}
	return p
}

// squareness is the exponent of a balloon's oval. An ellipse, at 2, wastes more room around its text.
const squareness = 2.45

// ovalRadius is the distance from the centre of an oval to its edge in a direction.
func ovalRadius(half, direction point, exponent float64) float64 {
	sum := math.Pow(math.Abs(direction.x/half.x), exponent) + math.Pow(math.Abs(direction.y/half.y), exponent)
	return math.Pow(sum, -1/exponent)
}

func oval(half point, exponent float64, corners int) []point {
	polygon := make([]point, corners)
	for i := range polygon {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		direction := point{cos * half.x, sin * half.y}.unit()
		polygon[i] = direction.mul(ovalRadius(half, direction, exponent))
	}
	return polygon
}
