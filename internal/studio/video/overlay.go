package video

import (
	"image"
	"unicode/utf8"

	"github.com/rind/rind/internal/studio/lettering"
	"github.com/rind/rind/internal/studio/storyboard"
)

// An overlay is words over a shot, from one of its frames up to another.
type overlay struct {
	Fingerprint string
	Centre      image.Point
	From, To    int
	stamp       lettering.Stamp
}

// safeArea is the part of the screen that the platforms leave clear. On a
// vertical video their buttons take the right edge, and the caption the bottom.
func (f Film) safeArea() image.Rectangle {
	side, top, bottom := 0.08, 0.08, 0.9
	if f.Size.Y*2 > f.Size.X*3 {
		side, top, bottom = 0.13, 0.14, 0.72
	}
	width, height := float64(f.Size.X), float64(f.Size.Y)
	return image.Rect(int(side*width), int(top*height), int((1-side)*width), int(bottom*height))
}

// em is the size of the subtitles' type.
func (f Film) em() float64 { return 0.058 * float64(min(f.Size.X, f.Size.Y)) }

func (f Film) stamps(line storyboard.Line) ([]lettering.Stamp, error) {
	area := f.safeArea()
	if line.Spoken() {
		// The ink around the letters must stay inside too.
		return f.Letterer.Subtitles(line, area.Dx()-int(0.4*f.em()), f.em())
	}
	stamp, err := f.Letterer.Display(line, image.Pt(area.Dx(), area.Dy()*2/5), 0.8*f.em())
	return []lettering.Stamp{stamp}, err
}

// overlays shows the line with that index. The cues of a long line share its time by their lengths.
func (f Film) overlays(lines []Line, index int, when span) ([]overlay, error) {
	line := lines[index]
	stamps, err := f.stamps(line.Line)
	if err != nil {
		return nil, err
	}
	if line.Kind == storyboard.Title && line.Recording.Path == "" {
		when = titleTurn(lines, index, when)
	}
	total := 0
	for _, stamp := range stamps {
		total += utf8.RuneCountInString(stamp.Text)
	}
	var overlays []overlay
	said := 0
	now := func() int { return frameAt(when.from + (when.to-when.from)*float64(said)/float64(total)) }
	for _, stamp := range stamps {
		o := overlay{Fingerprint: stamp.Fingerprint(), Centre: f.centre(line.Kind, stamp), From: now(), stamp: stamp}
		said += utf8.RuneCountInString(stamp.Text)
		o.To = now()
		if said == total {
			o.To = frameAt(when.until)
		}
		overlays = append(overlays, o)
	}
	return overlays, nil
}

// titleTurn gives each of a shot's titles an equal share of it, since they have one place.
func titleTurn(lines []Line, index int, whole span) span {
	var before, count float64
	for i, line := range lines {
		if line.Kind != storyboard.Title {
			continue
		}
		count++
		if i < index {
			before++
		}
	}
	share := whole.to / count
	return span{before * share, (before + 1) * share, (before + 1) * share}
}

func (f Film) centre(kind storyboard.Kind, stamp lettering.Stamp) image.Point {
	area := f.safeArea()
	margin := stamp.Height()/2 + int(0.4*f.em())
	switch kind {
	case storyboard.Title:
		return image.Pt(f.Size.X/2, area.Min.Y+margin)
	case storyboard.Sound:
		return image.Pt(f.Size.X/2, area.Min.Y+area.Dy()*3/4)
	}
	return image.Pt(f.Size.X/2, area.Max.Y-margin)
}

// draw returns the words in their place on the screen.
func (o overlay) draw() *image.RGBA {
	drawn := o.stamp.Draw()
	drawn.Rect = drawn.Rect.Add(o.Centre)
	return drawn
}
