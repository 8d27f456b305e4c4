package library_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/rind/rind/internal/studio/artifact"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/studiotest"
)

func TestLooksMadeByHand(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	studiotest.Write(t, store.Dir, "characters/odo/looks/rain-coat/look.json", `{"outfit":"yellow oilskin","default_reference":"b.png"}`)
	studiotest.Write(t, store.Dir, "characters/odo/looks/rain-coat/a.png", studiotest.PNG(1))
	studiotest.Write(t, store.Dir, "characters/odo/looks/rain-coat/b.png", studiotest.PNG(2))
	studiotest.Write(t, store.Dir, "characters/odo/looks/rain-coat/.b.png.json", `{"sheet":true}`)
	studiotest.Write(t, store.Dir, "characters/odo/looks/gala/a.png", studiotest.PNG(3))
	it := must(store.Get(library.Character, "odo"))
	look := must(it.Look("Rain Coat"))
	if !it.IsSheet(look.Images[0]) || it.IsSheet(look.Images[1]) {
		t.Error("the wrong picture is a sheet")
	}
	if look.Outfit != "yellow oilskin" || bases(look.Images) != "b.png a.png" || bases(it.Images()) != "portrait.png" {
		t.Errorf("got %+v beside %s", look, it.Images())
	}
	if _, err := it.Look("apron"); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "gala, rain-coat") {
		t.Errorf("a missing look gave %v", err)
	}
}

func TestConflictMarkersBreakAnItem(t *testing.T) {
	for _, file := range []string{"character.json", ".search", "looks/gala/look.json"} {
		store := library.Open(studiotest.Lighthouse(t))
		studiotest.Write(t, store.Dir, "characters/ines-varga/"+file, "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n")
		var warned error
		store.Warn = func(err error) { warned = err }
		listed := must(store.List(library.Character))
		broken := store.Broken(library.Character)
		if len(listed) != 1 || len(broken) != 1 {
			t.Errorf("%s: listed %d, and broken are %v", file, len(listed), broken)
		}
		_, bySlug := store.Get(library.Character, "ines-varga")
		_, byAlias := store.Get(library.Character, "The Keeper")
		for _, err := range []error{warned, broken["ines-varga"], bySlug, byAlias} {
			if err == nil || !strings.Contains(err.Error(), "has a merge conflict at line 2") {
				t.Errorf("%s: got %v", file, err)
			}
		}
	}
}

func TestChangingALook(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	first := studiotest.Write(t, store.Root, "a.png", studiotest.PNG(31))
	second := studiotest.Write(t, store.Root, "b.png", studiotest.PNG(32))
	must(store.Update(library.Character, "odo", library.Change{Outfit: new("apron")}))
	must(store.Update(library.Character, "odo", library.Change{Look: "Rain Coat", Outfit: new("oilskin"), Images: []string{first}}))
	it := must(store.Update(library.Character, "odo", library.Change{Look: "RAIN-coat", Images: []string{second}, Default: second}))
	look := must(it.Look("rain-coat"))
	if it.Outfit() != "apron" || look.Outfit != "oilskin" || len(look.Images) != 2 ||
		studiotest.Read(t, look.Images[0], "") != studiotest.PNG(32) {
		t.Errorf("got %+v, usually in %q", look, it.Outfit())
	}
	for want, change := range map[string]library.Change{
		"needs an outfit":   {Look: "gala"},
		"can't name a look": {Look: "../..", Outfit: new("gown")},
		"over the limit":    {Look: "gala", Outfit: new(strings.Repeat("x", library.MaxText+1))},
		"no picture":        {Look: "gala", Outfit: new("gown"), Sheet: new(true)},
	} {
		if _, err := store.Update(library.Character, "odo", change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
	for _, name := range []string{"gala", "", ".."} {
		if err := store.RemoveLook("odo", name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("RemoveLook(%q): %v", name, err)
		}
	}
	if err := store.RemoveLook("odo", "Rain Coat"); err != nil || len(it.Looks()) != 0 || len(it.Images()) != 1 {
		t.Errorf("removing left %+v: %v", it.Looks(), err)
	}
}

func TestADrawingsRecordTellsASheet(t *testing.T) {
	for record, want := range map[string]bool{
		`"skill":"character-sheet"`:                          true,
		`"asked":"A Turnaround of a gull"`:                   true,
		`"prompt":"海鸥的三视图"`:                                  true,
		`"asked":"A gull on a sheet of ice"`:                 false,
		`"asked":"A gull","prompt":"Image 1: a model sheet"`: false,
	} {
		store := library.Open(studiotest.Empty(t))
		path := studiotest.Write(t, store.Root, "drawn.png", studiotest.PNG(5))
		hash := artifact.Hash([]byte(studiotest.PNG(5)))
		studiotest.Write(t, store.Root, "drawn.png.json", `{`+record+`,"outputs":[{"sha256":"`+hash+`"}]}`)
		it := must(store.Add(library.Character, "odo", library.Change{Images: []string{path}}))
		if it.IsSheet(it.Images()[0]) != want {
			t.Errorf("%s: want %v", record, want)
		}
		must(store.Update(library.Character, "odo", library.Change{Sheet: new(!want)}))
		must(store.Update(library.Character, "odo", library.Change{Images: []string{path}}))
		if it.IsSheet(it.Images()[0]) == want {
			t.Errorf("%s: the correction didn't last", record)
		}
	}
}
