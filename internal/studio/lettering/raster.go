package lettering

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// cover returns how much of each pixel the paths fill, once each is grown by spread pixels all round.
func cover(spread float64, paths ...path) *image.Alpha {
	var all path
	for _, p := range paths {
		all = append(all, p...)
	}
	mask := image.NewAlpha(all.bounds().grown(spread + 1).pixels())
	origin := point{float64(mask.Rect.Min.X), float64(mask.Rect.Min.Y)}
	var filler vector.Rasterizer
	// Each path is filled alone, so that two which wind in opposite ways don't cancel.
	for _, p := range paths {
		filler.Reset(mask.Rect.Dx(), mask.Rect.Dy())
		for _, polygon := range p.shifted(origin.mul(-1)) {
			filler.MoveTo(float32(polygon[0].x), float32(polygon[0].y))
			for _, corner := range polygon[1:] {
				filler.LineTo(float32(corner.x), float32(corner.y))
			}
			filler.ClosePath()
		}
		filler.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	}
	if spread <= 0 {
		return mask
	}
	for _, polygon := range all {
		for i, corner := range polygon {
			stroke(mask, corner, polygon[(i+1)%len(polygon)], spread)
		}
	}
	return mask
}

// stroke covers the pixels within radius of a segment. Going by distance gives round joins and smooth edges.
func stroke(mask *image.Alpha, from, to point, radius float64) {
	area := path{{from, to}}.bounds().grown(radius + 1).pixels().Intersect(mask.Rect)
	along := to.sub(from)
	inverse := 1 / max(along.dot(along), 1e-9)
	outer := radius + 0.5
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := mask.Pix[mask.PixOffset(area.Min.X, y):][:area.Dx()]
		for i, covered := range row {
			if covered == 255 {
				continue
			}
			p := point{float64(area.Min.X+i) + 0.5, float64(y) + 0.5}.sub(from)
			off := p.sub(along.mul(min(max(p.dot(along)*inverse, 0), 1)))
			if off.dot(off) < outer*outer {
				row[i] = max(covered, uint8(255*min(1, outer-math.Sqrt(off.dot(off)))))
			}
		}
	}
}

// A canvas paints in a panel's own coordinates.
type canvas struct{ *image.RGBA }

func (c canvas) fill(mask *image.Alpha, colour color.Color) { c.fillShifted(mask, colour, point{}) }

func (c canvas) fillShifted(mask *image.Alpha, colour color.Color, by point) {
	to := mask.Rect.Add(c.Rect.Min).Add(image.Pt(int(math.Round(by.x)), int(math.Round(by.y))))
	draw.DrawMask(c.RGBA, to, image.NewUniform(colour), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

// fade fills with a colour that changes from the top of the mask to its bottom.
func (c canvas) fade(mask *image.Alpha, top, bottom color.RGBA) {
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		share := float64(y-mask.Rect.Min.Y) / float64(mask.Rect.Dy())
		mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
		row := &image.Alpha{Pix: mask.Pix[mask.PixOffset(mask.Rect.Min.X, y):], Stride: mask.Stride}
		row.Rect = image.Rect(mask.Rect.Min.X, y, mask.Rect.Max.X, y+1)
		c.fill(row, color.RGBA{mix(top.R, bottom.R), mix(top.G, bottom.G), mix(top.B, bottom.B), 255})
	}
}
