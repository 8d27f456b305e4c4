//go:build chromium

package main

import (
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestWebChatBesideAnEpisode(t *testing.T) {
	b := newDemoBox(t)
	b.write(".rind/spaces/night-shift/episodes/second/episode.json", `{"id": "second", "title": "Second Helpings"}`)
	b.fake.Add(
		llmtest.Use("edit_shot", `{"space_id": "night-shift", "episode_id": "last-bowl", "shot": "closing"}`),
		llmtest.Say("The till is fine."),
		llmtest.Say("Here is a start."),
		llmtest.Say("Shorter now."),
		llmtest.Say("Sent from the phone."),
	)
	b.browse(t, "beside")
	b.usedUp()

	requests := b.fake.Requests()
	wantParts(t, requests[2].Last().Text(), "Write this episode", "the episode last-bowl of the space night-shift")
	for i, want := range map[int]int{2: 1, 3: 3, 4: 1} {
		if got := len(requests[i].Messages); got != want {
			t.Errorf("request %d has %d messages, want %d: it went to the wrong thread", i, got, want)
		}
	}
}

func TestWebUnsavedForms(t *testing.T) {
	b := newDemoBox(t)
	for id, shot := range map[string]string{
		"named":  `{"id": "a", "scene": "Mei sweeps up"}`,
		"heard":  `{"id": "a", "scene": "A door", "characters": [], "lines": [{"speaker": "mei", "text": "Closed."}]}`,
		"wet":    `{"id": "a", "scene": "Rain on the awning", "characters": ["mei:raincoat"]}`,
		"absent": `{"id": "a", "scene": "The stall of Mei", "characters": []}`,
	} {
		b.write(".rind/spaces/night-shift/episodes/"+id+"/episode.json", `{"id": "`+id+`"}`)
		b.write(".rind/spaces/night-shift/episodes/"+id+"/storyboard.json", `{"shots": [`+shot+`]}`)
	}
	b.write("awning.png", string(llmtest.PNG(64, 64, "awning")))
	b.run("reference", "add", "awning", "--image", "awning.png", "--description", "Striped canvas")
	b.fake.Add(
		showing(`{"type":"card","props":{"title":"Order"},"children":[
			{"type":"input","props":{"name":"who","label":"Name"}},
			{"type":"input","props":{"name":"pw","label":"Door code","inputType":"password"}},
			{"type":"checkbox","props":{"name":"gift","label":"Gift wrap"}},
			{"type":"button","props":{"label":"Order","onClickAction":{"data":{}}}}]}`),
		llmtest.Step{Match: `"who":"阿梅"`, Text: "Ordered."},
	)
	b.browse(t, "unsaved")
	b.usedUp()
}
