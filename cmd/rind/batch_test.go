package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rind/rind/llm/llmtest"
)

// dishOf returns the word after "Serve" in a row's message.
func dishOf(r llmtest.Request) string {
	return regexp.MustCompile(`Serve (\w+)`).FindStringSubmatch(r.Messages[0].Text())[1]
}

// writeDish is a call for a storyboard of two shots, whose ids and scenes vary with wording.
func writeDish(episode, dish, wording string) llmtest.Step {
	return llmtest.Use("write_storyboard", fmt.Sprintf(`{"space_id":"stall","episode_id":%q,"caption":"All about %[2]s.",
		"summary":"The %[2]s ran out.","shots":[{"id":"pot%[3]s","scene":"A pot of %[2]s%[3]s","lines":[{"text":"Ready?"}]},
		{"id":"plate%[3]s","scene":"A plate of %[2]s%[3]s"}]}`, episode, dish, wording))
}

// stallBox has a space, and a model that makes the calls that steps gives it for a dish, and then ends.
func stallBox(t *testing.T, rows string, steps func(dish string) []llmtest.Step, images ...llmtest.Step) *box {
	b := newBox(t, llmtest.Script{Images: images, Default: func(r llmtest.Request) llmtest.Step {
		all, made := steps(dishOf(r)), len(toolResults(r.Messages))
		if made < len(all) {
			return all[made]
		}
		return llmtest.Say("Done.")
	}})
	b.run("init")
	b.run("config", "set", "image_model", "openai:gpt-image-2")
	b.run("space", "create", "stall", "--name", "Stall")
	b.run("space", "activate", "stall", "One dish a post")
	b.write("posts.csv", "选题,space\n"+rows)
	return b
}

func (b *box) wantEpisodes(t *testing.T, want string, paid int) {
	t.Helper()
	entries, _ := os.ReadDir(b.path(".rind/spaces/stall/episodes"))
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.Name())
	}
	if got := strings.Join(ids, " "); got != want || len(b.fake.ImageRequests()) != paid {
		t.Errorf("the episodes are %q and %d images were asked for, want %q and %d", got, len(b.fake.ImageRequests()), want, paid)
	}
}

func TestBatchRowsThatPickOneIDEachEndAsTheirOwnPost(t *testing.T) {
	b := stallBox(t, "Serve tofu,stall\nServe crab,stall\nServe eel,stall\n", func(dish string) []llmtest.Step {
		steps := []llmtest.Step{writeDish("dish", dish, "")}
		if dish == "crab" { // it exports, and then changes its mind
			steps = append(steps, llmtest.Use("export_episode", `{"space_id":"stall","episode_id":"dish"}`),
				llmtest.Use("edit_shot", `{"space_id":"stall","episode_id":"dish","shot":"pot","lines":[{"text":"Pinch me."}]}`))
		}
		return steps
	})
	for line := range strings.Lines(b.run("batch", "posts.csv", "--json")) {
		var row struct{ Intent, Export, Episode string }
		if err := json.Unmarshal([]byte(line), &row); err != nil || row.Export != "exports/"+row.Episode {
			t.Fatalf("%v: %s", err, line)
		}
		wantParts(t, b.read(row.Export+"/caption.txt"), strings.Replace(row.Intent, "Serve", "All about", 1))
		wantParts(t, b.read(row.Export+"/02.png"), "PNG")
		if strings.Contains(b.read(row.Export+"/index.html"), "Pinch me.") != (row.Intent == "Serve crab") {
			t.Errorf("the edit is missing from, or strayed into, %s", row.Export)
		}
	}
	wantParts(t, b.run("batch", "posts.csv", "--json"), `"export":"exports/stall/dish-3"`)
	b.wantEpisodes(t, "dish dish-2 dish-3", 6)
}

func TestAKilledBatchRowGoesOnWithItsEpisode(t *testing.T) {
	for name, create := range map[string][]llmtest.Step{
		"write_storyboard": nil,
		"create_episode":   {llmtest.Use("create_episode", `{"space_id":"stall","topic":"Stinky tofu"}`)},
	} {
		t.Run(name, func(t *testing.T) {
			var killed atomic.Bool
			var calls atomic.Int32
			held := make(chan struct{})
			b := stallBox(t, "Serve tofu,stall\n", func(dish string) []llmtest.Step {
				if killed.Load() {
					return append(create[:len(create):len(create)], writeDish("smelly", dish, "-again"))
				}
				if int(calls.Add(1)) == len(create)+2 {
					close(held)
				}
				return append(create[:len(create):len(create)], writeDish("stinky-tofu", dish, ""), llmtest.Step{Text: "Late.", Silent: true})
			})
			cmd := b.command("batch", "posts.csv")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			<-held
			_ = cmd.Process.Kill()
			_ = cmd.Wait() // it was killed
			killed.Store(true)

			wantParts(t, b.run("batch", "posts.csv"), "row 2: exports/stall/stinky-tofu\n")
			requests := b.fake.Requests()
			last := requests[len(requests)-1]
			wantParts(t, last.Messages[0].Text(), "began the episode stinky-tofu", "A pot of tofu")
			wantParts(t, strings.Join(toolResults(last.Messages), "\n"), "paid for the shots plate, pot")
			b.wantEpisodes(t, "stinky-tofu", 2)
		})
	}
}

func TestABatchInOrderStopsAtAnUndrawnShotAndThenFollowsOn(t *testing.T) {
	var wording atomic.Value
	wording.Store("")
	b := stallBox(t, "Serve tofu,stall\nServe crab,stall\n", func(dish string) []llmtest.Step {
		return []llmtest.Step{writeDish(dish+wording.Load().(string), dish, wording.Load().(string))}
	}, llmtest.Step{Image: llmtest.PNG(80, 100, "pot")}, llmtest.Step{Status: 400})
	_, stderr, status := b.try("batch", "posts.csv", "--in-order")
	wantParts(t, stderr, "row 2: stall/tofu has no picture for plate", "1 left", "stopped at row 2")
	if status != 1 {
		t.Errorf("the status is %d", status)
	}
	b.wantEpisodes(t, "tofu", 2)

	wording.Store("-b")
	inOrder(t, b.run("batch", "posts.csv", "--in-order"), "exports/stall/tofu\n", "exports/stall/crab-b\n")
	b.wantEpisodes(t, "crab-b tofu", 5)
	requests := b.fake.Requests()
	wantParts(t, requests[len(requests)-1].Messages[0].Text(), "Serve crab", "The tofu ran out.")
}
