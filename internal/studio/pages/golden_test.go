package pages

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
)

var update = flag.Bool("update", false, "write the golden images again")

func TestGoldenPages(t *testing.T) {
	picture := scene(t, 320, 400, 0)
	size := Size{432, 540}
	arabic := [6]string{"قهوة", "مع Lin", "هل بقي قهوة؟", "نعم", "هل بقي 2؟", "بق"}
	for name, test := range map[string]struct {
		panels []Panel
		format Format
	}{
		"english-page":  {episode(picture, 2, english())[1:], Format{Size: size}},
		"english-grid":  {episode(picture, 3, english()), Format{Size: size, Layout: Grid}},
		"chinese-strip": {episode(picture, 3, chinese()), Format{Size: Size{320, 400}, Layout: Strip}},
		"arabic-grid":   {episode(picture, 3, arabic), Format{Size: size, Layout: Grid, Language: "ar"}},
	} {
		t.Run(name, func(t *testing.T) {
			test.format.FontsDir = testFonts
			compareWithGolden(t, filepath.Join("testdata", name+".png"), mustCompose(t, test.panels, test.format)[0].PNG)
		})
	}
}

func compareWithGolden(t *testing.T, path string, file []byte) {
	if *update {
		err := os.WriteFile(path, file, 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	got := mustDecode(t, file)
	want := mustDecode(t, golden)
	if got.Rect != want.Rect {
		t.Fatalf("the page is %v, want %v", got.Rect, want.Rect)
	}
	// Processors round the edges of shapes a little differently.
	const tolerance = 8
	for i, level := range got.Pix {
		if max(level, want.Pix[i])-min(level, want.Pix[i]) > tolerance {
			t.Fatalf("pixel %d,%d differs from %s; run with -update, and look at the result", i%got.Stride/4, i/got.Stride, path)
		}
	}
}
