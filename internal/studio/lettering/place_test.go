package lettering

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/storyboard"
)

func plainPicture(size image.Point) *image.RGBA {
	m := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(m, m.Rect, image.NewUniform(color.RGBA{90, 140, 200, 255}), image.Point{}, draw.Src)
	return m
}

func whole() Crop { return Crop{Width: 1, Height: 1} }

func letter(t *testing.T, language string, m *image.RGBA, cast []string, lines ...storyboard.Line) []Placement {
	t.Helper()
	sheet, err := testLetterer(t, language).Set(Panel{Size: m.Rect.Size(), PageWidth: m.Rect.Dx(), Lines: lines, Cast: cast})
	if err != nil {
		t.Fatal(err)
	}
	return sheet.Draw(m, Look(m), whole())
}

func randomLine(random *rand.Rand) storyboard.Line {
	kinds := []storyboard.Kind{"", storyboard.Speech, storyboard.Thought, storyboard.Narration, storyboard.Title, storyboard.Sound}
	words := strings.Split("I |coffee |never, |Ångström |why? |WWWWWWWWWWWWWWWWWWWW |咖啡|秘密。|قهوة |no\n", "|")
	line := storyboard.Line{Kind: kinds[random.IntN(len(kinds))], Speaker: []string{"", "lin", "bao", "away"}[random.IntN(4)]}
	for range 1 + random.IntN(1+random.IntN(14)) {
		line.Text += words[random.IntN(len(words))]
	}
	if random.IntN(3) == 0 {
		line.At = &storyboard.Point{random.Float64(), random.Float64()}
	}
	if random.IntN(4) == 0 {
		line.Tail = &storyboard.Point{random.Float64(), random.Float64()}
	}
	return line
}

func TestRandomLinesNeverOverlapOrLeaveThePanel(t *testing.T) {
	l := testLetterer(t, "")
	const rounds = 120
	fitted := 0
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 1))
		panel := Panel{Size: image.Pt(200+random.IntN(200), 200+random.IntN(300)), PageWidth: 400, Cast: []string{"lin", "bao"}}
		for range 1 + random.IntN(storyboard.MaxLines) {
			panel.Lines = append(panel.Lines, randomLine(random))
		}
		sheet, err := l.Set(panel)
		if err != nil && strings.Contains(err.Error(), "can't fit") {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		fitted++
		m := plainPicture(panel.Size)
		balloons := newPlacer(sheet, Look(m), whole()).place()
		for i, b := range balloons {
			if !b.box().pixels().In(m.Rect) || b.em < sheet.least || b.tailed && !(box{max: sheet.size}).holds(b.tip) {
				t.Errorf("seed %d: line %d is outside the panel, or too small", seed, i)
			}
			for j, other := range balloons {
				if j != i && (b.box().pixels().Overlaps(other.box().pixels()) || b.tailed && other.box().crossedBy(b.root, b.tip)) {
					t.Errorf("seed %d: line %d or its tail is on line %d", seed, i, j)
				}
			}
			if !inkStaysInBox(sheet, b) {
				t.Errorf("seed %d: line %d (%s %q) is drawn outside its box", seed, i, b.Kind, b.Text)
			}
		}
	}
	if fitted < rounds/2 {
		t.Errorf("only %d of %d panels fitted", fitted, rounds)
	}
}

func inkStaysInBox(sheet *Sheet, b balloon) bool {
	m := image.NewRGBA(box{max: sheet.size}.pixels())
	b.tailed = false
	sheet.paint(m, b)
	draw.Draw(m, b.box().pixels(), image.Transparent, image.Point{}, draw.Src)
	for i := 3; i < len(m.Pix); i += 4 {
		if m.Pix[i] > 64 {
			return false
		}
	}
	return true
}

func TestBalloonsAvoidFacesAndPointAtTheirSpeakers(t *testing.T) {
	m := plainPicture(image.Pt(400, 500))
	faces := []image.Rectangle{image.Rect(70, 130, 140, 210), image.Rect(270, 250, 340, 330)}
	for _, face := range faces {
		draw.Draw(m, face, image.NewUniform(color.RGBA{240, 195, 165, 255}), image.Point{}, draw.Src)
	}
	lines := []storyboard.Line{
		{Speaker: "Lin", Text: "Any coffee left?"}, {Speaker: "bao", Text: "Always."}, {Speaker: "owner", Text: "Hey!"},
	}
	placed := letter(t, "", m, []string{"lin", "bao:raincoat"}, lines...)
	for i, p := range placed {
		if p.Box.Overlaps(faces[0]) || p.Box.Overlaps(faces[1]) {
			t.Errorf("line %d covers a face: %v", i, p.Box)
		}
		target := image.Pt(int(p.Tail[0]*400), int(p.Tail[1]*500))
		if i < 2 && !target.In(faces[i]) || i == 2 && target.X%400 != 0 {
			t.Errorf("line %d points at %v", i, target)
		}
	}
}

func TestReadingOrderFollowsTheLanguage(t *testing.T) {
	for language, firstIsLeft := range map[string]bool{"en": true, "ar": false} {
		first := storyboard.Line{Kind: storyboard.Narration, Text: "One"}
		second := storyboard.Line{Kind: storyboard.Narration, Text: "Two"}
		placed := letter(t, language, plainPicture(image.Pt(400, 60)), nil, first, second)
		if placed[0].At[0] < placed[1].At[0] != firstIsLeft {
			t.Errorf("%s: %v is before %v", language, placed[0].At, placed[1].At)
		}
	}
}

func TestAGivenPlaceIsKeptOrTheMoveIsNoted(t *testing.T) {
	middle := &storyboard.Point{0.5, 0.5}
	lines := []storyboard.Line{{Text: "Here.", At: middle}, {Text: "Here.", At: middle}, {Text: "Corner.", At: &storyboard.Point{0, 0}}}
	placed := letter(t, "", plainPicture(image.Pt(400, 500)), nil, lines...)
	if placed[0].At != *middle || placed[0].Note != "" {
		t.Errorf("the first line moved: %+v", placed[0])
	}
	if !strings.Contains(placed[1].Note, "overlap") || !strings.Contains(placed[2].Note, "edge") {
		t.Errorf("notes: %q and %q", placed[1].Note, placed[2].Note)
	}
}
