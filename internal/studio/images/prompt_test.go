package images_test

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/studio/images"
	"github.com/rind/rind/internal/studio/library"
	"github.com/rind/rind/internal/studio/space"
	"github.com/rind/rind/internal/studio/storyboard"
)

// cafe adds Lin and Bao to the fixture, and makes its space the one in use.
func cafe(t *testing.T) *fixture {
	f := setUp(t)
	f.Space = func() string { return "market" }
	must(f.library.Add(library.Character, "lin", library.Change{Name: new("Lin"), Images: []string{f.picture("lin.png")}}))
	must(f.library.Add(library.Character, "bao", library.Change{
		Name: new("Bao"), Identity: new("round panda, green apron"), Images: []string{f.picture("bao.png")},
	}))
	return f
}

func (f *fixture) plan(shot storyboard.Shot) *images.Take {
	return must(images.New(f.Config).PlanTake(images.Brief{Space: "market", Shot: shot, Shape: image.Pt(1080, 1350)}))
}

func TestEveryConfirmedRuleIsSentOrAccountedFor(t *testing.T) {
	f := cafe(t)
	for _, d := range []space.Decision{
		{Decision: "Lin always has dark circles"},
		{Decision: "It is red", Scope: "prop", Target: "umbrella"},
		{Decision: "Skies are pink, like Bao's nose"},
		{Decision: "Bao's counter is oak"},
		{Decision: "Bao never smiles"},
		{Decision: "End on a question", Scope: "caption"},
	} {
		must(f.spaces.Decide("market", d))
	}
	f.write(".rind/spaces/market/canon.md", []byte("# Canon\r\n\r\n## Voice\r\n- Dry\r\n\r\n## Visual Style\r\n- Gouache\r\n\r\n"+
		"## Characters\r\n- Bao is half Lin's height\r\n- Bao is shy\r\n- He hates decaf\r\n### Bao\r\nA notch in\r\none ear\r\n### Lin\r\n1. Left-handed\r\n## Props\r\n- TBD\r\n"))

	take := f.plan(storyboard.Shot{Scene: "Lin waits"})
	f.contains(take.Prompt(), "Lin: Lin always has dark circles. Left-handed.", "umbrella: It is red", "Skies are pink", "counter is oak",
		"Bao is half Lin's height", "Gouache", "!never smiles", "!notch", "!decaf", "!question", "!Dry", "!TBD", "!Ink and wash", "!lens")
	f.contains(strings.Join(take.LeftOut(), "\n"), "Bao never smiles (Bao is not in the picture)", "A notch in one ear (Bao is not",
		"End on a question (it is about the writing)", "Dry (it is about", "Ink and wash (it founded")
	if len(take.LeftOut()) != 6 || take.Ratio() != "4:5" {
		t.Errorf("ratio %s, left out %q", take.Ratio(), take.LeftOut())
	}

	must(f.spaces.Decide("market", space.Decision{Decision: strings.Repeat("Too long. ", 1300)}))
	f.contains(strings.Join(f.plan(storyboard.Shot{Scene: "Lin waits"}).Notes(), "\n"), "this rule was not sent", "Too long")
}

func TestAFoundingSentenceIsNotCalledTheVisualStyle(t *testing.T) {
	f := cafe(t)
	f.contains(f.plan(storyboard.Shot{Scene: "Lin waits"}).Prompt(), "What the series is. If this names", "Ink and wash", "!outranks")
	f.write(".rind/spaces/market/canon.md", []byte("## Visual Style\n- Gouache\n"))
	f.contains(f.plan(storyboard.Shot{Scene: "Lin waits"}).Prompt(), "outranks any other style above:\n", "Gouache", "!What the series is")
}

func TestAnExplicitCastWins(t *testing.T) {
	f := cafe(t)
	must(f.library.Add(library.Reference, "moon", library.Change{Name: new("Moon Cafe"), Images: []string{f.picture("cafe.png")}}))
	for arguments, want := range map[string][]string{
		`"prompt":"A cup on Bao's counter","characters":[]`:          nil,
		`"prompt":"Lin leans on Bao's counter","characters":["lin"]`: {"lin.png"},
		`"prompt":"A cup on Bao's counter, nobody in frame"`:         nil,
		`"prompt":"Bao's cup, nobody around"`:                        nil,
		`"prompt":"Nobody sees Bao"`:                                 {"bao.png"},
		`"prompt":"The Moon Cafe at dawn"`:                           {"cafe.png"},
		`"prompt":"The Moon Cafe at dawn","references":[]`:           nil,
		`"prompt":"Bao wipes the counter"`:                           {"bao.png"},
		`"prompt":"Two at a table","characters":["bao","lin","Bao"]`: {"bao.png", "lin.png"},
	} {
		f.call("generate_image", "{%s}", arguments)
		f.sent(want...)
		f.contains(f.painter.last().Prompt, "!lens", "!Camera", "!is a reference")
	}
}

func TestALookReplacesTheUsualClothes(t *testing.T) {
	f := cafe(t)
	must(f.library.Update(library.Character, "bao", library.Change{Look: "raincoat", Outfit: new("a yellow raincoat")}))
	f.call("generate_image", `{"prompt":"In the rain","characters":["bao:Raincoat"]}`)
	f.sent("bao.png")
	f.contains(f.painter.last().Prompt, "round panda", "usual clothes: a yellow raincoat", "but not the clothes", "!apron")

	must(f.library.Update(library.Character, "bao", library.Change{Look: "raincoat", Images: []string{f.picture("wet.png")}}))
	drawn := f.call("generate_image", `{"prompt":"In the rain","characters":["bao:raincoat"]}`)
	f.sent("wet.png")
	f.call("edit_image", `{"image_path":%q,"prompt":"Add a puddle"}`, drawn.Path)
	f.contains(f.painter.last().Prompt, "yellow raincoat", "!apron")
	f.refuses("generate_image", `{"prompt":"x","characters":["bao:tuxedo"]}`, "raincoat")
}

func TestAnEditKeepsItsReferencesAndAsksForOneThing(t *testing.T) {
	f := cafe(t)
	must(f.library.Add(library.Reference, "cafe", library.Change{Images: []string{f.picture("cafe.png")}}))
	f.picture("mug.png")
	drawn := f.call("generate_image", `{"prompt":"Lin sips","references":["cafe"],"reference_images":["mug.png"]}`)
	edited := f.call("edit_image", `{"image_path":%q,"prompt":"Close her eyes"}`, drawn.Path)
	f.contains(edited.Prompt, "Keep everything else", "Image 2 is the portrait of Lin", "Image 3 is a place or thing, cafe",
		"Image 4 is the user's file mug.png", "!take pose", "!outranks")
}

func TestASheetIsNotCalledAPortrait(t *testing.T) {
	f := cafe(t)
	must(f.library.Add(library.Character, "mei", library.Change{Name: new("Mei"), Images: []string{f.picture("views.png")}, Sheet: new(true)}))
	f.contains(f.call("generate_image", `{"prompt":"Mei runs"}`).Prompt, "in several views; draw Mei once", "!portrait")
}

func TestAMergeConflictStopsADrawingBeforeItIsPaidFor(t *testing.T) {
	const conflict = "<<<<<<< HEAD\nblue\n=======\nred\n>>>>>>> theirs\n"
	for _, file := range []string{"spaces/market/canon.md", "characters/lin/character.json", "characters/lin/.search"} {
		f := cafe(t)
		f.write(".rind/"+file, []byte(conflict))
		f.refuses("generate_image", `{"prompt":"Lin waits"}`, filepath.Base(file))
		f.refuses("generate_image", `{"prompt":"She waits","characters":["lin"]}`, filepath.Base(file))
		if len(f.painter.requests) > 0 {
			t.Errorf("with %s in conflict, a picture was paid for", file)
		}
	}
}

func TestReproducingSendsTheKeptRequest(t *testing.T) {
	f := cafe(t)
	drawn := f.call("generate_image", `{"prompt":"Lin waits","aspect_ratio":"4:5"}`)
	f.call("save_artifact", `{"slug":"wait","image_path":%q}`, drawn.Path)
	if err := os.RemoveAll(f.library.Folder(library.Character)); err != nil {
		t.Fatal(err)
	}
	first := must(f.artifacts.Get("wait"))
	again := must(images.New(f.Config).Reproduce(t.Context(), &agent.Call{}, first))
	f.sent("lin.png")
	if got := f.painter.last(); got.Prompt != drawn.Prompt || got.AspectRatio != "4:5" {
		t.Errorf("sent %+v", got)
	}
	if again.Provenance.Reproduces != first.Ref() || len(f.artifacts.Versions("wait")) != 2 || !must(f.artifacts.Verify(again))[2].OK {
		t.Errorf("saved %+v", again.Provenance)
	}
}
