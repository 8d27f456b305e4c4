package pages

import (
	"image"
	"math"

	"github.com/rind/rind/internal/studio/lettering"
	"github.com/rind/rind/internal/studio/storyboard"
)

// A crop is the part of a picture that a panel shows, in fractions of the picture.
type crop struct{ left, top, width, height float64 }

// cropFor keeps as much of the picture as has the panel's shape, and slides towards the subject.
// It ignores the lines, so that moving a balloon never moves the picture.
func cropFor(source *image.RGBA, panel image.Point) crop {
	size := source.Rect.Size()
	wider := float64(size.X*panel.Y) / float64(size.Y*panel.X)
	whole := crop{width: min(1, 1/wider), height: min(1, wider)}
	if size.X*panel.Y == size.Y*panel.X {
		return whole
	}
	survey := lettering.Look(source)
	_, head := survey.Head(0, 1)
	best := whole
	bestScore := math.Inf(-1)
	const steps = 24
	for step := range steps + 1 {
		slide := float64(step) / steps
		c := whole
		c.left = slide * (1 - c.width)
		c.top = slide * (1 - c.height)
		score := survey.Interest(c.left, c.top, c.left+c.width, c.top+c.height) - 0.04*math.Abs(slide-0.5)
		// Feet may go before a head does, and balloons need room above it.
		score -= 1.5 * math.Abs(head-c.top-0.52*c.height)
		if score > bestScore {
			best = c
			bestScore = score
		}
	}
	return best
}

func (c crop) toPanel(p *storyboard.Point) *storyboard.Point {
	if p == nil {
		return nil
	}
	return &storyboard.Point{(p[0] - c.left) / c.width, (p[1] - c.top) / c.height}
}

// toPicture rounds to three places, since people read the result in the storyboard.
func (c crop) toPicture(p *storyboard.Point) *storyboard.Point {
	if p == nil {
		return nil
	}
	round := func(v float64) float64 { return math.Round(v*1000) / 1000 }
	return &storyboard.Point{round(c.left + p[0]*c.width), round(c.top + p[1]*c.height)}
}
