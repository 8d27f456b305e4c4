package lettering

import (
	"math"

	"github.com/rind/rind/internal/studio/storyboard"
)

// A Crop is the part of a picture that a panel shows, in fractions of the picture.
type Crop struct{ Left, Top, Width, Height float64 }

// Crop keeps as much of the picture as has the panel's shape, and slides towards the heads of its cast.
// It ignores the lines, so that moving a balloon never moves the picture.
func (s *Survey) Crop(panelWidth, panelHeight, cast int) Crop {
	wider := float64(s.size.X*panelHeight) / float64(s.size.Y*panelWidth)
	c := Crop{Width: min(1, 1/wider), Height: min(1, wider)}
	heads := s.heads(max(1, cast))
	best := c
	bestScore := math.Inf(-1)
	const steps = 24
	for step := range steps + 1 {
		slide := float64(step) / steps
		c.Left = slide * (1 - c.Width)
		c.Top = slide * (1 - c.Height)
		score := s.interest(box{point{c.Left, c.Top}, point{c.Left + c.Width, c.Top + c.Height}}) - 0.04*math.Abs(slide-0.5)
		for _, head := range heads {
			// Feet may go before a head does, and balloons need room above it.
			off := point{head.x - c.Left - 0.5*c.Width, head.y - c.Top - 0.6*c.Height}
			score -= (2*math.Abs(off.y) + 4*off.x*off.x) / float64(len(heads))
		}
		if score > bestScore {
			best = c
			bestScore = score
		}
	}
	return best
}

// pixels turns fractions of the picture into the panel's pixels.
func (p *placer) pixels(at storyboard.Point) point {
	return point{(at[0] - p.crop.Left) / p.crop.Width * p.size.x, (at[1] - p.crop.Top) / p.crop.Height * p.size.y}
}

// inPicture is the reverse of pixels.
func (p *placer) inPicture(at point) point {
	return point{p.crop.Left + at.x/p.size.x*p.crop.Width, p.crop.Top + at.y/p.size.y*p.crop.Height}
}

// written rounds to three places, since people read the result in the storyboard.
func (p *placer) written(at point) storyboard.Point {
	at = p.inPicture(at)
	return storyboard.Point{math.Round(at.x*1000) / 1000, math.Round(at.y*1000) / 1000}
}
