//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/studio/comfy/comfytest"
	"github.com/rind/rind/llm/llmtest"
)

func TestFormatOneAnswersAnApprovalLeftInTheTerminal(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v1")
	b.run("trust")
	term := b.terminal(100, 30, "resume", "20261229-052714-100486bf")
	wantParts(t, term.see("Allow bash?"), "Count the stalls", "echo once >> tally.txt")
	b.absent("tally.txt")
	term.approve("Done.")
	term.leave("/exit" + keyEnter)
	if got := b.read("tally.txt"); got != "once\n" {
		t.Errorf("tally = %q", got)
	}
}

func TestFormatTwoKeepsTheCastAndItsVoices(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v2")
	wantParts(t, b.run("character", "show", "lin"), "blue scrubs", "portrait.png (sheet)", "lin:raincoat", "yellow raincoat", "Voice: Kore")
	wantParts(t, b.run("space", "show", "cafe"), "200x250", "Narrator: Orus", "Cast: lin, bao")

	const other = "--speech-model=openrouter:hexgrad/kokoro-82m"
	if listed := b.run("voice", "list", other); !regexp.MustCompile(`(?i)lin.*af_bella|af_bella.*lin`).MatchString(listed) {
		t.Errorf("Lin's voice with the other model is forgotten:\n%s", listed)
	}
	for voice, args := range map[string][]string{"Kore": {"lin", "Tea?"}, "Orus": {"narrator", "No."}, "af_bella": {"lin", "Tea?", other}} {
		if got := b.audition(args...).Provenance.Settings.Voice; got != voice {
			t.Errorf("%v has the voice %s, not %s", args, got, voice)
		}
	}
	if n := len(b.fake.SpeechRequests()); n > 0 {
		t.Errorf("%d kept lines were spoken again", n)
	}
}

func TestFormatTwoKeepsAnEpisodeAndItsTakes(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v2")
	wantParts(t, b.run("space", "context", "cafe"), "The coffee runs out", "Bao has a secret.", "Lin in the doorway", "Tea?")
	wantParts(t, b.run("artifact", "verify"), "cafe-decaf-door", "cafe-decaf-bar", "cafe-decaf-video", "3 spoken lines")
	wantParts(t, b.run("artifact", "show", "cafe-decaf-door", "--json"), "lin:raincoat")
	wantParts(t, b.run("artifact", "show", "cafe-decaf-video", "--json"), `"role": "take"`, `"role": "line"`, "episode.srt")

	drawn := b.read(boardFile)
	b.fake.Add(llmtest.Use("edit_shot", `{"space_id":"cafe","episode_id":"decaf","shot":"bar","take":1}`))
	b.run("-p", "Go back to the first take")
	b.run("draw", "cafe/decaf")
	if b.read(boardFile) == drawn || len(b.pictureRequests()) > 0 {
		t.Errorf("%d pictures were drawn again, and the storyboard is %s", len(b.pictureRequests()), b.read(boardFile))
	}

	// By its receipt, an export replaces rind's own files, sets the user's aside, and knows that the video is old.
	b.write("exports/cafe/decaf/caption.txt", "My own words")
	stdout, stderr, _ := b.try("export", "cafe/decaf")
	wantParts(t, stdout+stderr, "episode.mp4")
	wantParts(t, b.read("exports/cafe/decaf/caption.txt"), "Bao has a secret.", "#comic")
	edited, _ := os.ReadDir(b.path("exports/cafe/decaf/edited"))
	if len(edited) != 1 || !strings.HasPrefix(edited[0].Name(), "caption") {
		t.Errorf("set aside: %v", edited)
	}
}

func TestFormatTwoReproducesAWorkflowsPicture(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v2")
	server := comfytest.Start(t, comfytest.Options{})
	b.env = append(b.env, "COMFYUI_BASE_URL="+server.URL)
	b.run("trust")
	wantParts(t, b.run("workflow", "list"), "comfyui:ink", "2 references")
	record := b.run("artifact", "show", "cafe-decaf-bar")
	b.run("artifact", "reproduce", "cafe-decaf-bar")
	job := server.Jobs()[0]
	wantParts(t, record, "comfyui:ink", "seed="+job.Input("4", "seed"))
	wantParts(t, job.Input("111", "prompt"), "Bao behind the bar")
	if string(server.File(job.Input("78", "image"))) != b.read(".rind/characters/bao/portrait.png") {
		t.Errorf("the portrait wasn't sent: %s", job.Raw)
	}
}

func TestFormatTwoKeepsTurnsAndTakesThemBack(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v2")
	wantParts(t, b.run("diff", "--resume", "menu", "--turn", "1"), "-Coffee", "+Decaf", "-Closed on Mondays")
	b.run("redo")
	wantParts(t, b.read("hours.txt"), "Midnight to six")
	b.run("undo")
	b.absent("hours.txt")
	b.run("undo")
	wantParts(t, b.read("menu.txt")+b.read("old.txt"), "Coffee\nTea\nClosed on Mondays\n")

	b.run("--resume", "menu", "-p", "Go on")
	var history strings.Builder
	for _, m := range b.fake.Requests()[0].Messages {
		history.WriteString(m.Text())
	}
	inOrder(t, history.String(), "Change the menu", "Changed.", "Write the hours", "Written.", "Go on")
	if strings.Contains(history.String(), "Never mind") {
		t.Error("a turn that was rewound came back")
	}
}

func TestFormatTwoKeepsSavedRulesAndPrices(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v2")
	// The rules are filed under the project's path, which isn't the copy's.
	rulesOf := func(root string) string {
		sum := sha256.Sum256([]byte(root))
		return fmt.Sprintf("%s/.rind/allowed/%x.json", b.home, sum[:8])
	}
	b.write(rulesOf(b.dir), b.read(rulesOf("/home/creator/cafe")))
	write := llmtest.Use("write_file", `{"path":"sign.txt","content":"Open"}`)
	write.Usage = &llmtest.Usage{Input: 10_000}
	b.fake.Add(write)
	events := b.events(b.run("-p", "Write a sign", "--json"))
	wantParts(t, b.read("sign.txt"), "Open")
	atStoredPrice := func(e rind.Event) bool {
		usage, ok := e.Data.(rind.Usage)
		return ok && usage.Cost != nil && fmt.Sprintf("%.4f", *usage.Cost) == "0.0300"
	}
	if !slices.ContainsFunc(events, atStoredPrice) {
		t.Errorf("no request cost three cents: %+v", events)
	}
}

func TestFormatTwoKeepsWhatWasDoneInTheBrowser(t *testing.T) {
	t.Parallel()
	b := storedBox(t, "v2")
	const name = "菜单 for winter"
	wantParts(t, b.run("resume"), name)
	s := b.serve()
	if thread := getJSON[servedThread](s, "/api/threads/menu"); thread.Title != name {
		t.Errorf("the thread is called %q", thread.Title)
	}

	if shown := b.run("character", "list") + b.run("space", "context", "cafe"); strings.Contains(shown, "Odo") || strings.Contains(shown, "No cats") {
		t.Errorf("something that was removed is there:\n%s", shown)
	}
	s.Do("POST", "/api/trash/5FAPQTZH5PVY6B36UFY4NVSFV2/restore", "{}").Want(200)
	s.Do("POST", "/api/spaces/cafe/decisions/dec-20261229-053838/restore", "{}").Want(200)
	wantParts(t, b.run("character", "show", "odo"), "Odo", "portrait.png")
	wantParts(t, b.run("space", "context", "cafe"), "No cats")
}
