package pages

import (
	"image"
	"strings"
	"testing"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"1080x1350": {1080, 1350}, " 800 X 600 ": {800, 600}, "800×600px": {800, 600}, "800*600": {800, 600}, "800 600": {800, 600},
		"Instagram": {1080, 1350}, "SQUARE": {1080, 1080}, "小红书": {1242, 1656}, "xhs": {1242, 1656}, "stories": {1080, 1920},
		"9:16": {1080, 1920}, "4:5": {1080, 1350}, "16 : 9": {1920, 1080}, "3：4": {1080, 1440}, "1/1": {1080, 1080}, "9x16": {1080, 1920},
		"1.91:1": {2062, 1080}, "1:4": {1024, 4096}, "720:1280": {720, 1280}, "Vertical": {1080, 1920},
	} {
		got, err := ParseSize(text)
		if got != want || err != nil {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"": "webtoon", "1:5": "strip", "0:1": "from 200", "nan:1": "9:16", "inf:1": "9:16", "800.5x600": "not a size", "1x2x3": "not a size", "0x0": "from 200",
		"-800x600": "from 200", "5000x5000": "4096", "400x4000": "strip",
	} {
		_, err := ParseSize(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q in it", text, err, want)
		}
	}
	for _, preset := range Presets() {
		_, err := ParseSize(preset)
		if err != nil {
			t.Error(err)
		}
	}
}

func TestParseLayout(t *testing.T) {
	got, err := ParseLayout(" Grid ")
	if got != Grid || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	_, err = ParseLayout("mosaic")
	if err == nil || !strings.Contains(err.Error(), "pages, grid or strip") {
		t.Errorf("got %v", err)
	}
}

func TestLayoutsHoldEveryShotAndLeaveNoHole(t *testing.T) {
	for _, size := range []Size{{1080, 1350}, {1920, 1080}, {200, 800}, {800, 200}, {4096, 4096}} {
		for _, layout := range []Layout{Pages, Grid, Strip} {
			for shots := 1; shots <= 60; shots++ {
				checkPlans(t, Format{Size: size, Layout: layout}, shots)
			}
		}
	}
}

func checkPlans(t *testing.T, f Format, shots int) {
	seen := 0
	for _, p := range f.plan(shots, shots%2 == 0) {
		covered := 0
		for i, frame := range p.frames {
			covered += frame.Dx() * frame.Dy()
			if !frame.In(image.Rect(0, 0, p.size.Width, p.size.Height)) || i > 0 && frame.Overlaps(p.frames[i-1]) {
				t.Errorf("%v, %d shots: bad frame %v", f, shots, frame)
			}
		}
		exact := p.size == f.Size || f.Layout == Strip && p.size.Width == f.Size.Width && p.size.Height <= MaxStripHeight
		if !exact || p.first != seen || covered < p.size.Width*p.size.Height*7/10 {
			t.Errorf("%v, %d shots: bad page %+v", f, shots, p)
		}
		seen += len(p.frames)
	}
	if seen != shots || len(f.PanelSizes(shots)) != shots {
		t.Errorf("%v: %d frames for %d shots", f, seen, shots)
	}
}
