package library_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/studiotest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func bases(paths []string) string {
	for i, path := range paths {
		paths[i] = filepath.Base(path)
	}
	return strings.Join(paths, " ")
}

func TestGetByAnyName(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	for _, name := range []string{"ines-varga", "INES VARGA", "Inês", "The Keeper", "伊内丝"} {
		if it, err := store.Get(library.Character, name); err != nil || it.Slug != "ines-varga" || it.Identity() != "white bob, green jumper" {
			t.Errorf("Get(%q) = %+v, %v", name, it, err)
		}
	}
	for _, name := range []string{"nobody", "", "..", "../references/lamp-room"} {
		if _, err := store.Get(library.Character, name); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "ines-varga, odo") {
			t.Errorf("Get(%q): %v", name, err)
		}
	}
	must(store.Add(library.Character, "ines-roy", library.Change{Name: new("Ines Roy")}))
	if _, err := store.Get(library.Character, "Ines"); err == nil || !strings.Contains(err.Error(), "ines-roy or ines-varga") {
		t.Errorf("an ambiguous name gave %v", err)
	}
}

func TestPortraitOrder(t *testing.T) {
	store := library.Open(studiotest.Empty(t))
	var paths []string
	for shade := range uint8(11) {
		paths = append(paths, studiotest.Write(t, store.Root, fmt.Sprintf("%d.JPG", shade), studiotest.PNG(shade)))
	}
	it := must(store.Add(library.Character, "odo", library.Change{Images: append(paths, paths[0])}))
	if got := bases(it.Images()); !strings.HasPrefix(got, "portrait.png portrait-2.png") || !strings.HasSuffix(got, "portrait-9.png portrait-10.png portrait-11.png") {
		t.Errorf("order: %s", got)
	}
	it = must(store.Update(library.Character, "odo", library.Change{Images: paths[2:3], Default: paths[2]}))
	if got := it.Images(); len(got) != 11 || !strings.HasPrefix(bases(got), "portrait-3.png portrait.png portrait-2.png portrait-4.png") {
		t.Errorf("with a default: %s", got)
	}
}

func TestUpdateChangesOnlyWhatIsGiven(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	must(store.Update(library.Character, "ines-varga", library.Change{Avoid: new("hats"), Description: new("Keeper.\ntags: sneaked")}))
	it := must(store.Get(library.Character, "ines-varga"))
	if it.Name != "Inês Varga" || it.Avoid() != "hats" || it.Extra["shoe"] != "38" || len(it.Aliases()) != 2 || it.CreatedAt.Month() != 3 {
		t.Errorf("got %+v", it)
	}
	if got := studiotest.Read(t, it.Dir, ".search"); got != "description: Keeper. tags: sneaked\ntags: cook, lead\n# by hand\n" {
		t.Errorf(".search is %q", got)
	}
	if got := studiotest.Read(t, it.Dir, "character.json"); !strings.Contains(got, `"mood": "calm"`) || strings.Contains(got, "description") {
		t.Errorf("character.json is %s", got)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	good := studiotest.Write(t, store.Root, "good.png", studiotest.PNG(9))
	for want, change := range map[string]library.Change{
		"broken":         {Images: []string{good, studiotest.Write(t, store.Root, "cut.png", studiotest.PNG(9)[:30])}},
		"no file":        {Images: []string{good + "x"}},
		"regular file":   {Images: []string{store.Root}},
		"limit of 10":    {Images: []string{good}, Tags: strings.Split("abcdefghijk", "")},
		"over the limit": {Identity: new(strings.Repeat("x", library.MaxText+1))},
		"no picture":     {Default: "portrait-7.png"},
	} {
		for _, name := range []string{"odo", "fresh"} {
			if _, err := store.Update(library.Character, name, change); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", want, err)
			}
		}
	}
	if _, err := store.Add(library.Character, "odo", library.Change{Name: new("Other")}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("adding twice: %v", err)
	}
	for _, name := range []string{"..", "", "../references", "Odo the gull"} {
		if err := store.Remove(library.Character, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Remove(%q): %v", name, err)
		}
	}
	if all := must(store.List(library.Character)); len(all) != 2 || all[1].Name != "Odo" || len(all[1].Images()) != 1 {
		t.Errorf("the library changed: %+v", all)
	}
}

func TestMaterialsOfAnyType(t *testing.T) {
	store := library.Open(studiotest.Empty(t))
	first := must(store.AddMaterial(studiotest.Write(t, store.Root, "Menu.JSON", "abc"), library.Change{Tags: []string{"menu"}}))
	again := must(store.AddMaterial(studiotest.Write(t, store.Root, "copy.txt", "abc"), library.Change{Tags: []string{"Spring"}}))
	if first.Slug != "m-ba7816bf8f01cfea" || again.Slug != first.Slug || again.Name != "Menu.JSON" || len(again.Extra["sha256"]) != 64 ||
		!slices.Equal(again.Tags, []string{"menu", "spring"}) || bases(again.Files()) != "file.json" || len(again.Images()) != 0 {
		t.Errorf("got %+v with %s", again, again.Files())
	}
	if photo := must(store.AddMaterial(studiotest.Write(t, store.Root, "a.dat", studiotest.PNG(1)), library.Change{})); bases(photo.Images()) != "image.png" {
		t.Errorf("a picture is stored as %s", photo.Files())
	}
}

func TestSearchFileAsPeopleSaveIt(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	for _, text := range []string{
		"\ufeffdescription: A gull: grey\r\ntags: bird, sea\r\n",
		"Odo's notes\n\nDescription :  A gull: grey \nTAGS: bird;sea;\n",
		"description: old\ndescription：A gull: grey\ntags：bird，\ntags: sea, bird",
	} {
		studiotest.Write(t, store.Dir, "characters/odo/.search", text)
		if it := must(store.Get(library.Character, "odo")); it.Description != "A gull: grey" || !slices.Equal(it.Tags, []string{"bird", "sea"}) {
			t.Errorf("%q gave %q and %q", text, it.Description, it.Tags)
		}
	}
}

func TestBrokenItemsAreNamedAndKept(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	var warnings []string
	store.Warn = func(err error) { warnings = append(warnings, err.Error()) }
	studiotest.Write(t, store.Dir, "characters/odo/character.json", "{,")
	studiotest.Write(t, store.Dir, "characters/emptied/.DS_Store", "")
	studiotest.Write(t, store.Dir, "characters/loose/portrait.png", studiotest.PNG(1))
	if all := must(store.List(library.Character)); len(all) != 1 || len(warnings) != 2 || !strings.Contains(warnings[1], "line 1") {
		t.Errorf("listed %d, with warnings %q", len(all), warnings)
	}
	if _, err := store.Update(library.Character, "odo", library.Change{Name: new("x")}); err == nil || studiotest.Read(t, store.Dir, "characters/odo/character.json") != "{," {
		t.Errorf("a broken file was overwritten: %v", err)
	}
	must(store.Add(library.Character, "emptied", library.Change{}))
	if it := must(store.Add(library.Character, "loose", library.Change{})); len(it.Images()) != 1 {
		t.Error("a folder made by hand lost its portrait")
	}
	if err := store.Remove(library.Character, "odo"); err != nil {
		t.Error(err)
	}
}

func TestLinkedPortraitsAreLeftOut(t *testing.T) {
	store := library.Open(studiotest.Lighthouse(t))
	it := must(store.Get(library.Character, "odo"))
	if err := os.Symlink(studiotest.Write(t, t.TempDir(), "private.png", studiotest.PNG(7)), filepath.Join(it.Dir, "a.png")); err != nil {
		t.Fatal(err)
	}
	if got := bases(it.Images()); got != "portrait.png" {
		t.Errorf("images: %s", got)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	store := library.Open(studiotest.Empty(t))
	var group sync.WaitGroup
	for shade := range uint8(8) {
		path := studiotest.Write(t, store.Root, fmt.Sprint(shade), studiotest.PNG(shade))
		group.Go(func() { must(store.Update(library.Character, "odo", library.Change{Images: []string{path}})) })
	}
	group.Wait()
	if got := must(store.Get(library.Character, "odo")).Images(); len(got) != 8 {
		t.Errorf("kept %s", bases(got))
	}
}

func TestNamed(t *testing.T) {
	var items []library.Item
	for slug, name := range map[string]string{"tom": "Tom", "old-tom": "Old Tom", "ana-li": "Ana Li", "ana-roy": "Ana Roy", "wang": "老王", "bea": "Beatriz Sol"} {
		items = append(items, library.Item{Kind: library.Character, Slug: slug, Name: name})
	}
	for text, want := range map[string]string{
		"Old Tom waves": "old-tom", "Old Tom meets Tom": "old-tom tom", "an old tomato": "", "Ana alone": "",
		"beatriz and @ana-roy": "bea ana-roy", "画老王和Tom": "wang tom",
	} {
		var got []string
		for _, it := range library.Named(items, words.Split(text)) {
			got = append(got, it.Slug)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}
