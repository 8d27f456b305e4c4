package video

import (
	"image"
	"math"

	"github.com/rind/rind/internal/base/picture"
	"github.com/rind/rind/internal/studio/lettering"
	"github.com/rind/rind/internal/studio/storyboard"
)

const (
	// closest is how far the camera goes in.
	closest = 1.1
	// fullMove is the frames that a whole move takes. A shorter shot makes only the end of it, so that every move is slow.
	fullMove = 5 * FrameRate
	// oversize is how much finer a plate is than the screen. Were they alike, a pan would blur and sharpen by turns.
	oversize = 1.25
	// leastShown is the share of a picture that must be left when it fills the screen. Otherwise it is shown whole.
	leastShown = 0.8
	// insetCentre is how far down the screen a whole picture sits: above the subtitles, and the platforms' captions.
	insetCentre = 0.42
)

// A view is the part of a plate that is on the screen.
type view = picture.Region

// A camera moves over a plate: a picture, made ready for one size of screen.
type camera struct {
	plate    plate
	from, to view
}

func newCamera(source *image.RGBA, screen image.Point, s scene) camera {
	fitted := makePlate(source, screen)
	whole := view(lettering.Look(fitted).Crop(screen.X, screen.Y, s.Cast))
	painted := newFrame(fitted.Rect.Size())
	painted.paint(fitted)
	c := camera{plate: newPlate(painted)}
	c.from, c.to = move(s.Motion, whole)
	return c
}

// makePlate scales a picture to cover the screen or, if too much of it would be off the screen, sets it on a blur of itself.
func makePlate(source *image.RGBA, screen image.Point) *image.RGBA {
	all := view{Width: 1, Height: 1}
	own := source.Rect.Size()
	across, down := oversize*float64(screen.X)/float64(own.X), oversize*float64(screen.Y)/float64(own.Y)
	cover, fit := max(across, down), min(across, down)
	if fit/cover >= leastShown {
		plate := image.NewRGBA(scaled(own, cover))
		picture.Resample(plate, source, all)
		return plate
	}
	blur := image.NewRGBA(scaled(screen, 16/float64(max(screen.X, screen.Y))))
	middle := view{Width: across / cover, Height: down / cover}
	middle.Left, middle.Top = (1-middle.Width)/2, (1-middle.Height)/2
	picture.Resample(blur, source, middle)
	for i := range blur.Pix {
		blur.Pix[i] /= 2
	}
	plate := image.NewRGBA(scaled(screen, oversize))
	picture.Resample(plate, blur, all)
	inset := scaled(own, fit)
	spare := plate.Rect.Size().Sub(inset.Size())
	top := max(0, int(insetCentre*float64(plate.Rect.Dy()))-inset.Dy()/2)
	inset = inset.Add(image.Pt(spare.X/2, top))
	picture.Resample(plate.SubImage(inset).(*image.RGBA), source, all)
	return plate
}

// scaled returns bounds with even sides.
func scaled(size image.Point, by float64) image.Rectangle {
	side := func(length int) int { return 2 * max(1, int(math.Round(float64(length)*by/2))) }
	return image.Rect(0, 0, side(size.X), side(size.Y))
}

// move returns the views that a motion starts and ends with. whole is the largest view.
func move(motion storyboard.Motion, whole view) (from, to view) {
	near := view{Width: whole.Width / closest, Height: whole.Height / closest}
	near.Left = whole.Left + (whole.Width-near.Width)/2
	near.Top = whole.Top + (whole.Height-near.Height)*0.4 // faces are above the middle
	sideways := motion == storyboard.PanLeft || motion == storyboard.PanRight
	// A pan needs room, which a picture of another shape than the screen has already.
	from = near
	if sideways && whole.Width < 1/closest || !sideways && whole.Height < 1/closest {
		from = whole
	}
	to = from
	switch motion {
	case storyboard.ZoomIn:
		return whole, near
	case storyboard.ZoomOut:
		return near, whole
	case storyboard.PanLeft:
		from.Left, to.Left = 0.9*(1-from.Width), 0.1*(1-from.Width)
	case storyboard.PanRight:
		from.Left, to.Left = 0.1*(1-from.Width), 0.9*(1-from.Width)
	case storyboard.PanUp:
		from.Top, to.Top = 0.9*(1-from.Height), 0.1*(1-from.Height)
	case storyboard.PanDown:
		from.Top, to.Top = 0.1*(1-from.Height), 0.9*(1-from.Height)
	default:
		return whole, whole
	}
	return from, to
}

// viewAt returns the view of one of a shot's frames. The last is the same for any count,
// so the fade into the next shot needn't be made again when this one's length changes.
func (c camera) viewAt(index, count int) view {
	left := float64(count-1-index) / float64(max(1, count-1))
	// The move starts and ends gently.
	left = (left + (1-math.Cos(math.Pi*left))/2) / 2
	left *= min(1, float64(count)/fullMove)
	between := func(from, to float64) float64 { return to + (from-to)*left }
	return view{
		Left: between(c.from.Left, c.to.Left), Top: between(c.from.Top, c.to.Top),
		Width: between(c.from.Width, c.to.Width), Height: between(c.from.Height, c.to.Height),
	}
}
