package pages

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/storyboard"
)

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	panels := episode(scene(t, 200, 300, 9), 5, chinese())
	f := Format{Size: Size{400, 500}, Layout: Grid, FontsDir: testFonts}
	first := mustCompose(t, panels, f)
	second := mustCompose(t, panels, f)
	if !reflect.DeepEqual(first, second) {
		t.Error("the pages differ")
	}
	if got := fmt.Sprint(first[0].Shots, first[1].Shots); got != "[s1 s2] [s3 s4 s5]" {
		t.Errorf("the pages hold %s", got)
	}
	one, _ := PDF(first, "咖啡")
	two, err := PDF(second, "咖啡")
	if err != nil || !bytes.Equal(one, two) {
		t.Errorf("the PDFs differ: %v", err)
	}
}

func TestCropFindsTheSubjectAndNeverStretches(t *testing.T) {
	picture := paintPNG(t, 900, 300, func(x, y int) color.RGBA {
		if math.Hypot(float64(x-700), float64(y-150)) < 60 {
			return color.RGBA{200, 0, 0, 255}
		}
		return color.RGBA{} // transparent, which is shown as white
	})
	page := mustDecode(t, mustCompose(t, []Panel{{Picture: picture}}, Format{Size: Size{400, 500}})[0].PNG)
	var disc image.Rectangle
	for i := range 400 * 500 {
		if page.Pix[4*i+1] < 128 {
			disc = disc.Union(image.Rect(i%400, i/400, i%400+1, i/400+1))
		}
	}
	if page.Rect.Size() != image.Pt(400, 500) || math.Abs(float64(disc.Dx()-200)) > 2 || math.Abs(float64(disc.Dy()-200)) > 2 {
		t.Errorf("a disc 200 wide became %v on a page of %v", disc, page.Rect)
	}
}

func TestPlacementsCanBeWrittenBackThroughTheCrop(t *testing.T) {
	panels := episode(scene(t, 300, 600, 0), 2, english())[1:]
	f := Format{Size: Size{400, 500}}
	first := mustCompose(t, panels, f)[0].Placed[0]
	for i, p := range first {
		panels[0].Lines[i].At = new(p.At)
		panels[0].Lines[i].Tail = p.Tail
	}
	middle := func(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }
	for i, p := range mustCompose(t, panels, f)[0].Placed[0] {
		moved := middle(p.Box).Sub(middle(first[i].Box))
		if !moved.In(image.Rect(-1, -1, 2, 2)) || p.Note != "" || !reflect.DeepEqual(p.Tail, first[i].Tail) {
			t.Errorf("line %d went from %+v to %+v", i+1, first[i], p)
		}
	}
}

func TestFaultsNameTheShot(t *testing.T) {
	long := storyboard.Line{Text: strings.Repeat("word ", 99)}
	panels := []Panel{
		{Shot: "door", Lines: []storyboard.Line{{Text: "Hi"}, {Text: "\U0010fffd"}}},
		{Shot: "rant", Lines: []storyboard.Line{long, long, long, long, long}},
	}
	_, noPicture := Compose(t.Context(), []Panel{{Shot: "torn", Picture: []byte("text")}}, Format{})
	for want, err := range map[string]error{
		`shot "door", line 2`:      CheckText(panels, Format{}),
		`shot "rant", line 1`:      CheckText(panels, Format{}),
		`"No Such Font" was not`:   CheckText(nil, Format{Font: "No Such Font"}),
		`out of range`:             CheckText(nil, Format{Size: Size{0, 900}}),
		`"mosaic" is not a layout`: CheckText(nil, Format{Layout: "mosaic"}),
		`shot "torn": not a PNG`:   noPicture,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestComposeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Compose(ctx, episode(scene(t, 40, 50, 0), 60, english()), Format{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPDFHasItsObjectsWhereItsTableSays(t *testing.T) {
	file, err := PDF(mustCompose(t, episode(scene(t, 40, 50, 0), 2, english()), Format{Size: Size{240, 300}}), "é)")
	if err != nil {
		t.Fatal(err)
	}
	at := func(digits []byte) []byte {
		offset, _ := strconv.Atoi(string(digits))
		return file[offset:]
	}
	table := at(regexp.MustCompile(`startxref\n(\d+)\n%%EOF\n$`).FindSubmatch(file)[1])
	entries := regexp.MustCompile(`(\d{10}) 00000 n \n`).FindAllSubmatch(table, -1)
	if !bytes.HasPrefix(table, []byte("xref\n0 10\n")) || len(entries) != 9 || !bytes.Contains(file, []byte("<FEFF00E90029>")) {
		t.Fatalf("bad table or title: %s", table)
	}
	for i, entry := range entries {
		if !bytes.HasPrefix(at(entry[1]), fmt.Appendf(nil, "%d 0 obj", i+1)) {
			t.Errorf("object %d is not at %s", i+1, entry[1])
		}
	}
	_, photo, _ := bytes.Cut(at(entries[8][1]), []byte("stream\n"))
	m, err := jpeg.Decode(bytes.NewReader(photo))
	if err != nil || m.Bounds().Size() != image.Pt(240, 300) {
		t.Errorf("the last page's image is wrong: %v", err)
	}
}
