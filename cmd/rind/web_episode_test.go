//go:build chromium

package main

import (
	"archive/zip"
	"io/fs"
	"os/exec"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestWebStoryboard(t *testing.T) {
	b := newDemoBox(t)
	b.run("config", "set", "image_model", "openai:gpt-image-2")
	b.run("config", "set", "speech_model", fakeVoices)
	b.write(".rind/spaces/night-shift/episodes/second/episode.json", `{"id": "second", "title": "Second Helpings"}`)
	if out, err := exec.Command("ffmpeg", "-f", "lavfi", "-i", "sine=d=1", b.path("Rain & tea.WAV")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	b.fake.Add(
		llmtest.Use("edit_shot", `{"space_id": "night-shift", "episode_id": "last-bowl", "shot": "closing",
			"lines": [{"speaker": "mei", "text": "The agent wrote this."}]}`),
		llmtest.Say("Changed."),
	)
	b.browse(t, "episode")
	b.usedUp()

	wantParts(t, b.fake.Requests()[0].Last().Text(), "the episode last-bowl of the space night-shift", "shot closing")
	drawn := b.fake.ImageRequests()
	if spoken := b.fake.SpeechRequests(); len(drawn) != 2 || len(spoken) != 1 {
		t.Fatalf("%d pictures and %d lines were paid for, want 2 and 1", len(drawn), len(spoken))
	}
	wantParts(t, drawn[0].Prompt, "Add a moon")
	wantParts(t, b.run("artifact", "show", "night-shift-second-video", "--json"), "media/rain-tea-")
	archive, err := zip.OpenReader(b.path("second.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, name := range []string{"01.png", "caption.txt", "episode.mp4", "episode.srt"} {
		got, err := fs.ReadFile(archive, name)
		if err != nil || string(got) != b.read("exports/night-shift/second/"+name) {
			t.Errorf("the zip's %s is not the export's: %v", name, err)
		}
	}
	if b.read("shown.png") != b.read("exports/night-shift/second/01.png") {
		t.Error("the page that was shown is not the one that was exported")
	}
}
