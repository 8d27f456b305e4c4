package pages

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"testing"

	"github.com/rind/rind/internal/studio/storyboard"
)

const testFonts = "../lettering/testdata/fonts"

func paintPNG(t testing.TB, width, height int, colourAt func(x, y int) color.RGBA) []byte {
	t.Helper()
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		m.SetRGBA(i%width, i/width, colourAt(i%width, i/width))
	}
	var out bytes.Buffer
	err := png.Encode(&out, m)
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// scene is two figures before a chequered wall. Grain makes it as hard to compress as a drawing.
func scene(t testing.TB, width, height int, grain uint32) []byte {
	return paintPNG(t, width, height, func(x, y int) color.RGBA {
		c := color.RGBA{120, 170, 215, 255}
		if y > height/3 && (x*12/width+y*15/height)%2 == 0 {
			c = color.RGBA{70, 110, 160, 255}
		}
		for _, middle := range []int{width / 4, 3 * width / 4} {
			switch {
			case math.Hypot(float64(x-middle), float64(y-height*11/20)) < float64(min(width, height))/10:
				c = color.RGBA{240, 195, 165, 255}
			case y > height*13/20 && max(x-middle, middle-x) < width/9:
				c = color.RGBA{40, 130, 80, 255}
			}
		}
		noise := uint8(uint32(x*x*31+y*y*17+x*y) * 2654435761 >> 16 % (grain + 1))
		return color.RGBA{c.R + noise, c.G + noise, c.B + noise, 255}
	})
}

// episode has a cover, a dialogue and a thought, over and over.
func episode(picture []byte, shots int, words [6]string) []Panel {
	lines := [][]storyboard.Line{
		{{Kind: storyboard.Title, Text: words[0]}},
		{{Kind: storyboard.Narration, Text: words[1]}, {Speaker: "lin", Text: words[2]}, {Speaker: "bao", Text: words[3]}},
		{{Kind: storyboard.Thought, Speaker: "bao", Text: words[4]}, {Kind: storyboard.Sound, Text: words[5]}},
	}
	panels := make([]Panel, shots)
	for i := range panels {
		panels[i] = Panel{Shot: fmt.Sprint("s", i+1), Picture: picture, Lines: lines[i%3], Cast: []string{"lin", "bao"}}
	}
	return panels
}

func english() [6]string {
	return [6]string{
		"The Decaf Secret", "Midnight, at the café.", "Is there any coffee left?", "Always.", "She must never find out…", "CRASH!",
	}
}

func chinese() [6]string {
	return [6]string{"低因咖啡的秘密", "午夜，月亮咖啡馆。", "还有咖啡吗？", "给你的话，永远都有。", "千万不能让她发现……", "哐当！"}
}

func mustCompose(t testing.TB, panels []Panel, f Format) []Page {
	t.Helper()
	made, err := Compose(t.Context(), panels, f)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func mustDecode(t testing.TB, file []byte) *image.RGBA {
	t.Helper()
	m, err := Panel{Picture: file}.Decode()
	if err != nil {
		t.Fatal(err)
	}
	return m
}
