package video

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind/internal/studio/storyboard"
)

func said(kind storyboard.Kind, text string) Line {
	return Line{Line: storyboard.Line{Kind: kind, Text: text}}
}

func TestAShotsLength(t *testing.T) {
	two := []Line{said(storyboard.Speech, "Tea?"), said(storyboard.Speech, "还有咖啡吗还有咖啡吗还有")}
	for name, c := range map[string]struct {
		lines       []Line
		heard       []float64
		asked, want float64
	}{
		"no words":                  {want: 3},
		"no words, with seconds":    {asked: 0.5, want: 0.5},
		"spoken":                    {two, []float64{1, 2}, 0, 0.4 + 1 + 0.35 + 2 + 0.5},
		"read":                      {two, []float64{0, 0}, 0, 0.4 + 1.1 + 0.35 + 2.5 + 0.5},
		"longer than its lines":     {two, []float64{1, 2}, 9, 9},
		"with its pauses shortened": {two, []float64{1, 2}, 3.6, 3.6},
		"too short for its voices":  {two, []float64{1, 2}, 1, 3 + 1.25/3},
		"a title beside a line":     {[]Line{said(storyboard.Title, "Decaf"), two[0]}, []float64{0, 2}, 0, 0.4 + 2 + 0.5},
	} {
		if _, got := timeLines(c.lines, c.heard, c.asked); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %v seconds, want %v", name, got, c.want)
		}
	}
}

func TestNoRecordingIsCutShortOrTalkedOver(t *testing.T) {
	random := rand.New(rand.NewPCG(17, 1))
	kinds := []storyboard.Kind{storyboard.Speech, storyboard.Narration, storyboard.Sound, storyboard.Title}
	for range 2000 {
		var lines []Line
		var heard []float64
		for range random.IntN(storyboard.MaxLines + 1) {
			lines = append(lines, said(kinds[random.IntN(len(kinds))], strings.Repeat("a", 1+random.IntN(200))))
			heard = append(heard, float64(random.IntN(2))*random.Float64()*8)
		}
		asked := float64(random.IntN(2)) * (storyboard.MinSeconds + 30*random.Float64())
		spans, length := timeLines(lines, heard, asked)
		free := 0.0
		for i, s := range spans {
			if lines[i].Kind == storyboard.Title && heard[i] == 0 {
				continue
			}
			whole := heard[i] == 0 || math.Abs(s.to-s.from-heard[i]) < 1e-9
			if !whole || s.from < free || s.to <= s.from || s.until < s.to || s.until > length {
				t.Fatalf("heard %v in %v seconds: line %d is at %v of %v", heard, asked, i, s, length)
			}
			free = s.until
		}
		if length < asked {
			t.Fatalf("%v seconds were asked for, and the shot has %v", asked, length)
		}
	}
}

func TestSubtitleFilesKeepWordsAsText(t *testing.T) {
	cues := []Cue{{400 * time.Millisecond, 61250 * time.Millisecond, "<b>It's</b> {\\an8}\nA --> B &amp;"}}
	if got, want := string(SRT(cues)), "1\n00:00:00,400 --> 00:01:01,250\n‹b›It's‹/b› ｛＼an8｝\nA --› B &amp;\n\n"; got != want {
		t.Errorf("the SRT is %q, want %q", got, want)
	}
	want := "WEBVTT\n\n00:00:00.400 --> 00:01:01.250\n&lt;b&gt;It's&lt;/b&gt; {\\an8}\nA --&gt; B &amp;amp;\n\n"
	if got := string(VTT(cues)); got != want {
		t.Errorf("the VTT is %q, want %q", got, want)
	}
}
