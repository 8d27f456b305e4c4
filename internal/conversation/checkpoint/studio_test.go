package checkpoint_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind/internal/conversation/checkpoint"
	"github.com/rind/rind/internal/tools/workspace/treetest"
)

const (
	episode = ".rind/spaces/s/episodes/e/"
	board   = episode + "storyboard.json"
	take    = ".rind/artifacts/s-e-a/1/image.png"
	input   = ".rind/artifacts/.inputs/abc.png"
	padding = "\n1\n2\n3\n4\n5\n6\n7\n"
	draw    = `mkdir -p .rind/artifacts/s-e-a/1 .rind/artifacts/.inputs; echo paid > ` + take + `; echo face > ` + input +
		`; echo '{"kept": "abc.png"}' > .rind/artifacts/s-e-a/1/provenance.json; echo drawn > ` + episode + "episode.json; "
	choose = `printf '"image": "` + take + `"` + padding + `' > ` + board
)

func drawn(t *testing.T) project {
	p := open(t, treetest.Files{board: "no image" + padding, episode + "episode.json": "planned\n"})
	p.run("draw", draw+choose+"; echo x > notes.txt")
	return p
}

func (p project) expectDrawn() {
	p.t.Helper()
	p.Expect(take, "paid\n")
	p.Expect(input, "face\n")
	p.Expect(episode+"episode.json", "drawn\n")
}

func (p project) expectNext(undo, redo string) {
	p.t.Helper()
	next, err := p.store().Next(checkpoint.Scope{All: true})
	p.Must(err)
	if !slices.Equal(next.Undo, strings.Fields(undo)) || !slices.Equal(next.Redo, strings.Fields(redo)) {
		p.t.Errorf("next is %+v, want to undo %q and redo %q", next, undo, redo)
	}
}

func TestAPictureThatARecordStillNeedsIsNeverRemoved(t *testing.T) {
	for name, edit := range map[string]struct{ path, text, refused string }{
		"a clash":           {board, `"image":  "` + take + `"` + padding, board},
		"a clean merge":     {board, `"image": "` + take + `"` + padding + `"image": "` + take + "\"\n", take},
		"in another record": {".rind/spaces/s/episodes/f/storyboard.json", "\ufeff{\"image\": \"./" + take + "\",\r\n", take},
	} {
		for _, how := range []string{"undo", "rewind"} {
			t.Run(name+" at "+how, func(t *testing.T) {
				p := drawn(t)
				p.Write(edit.path, edit.text)
				reverse := func() (checkpoint.Report, error) { return p.store().Undo(checkpoint.Scope{All: true}) }
				if how == "rewind" {
					reverse = func() (checkpoint.Report, error) { return p.store().Rewind([]string{"draw"}) }
				}
				report, err := reverse()
				p.Must(err)
				if !strings.HasPrefix(report.String(), "refused   "+edit.refused) {
					t.Errorf("the refusal isn't first:\n%s", report)
				}
				treetest.Holds(t, report.String(), "left      "+episode+"episode.json", "together or not at all", "removed   notes.txt")
				p.expectNext("", "draw")
				p.undo("Nothing to undo", "Passed over")
				p.expectDrawn()
				p.Expect(edit.path, edit.text)
			})
		}
	}
}

func TestHeldContentGoesOnceTheEditIsTakenBack(t *testing.T) {
	p := drawn(t)
	p.Write(board, "mine"+padding)
	p.undo("left      1 picture")
	p.shell(choose)
	p.expectNext("draw", "draw")
	if report := p.undo("removed   1 picture").String(); strings.Contains(report, "artifacts/") {
		t.Errorf("an artifact's files are listed:\n%s", report)
	}
	p.Expect(board, "no image"+padding)
	p.redo("restored  1 picture")
	p.expectDrawn()
}

func TestAnInputThatAnotherArtifactKeptStays(t *testing.T) {
	p := drawn(t)
	p.Write(".rind/artifacts/other/1/provenance.json", `{"kept": "abc.png"}`)
	if report := p.undo("removed   1 picture"); report.Refused() {
		t.Errorf("a shared input held the turn:\n%s", report)
	}
	p.Expect(input, "face\n")
}

func TestAnEpisodeStaysUnderAStoryboardWrittenByHand(t *testing.T) {
	p := open(t, nil)
	p.run("plan", "mkdir -p "+episode+"; echo planned > "+episode+"episode.json")
	p.Write(board, "{}")
	p.undo(board + " still uses it")
	p.Expect(episode+"episode.json", "planned\n")
}

func TestACharacterStaysWhileAShotNamesThem(t *testing.T) {
	p := open(t, nil)
	p.run("cast", "mkdir -p .rind/characters/mo; cd .rind/characters/mo; echo {} > character.json; echo face > portrait.png")
	p.Write(board, `{"shots": [{"characters": ["mo:chef"]}]}`)
	p.undo(board + " still uses it")
	p.Expect(".rind/characters/mo/portrait.png", "face\n")
}

func TestNextNamesTheTurnsThatUndoAndRedoTake(t *testing.T) {
	p := open(t, nil)
	p.expectNext("", "")
	p.run("one", "echo 1 > a; echo 1 > b")
	p.run("two", "echo 2 > c")
	p.Write("a", "mine")
	p.undo()
	p.expectNext("one", "two")
	p.undo("refused")
	p.expectNext("", "one")
	p.redo("restored  b")
	p.expectNext("one", "two")
}

func TestAnExportGoesBackWholeOrNotAtAll(t *testing.T) {
	const export = "; mkdir -p out; echo 1 > out/01.png; echo 2 > out/02.png; echo made > out/.rind-export.json"
	for name, edit := range map[string]string{
		"a held storyboard": "echo mine > " + board,
		"a later export":    "echo 3 > out/01.png; echo again > out/.rind-export.json",
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, treetest.Files{board: "no image" + padding, episode + "episode.json": "planned\n"})
			p.run("draw", draw+choose+export)
			p.shell(edit)
			p.undo("!removed   out")
			p.Expect("out/02.png", "2\n")
		})
	}
}
