package main

import (
	"strings"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

func TestAResumedModelWritesOverNoEditByHand(t *testing.T) {
	t.Parallel()
	const stale = `{"space_id": "cafe", "episode_id": "decaf", "shot": "door", "lines": [{"text": "Coffee?"}]}`
	twice := llmtest.Use("edit_shot", stale)
	twice.Calls = append(twice.Calls, twice.Calls[0])
	script := llmtest.Script{Steps: []llmtest.Step{llmtest.Use("edit_shot", stale), llmtest.Say("Done."), twice, llmtest.Say("Kept.")}}
	b := newFilm(t, script, `{"shots": [{"id": "door", "image": "a.png", "lines": [{"text": "Tea?"}]}]}`)
	b.run("-p", "Make it coffee")
	wantParts(t, b.read(videoBoard), "Coffee?")
	b.write(videoBoard, strings.Replace(b.read(videoBoard), "Coffee?", "By hand", 1))
	b.run("--resume", "last", "-p", "Move the balloon")
	wantParts(t, b.read(videoBoard), "By hand")
	wantParts(t, b.fake.Requests()[3].Last().Text(), "nothing was written", "By hand")
}
