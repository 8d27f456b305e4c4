//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

const boardFile = ".rind/spaces/cafe/episodes/decaf/storyboard.json"

// cafeBox has the active space cafe, the character Lin and an image model. paint is called for each picture.
func cafeBox(t *testing.T, paint func(llmtest.Request)) *box {
	draw := func(r llmtest.Request) llmtest.Step {
		paint(r)
		return llmtest.Step{Image: llmtest.PNG(80, 120, r.Prompt)}
	}
	b := newBox(t, llmtest.Script{Images: []llmtest.Step{{Times: -1, Func: draw}}})
	b.run("init")
	b.run("config", "set", "image_model", "openai:gpt-image-2")
	b.addCharacter("lin", "Lin")
	b.run("space", "create", "cafe", "--name", "Moon Cafe")
	b.run("space", "activate", "cafe", "A night cafe, in gouache")
	return b
}

func (b *box) pictureRequests() (prompts []string) {
	for _, r := range b.fake.ImageRequests() {
		prompts = append(prompts, r.Prompt)
	}
	return prompts
}

func TestOneSentenceBecomesAPostInThreeModelCalls(t *testing.T) {
	t.Parallel()
	b := cafeBox(t, func(llmtest.Request) {})
	b.write(boardFile, `{"title":"Decaf","shots":[{"scene":"Lin at the door","lines":[{"speaker":"lin","text":"Any coffee left?"}]}]}`)
	b.run("draw", "cafe/decaf")

	shots := ""
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		shots += `,{"id":"` + id + `","scene":"Lin, moment ` + id + `","characters":["lin"],"lines":[{"speaker":"lin","text":"Still awake."}]}`
	}
	b.fake.Add(
		llmtest.Use("write_storyboard", `{"space_id":"cafe","episode_id":"refill","caption":"Again.","hashtags":["comic"],"shots":[`+shots[1:]+`]}`),
		llmtest.Use("export_episode", `{"space_id":"cafe","episode_id":"refill"}`), llmtest.Say("Ready."),
	)
	stdout := b.run("-p", "Make episode 2, following on")

	asked := b.fake.Requests()
	if len(asked) != 3 || len(b.pictureRequests()) != 6 {
		t.Fatalf("%d model calls and %d pictures", len(asked), len(b.pictureRequests()))
	}
	wantParts(t, asked[0].Messages[0].Text(), "cafe", "Any coffee left?", "Lin")
	wantParts(t, b.pictureRequests()[5], "the portrait of Lin", "the style reference", "gouache")
	pages, _ := filepath.Glob(b.path("exports/cafe/refill/0[1-5].png"))
	if len(pages) != 5 {
		t.Fatalf("the pages are %v, after %s", pages, stdout)
	}
	wantParts(t, b.read(filepath.Join(filepath.Dir(pages[0]), "caption.txt")), "Again.", "#comic")
	b.run("artifact", "verify")
}

func TestDrawAfterAKillPaysOnlyForTheRest(t *testing.T) {
	t.Parallel()
	var hang atomic.Bool
	hang.Store(true)
	b := cafeBox(t, func(r llmtest.Request) {
		if strings.HasPrefix(r.Prompt, "Slow") && hang.Load() {
			<-t.Context().Done()
		}
	})
	b.write(boardFile, `{"shots":[{"id":"a","scene":"First"},{"id":"b","scene":"Slow"},{"id":"c","scene":"Third"}]}`)
	b.run("space", "decision", "cafe", "Lin always has dark circles")
	wantParts(t, b.run("draw", "cafe/decaf", "--dry-run"), "── b, 4:5, would be drawn", "gouache", "Left out: Lin always has dark circles")

	cmd := b.command("draw", "cafe/decaf")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	b.awaitVersion("cafe-decaf-c")
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	hang.Store(false)

	b.run("draw", "cafe/decaf")
	paid := strings.Join(b.pictureRequests(), "\n")
	if strings.Count(paid, "First\n") != 1 || strings.Count(paid, "Third\n") != 1 {
		t.Errorf("a picture was paid for twice:\n%s", paid)
	}
	wantParts(t, b.run("draw", "cafe/decaf"), "Every shot has a picture")
	if sessions, _ := os.ReadDir(b.path(".rind/sessions")); len(sessions) > 0 {
		t.Error("drawing left a session")
	}

	b.write(boardFile, strings.Replace(b.read(boardFile), "Third", "Third, in rain", 1))
	_, stderr, _ := b.try("draw", "cafe/decaf")
	wantParts(t, stderr, "rind draw cafe/decaf c")

	b.write(boardFile, strings.Replace(b.read(boardFile), `"scene": "First",`, `"scene": "First", "lines": [{"speaker": "linn", "text": "Hi"}],`, 1))
	stdout, stderr, _ := b.try("export", "cafe/decaf")
	wantParts(t, stdout+stderr, "shot c has changed since", `"linn" is no character`)

	// Drawing is a turn of its own, and a take that has gone counts as no picture.
	b.run("draw", "cafe/decaf", "c")
	wantParts(t, b.run("undo", "--json"), "cafe-decaf-c")
	if err := os.RemoveAll(b.path(".rind/artifacts/cafe-decaf-a")); err != nil {
		t.Fatal(err)
	}
	wantParts(t, b.run("draw", "cafe/decaf"), "a: .rind/artifacts/cafe-decaf-a")
}

// awaitVersion waits for a running rind to save an artifact.
func (b *box) awaitVersion(slug string) {
	b.t.Helper()
	for range 2000 {
		if _, _, status := b.try("artifact", "show", slug); status == 0 {
			return
		}
	}
	b.t.Fatalf("%s was never saved", slug)
}

func TestDrawAndReproduceKeepToTheBudget(t *testing.T) {
	t.Parallel()
	b := cafeBox(t, func(llmtest.Request) {})
	b.write(boardFile, `{"shots":[{"id":"a","scene":"First"}]}`)
	b.run("draw", "cafe/decaf")
	for _, command := range []string{"draw cafe/decaf a", "artifact reproduce cafe-decaf-a"} {
		if _, stderr, status := b.try(append(strings.Fields(command), "--budget", "0.0001")...); status != 1 || !strings.Contains(stderr, "over budget") {
			t.Errorf("rind %s: exit %d, %s", command, status, stderr)
		}
	}
	var drawn []struct{ Paid bool }
	if err := json.Unmarshal([]byte(b.run("draw", "cafe/decaf", "a", "--json")), &drawn); err != nil || !drawn[0].Paid {
		t.Errorf("got %v, %v", drawn, err)
	}
	if len(b.pictureRequests()) != 2 {
		t.Errorf("%d pictures were paid for", len(b.pictureRequests()))
	}
}

const twoShots = `{"space_id":"cafe","episode_id":"decaf","shots":[{"id":"a","scene":"First"},{"id":"b","scene":"Second"}]}`

func TestUndoKeepsThePicturesOfAStoryboardThatWasEdited(t *testing.T) {
	t.Parallel()
	b := cafeBox(t, func(llmtest.Request) {})
	b.fake.Add(llmtest.Use("write_storyboard", twoShots), llmtest.Say("Drawn."))
	b.run("-p", "Make an episode")
	written := b.read(boardFile)
	b.write(boardFile, strings.Replace(written, `"scene": "First",`, `"scene": "First", "lines": [{"text": "Hi"}],`, 1))

	for _, command := range [][]string{{"undo"}, {"rewind", "1", "--files-only"}} {
		stdout, _, _ := b.try(command...)
		if !strings.HasPrefix(stdout, "refused   "+boardFile) {
			t.Errorf("%s doesn't start with the refusal:\n%s", command[0], stdout)
		}
		wantParts(t, stdout, "left      2 pictures")
		wantParts(t, b.run("draw", "cafe/decaf"), "Every shot has a picture")
		b.run("artifact", "verify")
	}

	b.write(boardFile, written)
	wantParts(t, b.run("undo"), "removed   2 pictures")
	b.absent(boardFile)
}
