package storyboard_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/shelf"
	"github.com/rind/rind/internal/studio/storyboard"
)

// sketch reads "a b:Hi c+x.png" as three shots: b has a line, and c a picture.
func sketch(t *testing.T, text string) storyboard.Board {
	var board storyboard.Board
	for word := range strings.FieldsSeq(text) {
		word, image, _ := strings.Cut(word, "+")
		id, line, _ := strings.Cut(word, ":")
		shot := storyboard.Shot{ID: id, Scene: "A scene", Image: image}
		if line != "" {
			shot.Lines = []storyboard.Line{{Text: line}}
		}
		board.Shots = append(board.Shots, shot)
	}
	if err := board.Tidy(); err != nil && text != "" {
		t.Fatal(err)
	}
	return board
}

func TestAnEditKeepsWhatOthersChanged(t *testing.T) {
	for _, c := range []struct{ base, mine, theirs, want, clash string }{
		{"a b", "a:Hi b", "a+x.png b:Yo", "a:Hi+x.png b:Yo", ""},
		{"a b c", "c a b", "a n b c", "c a n b", ""},
		{"a b c", "a c m", "n a b c", "n a c m", ""},
		{"a b", "a:Hi b", "a:Hi b", "a:Hi b", ""},
		{"", "a", "", "a", ""},
		{"a b", "a:Hi b", "a:Yo b:Ho", "a:Hi b:Ho", "the lines of shot a to “Yo”"},
		{"a b", "a", "a b:Yo", "a", "shot b"},
		{"a b", "a b:Hi", "a", "a b:Hi", "shot b"},
		{"a b c", "b a c", "a c b", "b a c", "the order of the shots"},
	} {
		edit := storyboard.Edit{Base: sketch(t, c.base), Board: sketch(t, c.mine)}
		got, err := edit.Onto(sketch(t, c.theirs))
		if c.clash != "" {
			if !errors.Is(err, shelf.ErrChanged) || !strings.HasSuffix(err.Error(), "changed "+c.clash) {
				t.Errorf("%+v: the error is %v", c, err)
			}
			edit.Prevail = true
			got, err = edit.Onto(sketch(t, c.theirs))
		}
		if err != nil || !reflect.DeepEqual(got, sketch(t, c.want)) {
			t.Errorf("%+v: got %+v: %v", c, got, err)
		}
	}
}

func TestAnEditAloneIsTakenWholeAndCanBeTakenBack(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 1))
	board := func() storyboard.Board {
		var words []string
		for _, n := range random.Perm(6)[:1+random.IntN(6)] {
			words = append(words, fmt.Sprintf("s%d:%d+%d.png", n, random.IntN(2), random.IntN(2)))
		}
		return sketch(t, strings.Join(words, " "))
	}
	for range 1000 {
		base, mine := board(), board()
		got, err := storyboard.Edit{Base: base, Board: mine}.Onto(base)
		back, backErr := storyboard.Edit{Base: mine, Board: base}.Onto(got)
		if err != nil || backErr != nil || !reflect.DeepEqual(got, mine) || !reflect.DeepEqual(back, base) {
			t.Fatalf("%+v to %+v gave %+v, and then %+v: %v", base, mine, got, back, errors.Join(err, backErr))
		}
	}
}

// A field that the merge forgot would be dropped at every save.
func TestAnEditKeepsEveryField(t *testing.T) {
	var full storyboard.Board
	err := json.Unmarshal([]byte(`{"title": "t", "caption": "c", "hashtags": ["h"], "music": "m", "shots": [{"id": "a", "scene": "s",
		"characters": [], "references": ["r"], "image": "i", "lines": [{"kind": "speech", "text": "x"}],
		"seconds": 1, "motion": "still", "transition": "cut", "clip": "v"}]}`), &full)
	for _, value := range []reflect.Value{reflect.ValueOf(full), reflect.ValueOf(full.Shots[0])} {
		for field, each := range value.Fields() {
			if each.IsZero() {
				t.Fatalf("the test gives no %s: %v", field.Name, err)
			}
		}
	}
	got, err := storyboard.Edit{Base: sketch(t, "a"), Board: full}.Onto(sketch(t, "a"))
	if err != nil || !reflect.DeepEqual(got, full) {
		t.Errorf("got %+v: %v", got, err)
	}
}
