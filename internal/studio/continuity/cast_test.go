package continuity_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/studiotest"
)

func (b bench) character(slug string) library.Item {
	return must(library.Open(b.spaces.Root, b.spaces.Dir).Get(library.Character, slug))
}

func TestOnlyReplacingNeedsConsent(t *testing.T) {
	b := setUp(t)
	studiotest.Write(t, b.spaces.Root, "a.png", studiotest.PNG(51))
	studiotest.Write(t, b.spaces.Root, "b.png", studiotest.PNG(52))
	for _, c := range []struct {
		tool, arguments string
		want            agent.Ruling
	}{
		{"save_character", `{"slug":"bao","identity":"round cat"}`, agent.Allow},
		{"save_character", `{"slug":"bao","name":"Bao","portrait":"a.png","outfit":"apron","identity":"","aliases":["Chef"]}`, agent.Allow},
		{"save_character", `{"slug":"bao","identity":"round  cat","portrait":"a.png","aliases":["包"]}`, agent.Allow},
		{"save_character", `{"slug":"bao","look":"Raincoat","outfit":"yellow coat","portrait":"b.png"}`, agent.Allow},
		{"save_character", `{"slug":"bao","identity":"thin dog","avoid":"hats"}`, agent.Ask},
		{"save_character", `{"slug":"bao","portrait":"b.png"}`, agent.Ask},
		{"save_character", `{"slug":"bao","name":"Rex"}`, agent.Ask},
		{"save_character", `{"slug":"bao","outfit":"suit"}`, agent.Ask},
		{"save_character", `{"slug":"bao","look":"raincoat","outfit":"red coat"}`, agent.Ask},
		{"save_character", `{"slug":"bao","look":"raincoat","portrait":"a.png"}`, agent.Ask},
		{"save_reference", `{"slug":"cafe","description":"A night cafe","image":"a.png"}`, agent.Allow},
		{"save_reference", `{"slug":"cafe","description":"A bank"}`, agent.Ask},
		{"save_reference", `{"slug":"cafe","image":"b.png"}`, agent.Ask},
	} {
		if got := b.unattended(c.tool, c.arguments); got != c.want {
			t.Errorf("%s: got %v, want %v", c.arguments, got, c.want)
		}
	}
	// With no one to ask, only the empty field was filled.
	bao := b.character("bao")
	look := must(bao.Look("raincoat"))
	texts := []string{bao.Name, bao.Identity(), bao.Outfit(), bao.Avoid(), look.Outfit}
	got := fmt.Sprint(texts, bao.Aliases(), len(bao.Images()), len(look.Images))
	if got != "[Bao round cat apron hats yellow coat] [Chef 包] 1 1" {
		t.Errorf("got %s", got)
	}
	attached := b.Attach("Draw Bao", "", nil).Text
	if !strings.Contains(attached, `"draw_as":"bao:raincoat"`) || strings.Contains(attached, b.spaces.Root) {
		t.Errorf("attached %s", attached)
	}
}

func TestAnApprovedPortraitBecomesTheDefault(t *testing.T) {
	b := setUp(t)
	studiotest.Write(t, b.spaces.Root, "new.png", studiotest.PNG(51))
	_, action, err := b.plan("save_character", `{"slug":"ines-varga","identity":"red bob","portrait":"new.png"}`)
	for _, want := range []string{"-identity: white bob, green jumper\n", "+identity: red bob\n", "+picture: new.png\n"} {
		if err != nil || !strings.Contains(action.Diff, want) {
			t.Fatalf("the diff lacks %q: %v\n%s", want, err, action.Diff)
		}
	}
	before := len(b.character("ines-varga").Images())
	must(action.Do(t.Context()))
	if got := b.character("ines-varga").Images(); len(got) != before+1 || studiotest.Read(t, got[0], "") != studiotest.PNG(51) {
		t.Errorf("the pictures are %s", got)
	}
}

func TestAStalePlanReplacesNothing(t *testing.T) {
	b := setUp(t)
	_, late, _ := b.plan("save_character", `{"slug":"bao","identity":"dog"}`)
	b.call("save_character", `{"slug":"bao","identity":"cat"}`)
	if _, err := late.Do(t.Context()); err == nil || b.character("bao").Identity() != "cat" {
		t.Errorf("the identity was replaced without consent: %v", err)
	}
}

func TestWhereAPortraitMayComeFrom(t *testing.T) {
	b := setUp(t)
	b.Sessions = t.TempDir()
	private := studiotest.Write(t, t.TempDir(), "private.png", studiotest.PNG(51))
	link := filepath.Join(b.Sessions, "link.png")
	if err := os.Symlink(private, link); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]agent.Ruling{
		studiotest.Write(t, b.Sessions, "one/drawn.png", studiotest.PNG(52)): agent.Allow,
		studiotest.Write(t, b.spaces.Root, ".env", studiotest.PNG(53)):       agent.Block,
		private: agent.Ask,
		link:    agent.Ask,
	} {
		if got := b.unattended("save_character", fmt.Sprintf(`{"slug":"new-%d","portrait":%q}`, want, path)); got != want {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
	b.unattended("save_character",
		fmt.Sprintf(`{"slug":"ines-varga","identity":"other","look":"gala","portrait":%q,"outfit":"gown"}`, private))
	if look := must(b.character("ines-varga").Look("gala")); len(look.Images) != 0 {
		t.Errorf("a picture outside the project was read without consent: %s", look.Images)
	}
}
