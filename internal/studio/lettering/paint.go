package lettering

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/rind/rind/internal/studio/storyboard"
)

func ink() color.RGBA { return color.RGBA{26, 22, 30, 255} }

func (s *Sheet) paint(picture *image.RGBA, b balloon) {
	c := canvas{picture}
	letters := s.letterer.letters(b, b.Kind == storyboard.Narration)
	body := b.form.body.mul(b.em)
	switch b.Kind {
	case storyboard.Title:
		paintTitle(c, b, letters)
		return
	case storyboard.Sound:
		paintSound(c, b, letters)
		return
	case storyboard.Narration:
		// Whole pixels keep the box's edges sharp.
		edges := boxAround(b.centre, body).pixels()
		from := point{float64(edges.Min.X), float64(edges.Min.Y)}
		to := point{float64(edges.Max.X), float64(edges.Max.Y)}
		frame := path{{from, {to.x, from.y}, to, {from.x, to.y}}}
		outer := cover(max(1, math.Floor(inkWidth*b.em)), frame)
		c.fillShifted(outer, color.NRGBA{26, 22, 30, 110}, point{0.12, 0.12}.mul(b.em))
		c.fill(outer, ink())
		c.fill(cover(0, frame), color.RGBA{255, 243, 196, 255})
	case storyboard.Thought:
		paintBalloon(c, b, path{cloud(body, b.em)}, bubbles)
	default:
		paintBalloon(c, b, path{oval(body, squareness, 160)}, pointer)
	}
	c.fill(cover(0, letters), ink())
}

// letters returns a balloon's words in the panel's pixels. Rows that aren't set flush are centred.
func (l *Letterer) letters(b balloon, flush bool) path {
	widest := 0.0
	for _, r := range b.form.rows {
		widest = max(widest, r.width)
	}
	var all path
	for i, r := range b.form.rows {
		start := point{-r.width / 2, rowMiddle(i, len(b.form.rows), b.text.leading)}
		switch {
		case flush && b.text.rtl:
			start.x = widest/2 - r.width
		case flush:
			start.x = -widest / 2
		}
		all = append(all, l.outline(b.text, r).shifted(start)...)
	}
	return all.mapped(func(p point) point { return b.centre.add(p.mul(b.em)) })
}

// paintBalloon inks around the body and the tail together and then fills both, so that no line parts them.
func paintBalloon(c canvas, b balloon, body path, tail func(balloon) path) {
	parts := []path{body.shifted(b.centre)}
	if b.tailed {
		parts = append(parts, tail(b))
	}
	c.fill(cover(inkWidth*b.em, parts...), ink())
	c.fill(cover(0, parts...), color.White)
}

// cloud sets puffs of slightly different sizes around an oval.
func cloud(half point, em float64) []point {
	rim := oval(half, squareness, 360)
	walked := make([]float64, len(rim))
	for i := 1; i < len(rim); i++ {
		walked[i] = walked[i-1] + rim[i].sub(rim[i-1]).length()
	}
	perimeter := walked[len(rim)-1]
	puffs := max(7, math.Round(perimeter/(2.1*em)))
	corner := func(n float64) point {
		n = math.Mod(n, puffs)
		at, _ := slices.BinarySearch(walked, (n+0.3+0.16*math.Sin(2.4*n))/puffs*perimeter)
		return rim[at%len(rim)]
	}
	var polygon []point
	for n := 0.0; n < puffs; n++ {
		from := corner(n)
		to := corner(n + 1)
		chord := to.sub(from)
		lift := chord.across().unit().mul(-min(0.44*chord.length(), 1.25*puffHeight*em))
		polygon = append(polygon, curve(16, from, from.towards(to, 0.1).add(lift), from.towards(to, 0.9).add(lift), to)...)
	}
	return polygon
}

// fattening thickens display letters. Han characters have too many strokes to take much.
func fattening(b balloon) float64 {
	if slices.ContainsFunc(b.text.runes, isCJK) {
		return 0.006 * b.em
	}
	return 0.022 * b.em
}

func paintTitle(c canvas, b balloon, letters path) {
	fat := fattening(b)
	outer := cover(fat+0.06*b.em, letters)
	const depthSteps = 4
	for step := range depthSteps + 1 {
		c.fillShifted(outer, ink(), point{0.03, 0.055}.mul(b.em*float64(step)/depthSteps))
	}
	c.fade(cover(fat, letters), color.RGBA{255, 255, 255, 255}, color.RGBA{255, 232, 170, 255})
}

// paintSound leans and tilts the letters, which grow a little from left to right.
func paintSound(c canvas, b balloon, letters path) {
	width := max(b.form.body.x*b.em, 1)
	letters = letters.mapped(func(p point) point {
		p = p.sub(b.centre)
		p.y *= 1 + 0.1*p.x/width
		p.x -= 0.1 * p.y / float64(len(b.form.rows))
		return b.centre.add(p.turned(-soundTilt))
	})
	fat := 1.4 * fattening(b)
	c.fill(cover(fat+0.115*b.em, letters), color.White)
	c.fill(cover(fat+0.055*b.em, letters), ink())
	c.fade(cover(fat, letters), color.RGBA{255, 236, 70, 255}, color.RGBA{255, 110, 40, 255})
}
