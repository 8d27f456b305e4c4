package library_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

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
