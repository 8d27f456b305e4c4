package demo

import (
	"bytes"
	"image"
	"image/png"
	"math"
)

// A colour is 0xRRGGBB.
type colour uint32

// A canvas paints smooth shapes, each given by a point's distance from its edge.
// Its coordinates count from an origin and have a scale, so that a figure can be put anywhere at any size.
type canvas struct {
	*image.NRGBA
	// The origin and the length of one unit are in pixels.
	x, y, unit float64
}

func newCanvas(width, height int) canvas {
	return canvas{NRGBA: image.NewNRGBA(image.Rect(0, 0, width, height)), unit: 1}
}

func (c canvas) at(x, y float64) canvas {
	return canvas{c.NRGBA, c.x + x*c.unit, c.y + y*c.unit, c.unit}
}

func (c canvas) zoom(by float64) canvas { return canvas{c.NRGBA, c.x, c.y, c.unit * by} }

func (c canvas) png() ([]byte, error) {
	var out bytes.Buffer
	err := png.Encode(&out, c.NRGBA)
	return out.Bytes(), err
}

// blend mixes a colour into the pixels within reach of a centre, as much as cover says.
func (c canvas) blend(cx, cy, reachX, reachY float64, ink colour, cover func(dx, dy float64) float64) {
	cx, cy = c.x+cx*c.unit, c.y+cy*c.unit
	reachX, reachY = reachX*c.unit, reachY*c.unit
	area := image.Rect(int(cx-reachX-1), int(cy-reachY-1), int(cx+reachX+2), int(cy+reachY+2)).Intersect(c.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			share := min(1, cover((float64(x)-cx)/c.unit, (float64(y)-cy)/c.unit))
			if share <= 0 {
				continue
			}
			pixel := c.Pix[c.PixOffset(x, y):]
			for i, value := range [4]uint8{uint8(ink >> 16), uint8(ink >> 8), uint8(ink), 0xff} {
				pixel[i] = uint8(math.Round(float64(pixel[i])*(1-share) + float64(value)*share))
			}
		}
	}
}

// fill paints a shape, given how deep inside it a point is. Its edge is a pixel wide at any scale.
func (c canvas) fill(x, y, reachX, reachY float64, ink colour, depth func(dx, dy float64) float64) {
	c.blend(x, y, reachX, reachY, ink, func(dx, dy float64) float64 { return 0.5 + depth(dx, dy)*c.unit })
}

func inOval(dx, dy, rx, ry float64) float64 { return (1 - math.Hypot(dx/rx, dy/ry)) * min(rx, ry) }

func (c canvas) oval(x, y, rx, ry float64, ink colour) {
	c.fill(x, y, rx, ry, ink, func(dx, dy float64) float64 { return inOval(dx, dy, rx, ry) })
}

// cup is the lower half of an oval.
func (c canvas) cup(x, y, rx, ry float64, ink colour) {
	c.fill(x, y, rx, ry, ink, func(dx, dy float64) float64 { return min(inOval(dx, dy, rx, ry), dy) })
}

// box takes its centre, half its sides, and the radius of its corners.
func (c canvas) box(x, y, rx, ry, corner float64, ink colour) {
	c.fill(x, y, rx, ry, ink, func(dx, dy float64) float64 {
		pastX, pastY := math.Abs(dx)-rx+corner, math.Abs(dy)-ry+corner
		return corner - math.Hypot(max(0, pastX), max(0, pastY)) - min(0, max(pastX, pastY))
	})
}

// peak is a triangle that stands on its base.
func (c canvas) peak(x, y, halfBase, height float64, ink colour) {
	c.fill(x, y, halfBase, height, ink, func(dx, dy float64) float64 {
		return min(-dy, halfBase*(1+dy/height)-math.Abs(dx))
	})
}

func (c canvas) glow(x, y, radius, strength float64, ink colour) {
	c.blend(x, y, radius, radius, ink, func(dx, dy float64) float64 {
		near := max(0, 1-math.Hypot(dx, dy)/radius)
		return strength * near * near
	})
}

// curve draws a path, given from 0 to 1, with a round pen.
func (c canvas) curve(width float64, ink colour, path func(t float64) (x, y float64)) {
	for t := 0.0; t <= 1; {
		x, y := path(t)
		c.oval(x, y, width/2, width/2, ink)
		nextX, nextY := path(t + 0.001)
		t += 0.001 * max(1, width/8) / math.Hypot(nextX-x, nextY-y)
	}
}

// stroke joins two points, and sags by bend in the middle.
func (c canvas) stroke(x0, y0, x1, y1, bend, width float64, ink colour) {
	c.curve(width, ink, func(t float64) (float64, float64) { return x0 + (x1-x0)*t, y0 + (y1-y0)*t + sag(t, bend) })
}

func sag(t, bend float64) float64 { return 4 * bend * t * (1 - t) }

func (c canvas) ring(x, y, radius, width float64, ink colour) {
	c.fill(x, y, radius+width, radius+width, ink, func(dx, dy float64) float64 {
		return width/2 - math.Abs(math.Hypot(dx, dy)-radius)
	})
}

// wave rises from a point; a negative height hangs.
func (c canvas) wave(x, y, height, sway, width float64, ink colour) {
	c.curve(width, ink, func(t float64) (float64, float64) { return x + sway*math.Sin(t*2.5*math.Pi), y - height*t })
}
