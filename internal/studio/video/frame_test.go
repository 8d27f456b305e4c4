package video

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/lettering"
	"github.com/rind/rind/internal/studio/storyboard"
)

func filled(size image.Point, c color.Color) *image.RGBA {
	m := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(m, m.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return m
}

func motions() []storyboard.Motion {
	return []storyboard.Motion{
		storyboard.ZoomIn, storyboard.ZoomOut, storyboard.PanLeft, storyboard.PanRight, storyboard.PanUp, storyboard.PanDown,
	}
}

func TestColoursAreBT709(t *testing.T) {
	for c, want := range map[color.RGBA][3]byte{
		{255, 255, 255, 255}: {235, 128, 128}, {0, 0, 0, 255}: {16, 128, 128},
		{255, 0, 0, 255}: {63, 102, 240}, {0, 255, 0, 255}: {173, 42, 26}, {0, 0, 255, 255}: {32, 240, 118},
	} {
		f := newFrame(image.Pt(2, 2))
		f.paint(filled(f.size, c))
		if got := [3]byte{f.pix[0], f.pix[4], f.pix[5]}; got != want {
			t.Errorf("%v is %v, want %v", c, got, want)
		}
	}
}

// A dot that moved by whole pixels would stand still and then jump.
func TestASlowMoveHasNoJitter(t *testing.T) {
	screen := image.Pt(180, 320)
	source := filled(screen, color.Black)
	draw.Draw(source, image.Rect(50, 220, 62, 232), image.White, image.Point{}, draw.Src)
	for _, motion := range motions() {
		c := newCamera(source, screen, scene{Motion: motion})
		out := newFrame(screen)
		var path []complex128
		for i := range fullMove {
			out.show(c.plate, c.viewAt(i, fullMove))
			var sum, weight complex128
			for at, value := range out.planes()[0].pix {
				light := complex(float64(value)-16, 0)
				sum += light * complex(float64(at%screen.X), float64(at/screen.X))
				weight += light
			}
			path = append(path, sum/weight)
		}
		length := func(c complex128) float64 { return math.Hypot(real(c), imag(c)) }
		if moved := length(path[0] - path[len(path)-1]); moved < 8 {
			t.Errorf("%s: the dot moved by %.1f pixels", motion, moved)
		}
		for i := 2; i < len(path); i++ {
			if jolt := length(path[i] - 2*path[i-1] + path[i-2]); jolt > 0.1 {
				t.Fatalf("%s: frame %d jolts by %.2f pixels", motion, i, jolt)
			}
		}
	}
}

func TestTheCameraStaysOnAPictureOfAnyShape(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 2))
	for range 150 {
		screen := image.Pt(2*(20+random.IntN(40)), 2*(20+random.IntN(40)))
		source := filled(image.Pt(1+random.IntN(150), 1+random.IntN(150)), color.White)
		s := scene{Motion: motions()[random.IntN(len(motions()))], Cast: random.IntN(3)}
		c := newCamera(source, screen, s)
		count := 1 + random.IntN(400)
		if c.viewAt(count-1, count) != c.viewAt(0, 1) {
			t.Fatalf("the last view depends on the shot's length")
		}
		for _, index := range []int{0, count / 2, count - 1} {
			v := c.viewAt(index, count)
			shape := v.Width * float64(c.plate.size.X) / (v.Height * float64(c.plate.size.Y)) * float64(screen.Y) / float64(screen.X)
			if min(v.Left, v.Top) < 0 || max(v.Left+v.Width, v.Top+v.Height) > 1+1e-9 || math.Abs(shape-1) > 1e-6 {
				t.Fatalf("%v on %v, %s: the view is %+v", source.Rect, screen, s.Motion, v)
			}
			out := newFrame(screen)
			out.show(c.plate, v)
			if darkest := slices.Min(out.planes()[0].pix); darkest < 120 {
				t.Fatalf("%v on %v, %s: a pixel is as dark as %d", source.Rect, screen, s.Motion, darkest)
			}
		}
	}
}

func TestWordsStayInTheSafeAreaAndNoneAreLost(t *testing.T) {
	letterer, err := lettering.New(lettering.Options{})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(17, 3))
	words := strings.Fields("I a the coffee, umbrella. Midnight! WWWWWWWWWWWWW supercalifragilisticexpialidocious-ness Ångström? gjpq")
	for range 40 {
		f := Film{Letterer: letterer, Size: []image.Point{{360, 640}, {640, 360}, {400, 400}}[random.IntN(3)]}
		var text string
		for range 1 + random.IntN(25) {
			text += words[random.IntN(len(words))] + []string{" ", " ", " ", " ", "\n", "\n\n"}[random.IntN(6)]
		}
		overlays, err := f.overlays([]Line{said(storyboard.Speech, text)}, 0, span{1, 9, 10})
		if err != nil {
			t.Fatal(err)
		}
		shown, next := "", FrameRate
		for _, o := range overlays {
			inked := inkedPart(o.draw())
			if rows := strings.Split(o.stamp.Text, "\n"); !inked.In(f.safeArea()) || len(rows) > 2 || slices.Contains(rows, "") {
				t.Fatalf("%q covers %v, and the safe area is %v", o.stamp.Text, inked, f.safeArea())
			}
			if o.From != next {
				t.Fatalf("%q starts at frame %d, want %d", o.stamp.Text, o.From, next)
			}
			shown += o.stamp.Text
			next = o.To
		}
		if strings.Join(strings.Fields(shown), "") != strings.Join(strings.Fields(text), "") || next != 10*FrameRate {
			t.Fatalf("%q is shown as %q, up to frame %d", text, shown, next)
		}
	}
}

func inkedPart(m *image.RGBA) (part image.Rectangle) {
	for y := m.Rect.Min.Y; y < m.Rect.Max.Y; y++ {
		for x := m.Rect.Min.X; x < m.Rect.Max.X; x++ {
			if m.RGBAAt(x, y).A > 0 {
				part = part.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return part
}

func TestALongLineIsPartedAtItsClauses(t *testing.T) {
	letterer, err := lettering.New(lettering.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f := Film{Letterer: letterer, Size: image.Pt(1080, 1920)}
	stamps, err := f.stamps(said(storyboard.Speech, "The last bus has gone, and the rain is not stopping. Is there any coffee left?").Line)
	var got []string
	for _, stamp := range stamps {
		got = append(got, strings.ReplaceAll(stamp.Text, "\n", " "))
	}
	if err != nil || len(got) < 2 || got[len(got)-1] != "Is there any coffee left?" {
		t.Errorf("the cues are %q: %v", got, err)
	}
}

func TestAViewIsReadBetweenItsFourNearestPixels(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 3))
	even := func() int { return 2 + 2*random.IntN(30) }
	for range 200 {
		source, out := newFrame(image.Pt(even(), even())), newFrame(image.Pt(even(), even()))
		for i := range source.pix {
			source.pix[i] = byte(random.IntN(256))
		}
		v := view{Left: random.Float64() / 2, Top: random.Float64() / 2, Width: 0.5, Height: 0.5}
		out.show(newPlate(source), v)
		from, got := source.planes()[0], out.planes()[0]
		pixel := func(x, y float64) float64 {
			return float64(from.pix[min(int(y), from.height-1)*from.width+min(int(x), from.width-1)])
		}
		position := func(start float64, index, pixels, count int) (whole, part float64) {
			each := 0.5 * float64(pixels) / float64(count)
			return math.Modf(max(0, start*float64(pixels)+each/2-0.5) + float64(index)*each)
		}
		for at, value := range got.pix {
			x, right := position(v.Left, at%got.width, from.width, got.width)
			y, below := position(v.Top, at/got.width, from.height, got.height)
			upper := pixel(x, y)*(1-right) + pixel(x+1, y)*right
			lower := pixel(x, y+1)*(1-right) + pixel(x+1, y+1)*right
			if want := upper*(1-below) + lower*below; math.Abs(float64(value)-want) > 3 {
				t.Fatalf("%v of %v on %v: pixel %d is %d, want %.1f", v, source.size, out.size, at, value, want)
			}
		}
	}
}
