package storyboard_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
	"github.com/rind/rind/internal/studio/studiotest"
)

const file = "spaces/cafe/episodes/one/storyboard.json"

func written(t *testing.T, text string) storyboard.Store {
	root, dir := studiotest.Empty(t)
	studiotest.Write(t, dir, file, text)
	return storyboard.Store{Home: shelf.Home{Root: root, Dir: dir}}
}

func TestWaysOfWritingOneBoard(t *testing.T) {
	want := storyboard.Board{Hashtags: []string{"comic", "mooncafe"}, Shots: []storyboard.Shot{
		{ID: "1", Scene: "A door", Characters: []string{"lin", "bao:raincoat"}, Image: "art/door.png", Lines: []storyboard.Line{
			{Kind: storyboard.Speech, Text: "还有咖啡吗？"}, {Kind: storyboard.Narration, Text: "Two\nlines", At: &storyboard.Point{0.3, 0}},
		}},
		{ID: "shot-2", Scene: "Empty", Characters: []string{}},
	}}
	for _, text := range []string{
		`{"hashtags":["comic","mooncafe"],"shots":[{"id":"1","scene":"A door","characters":["lin","bao:raincoat"],"image":"art/door.png",
			"lines":[{"text":"还有咖啡吗？"},{"kind":"narration","text":"Two\nlines","at":[0.3,0]}]},{"scene":"Empty","characters":[]}]}`,
		"\uFEFF{\r\n" + `"Title":null,"HASHTAGS":"#comic #moon cafe","Shots":[{"ID":1,"scene":" A door ","characters":"lin, bao:raincoat",
			"image":"art\\door.png","lines":["还有咖啡吗？",{"kind":"Narration","text":"Two\r\nlines","at":["0.3",0]}]},
			{"scene":"Empty","characters":""}]}`,
	} {
		store := written(t, text)
		if got, err := store.Read("cafe", "one"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %+v, %v", got, err)
		}
		_, err := store.Edit("cafe", "one", func(*storyboard.Board) error { return nil })
		if got, _ := store.Read("cafe", "one"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("after an edit: %+v, %v", got, err)
		}
	}
}

func TestAMistakeIsNamedAndNeverOverwritten(t *testing.T) {
	shot := func(fields string) string { return `{"shots":[{"scene":"a"},{` + fields + `,"id":"door"}]}` }
	lines := func(line string) string { return shot(`"scene":"b","lines":["ok",` + line + `]`) }
	for text, want := range map[string]string{
		`[]`:                                      "must be an object",
		`{"title":"x"}`:                           "shots: there are none",
		"{\n\"shots\": [,]}":                      "storyboard.json: line 2",
		shot(`"scene":["x"]`):                     "shot 2 (door): scene: it must be a text",
		shot(`"sceen":"x"`):                       `shot 2 (door): there is no field "sceen"`,
		shot(`"scene":"x","scene":"y"`):           "shot 2 (door): scene is given twice",
		shot(`"lines":[]`):                        "shot 2 (door): scene: it is empty",
		lines(`{"text":"x","kind":"shout"}`):      "shot 2 (door): lines: line 2: kind:",
		lines(`{"text":"x","at":[30,15]}`):        "line 2: at: [30, 15] must be fractions",
		lines(`{"text":"x","at":["NaN",0]}`):      "must be fractions",
		lines(`{"text":"x","tail":[0.5]}`):        "line 2: tail: it must be two numbers",
		lines(`{"speaker":"lin"}`):                "line 2: text: it is empty",
		lines(strings.Repeat(`"x",`, 11) + `"x"`): "lines: there are 13, over the limit of 12",
		`{"shots":[{"id":"a","scene":"x"},{"id":"A","scene":"y"}]}`:      "shot 2 (A): id: shot 1 has it too",
		`{"shots":[` + strings.Repeat(`{"scene":"x"},`, 60) + `{}]}`:     "over the limit of 60",
		`{"caption":"` + strings.Repeat("x", storyboard.MaxBytes) + `"}`: "limit",
	} {
		store := written(t, text)
		_, err := store.Edit("cafe", "one", func(*storyboard.Board) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %s", text, err, want)
		}
		if studiotest.Read(t, store.Dir, file) != text {
			t.Errorf("%.80s was overwritten", text)
		}
	}
}
