package lettering

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/rind/rind/internal/studio/storyboard"
)

// A Stamp is words set for a video, to be drawn over its frames. It is centred on (0, 0).
type Stamp struct {
	// Text has a line for each row.
	Text    string
	set     balloon
	letters path
}

func (l *Letterer) stamp(it item, f form, em float64, text string) Stamp {
	set := balloon{item: &it, form: &f, em: em}
	return Stamp{text, set, l.letters(set, false)}
}

// Display sets a title or a sound as the pages do, within an area. Speech would be em pixels high.
func (l *Letterer) Display(line storyboard.Line, area image.Point, em float64) (Stamp, error) {
	it, err := l.set(line)
	if err != nil {
		return Stamp{}, err
	}
	for _, f := range it.forms {
		half := f.half.mul(em * f.scale)
		if 2*half.x <= float64(area.X) && 2*half.y <= float64(area.Y) {
			return l.stamp(it, f, em*f.scale, line.Text), nil
		}
	}
	return Stamp{}, fmt.Errorf("%s can't fit on the screen as a %s; use fewer words", excerpt(line.Text), line.Kind)
}

// Height is that of the words, in pixels.
func (s Stamp) Height() int { return int(2 * s.set.form.body.y * s.set.em) }

// Draw returns the words on a clear ground.
func (s Stamp) Draw() *image.RGBA {
	area := s.letters.bounds().grown(s.set.em + 0.1*s.set.form.body.x*s.set.em).pixels()
	drawn := image.NewRGBA(image.Rectangle{Max: area.Size()})
	b := s.set
	b.centre = point{float64(-area.Min.X), float64(-area.Min.Y)}
	letters := s.letters.shifted(b.centre)
	switch b.Kind {
	case storyboard.Title:
		paintTitle(canvas{drawn}, b, letters)
	case storyboard.Sound:
		paintSound(canvas{drawn}, b, letters)
	default:
		paintSubtitle(canvas{drawn}, b, letters)
	}
	drawn.Rect = area
	return drawn
}

// paintSubtitle inks thickly around the letters, so that they read on any picture. Their colour tells the kind.
func paintSubtitle(c canvas, b balloon, letters path) {
	tints := map[storyboard.Kind]color.RGBA{storyboard.Narration: {255, 232, 150, 255}, storyboard.Thought: {200, 228, 255, 255}}
	fat := fattening(b) / 2
	outer := cover(fat+0.095*b.em, letters)
	c.fillShifted(outer, color.NRGBA{26, 22, 30, 130}, point{0.02, 0.06}.mul(b.em))
	c.fill(outer, ink())
	c.fill(cover(fat, letters), cmp.Or(tints[b.Kind], color.RGBA{255, 255, 255, 255}))
}

// Fingerprint differs for stamps that look different, in another font too.
func (s Stamp) Fingerprint() string {
	shape := []byte(s.set.Kind)
	for _, polygon := range s.letters {
		for _, p := range polygon {
			shape = binary.AppendVarint(shape, int64(math.Round(16*p.x)))
			shape = binary.AppendVarint(shape, int64(math.Round(16*p.y)))
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(shape))
}
