package demo

import (
	"encoding/json"
	"fmt"

	"github.com/rind/rind/llm"
)

// Episode names what the series leaves behind, as `rind export` takes it.
const Episode = "night-shift/last-bowl"

const offScript = "I am a script, not a model, and I know two parts: type `fix` or `series`. " +
	"Commands are real, so try /undo or /help. For your own work, leave with /exit and run `rind`."

const (
	firstPanel = "Panel 1 of 2, wide, at eye level. Mei stands behind her noodle counter under a string of lanterns, proud of the " +
		"night's last steaming bowl. " +
		"Behind it, unseen by her, two ginger ears and a pair of eyes rise over the counter. Avoid: text, borders."
	secondPanel = "Panel 2 of 2, the same framing. The noodles are gone, and a round ginger cat sits in the bowl with its eyes shut, one " +
		"noodle hanging from its mouth. Mei has thrown up her hands and is laughing. Avoid: text, borders."
)

// A scene answers one request. Its cue, typed alone, plays it again.
type scene struct {
	request, cue string
	beats        []beat
}

// A beat makes one reply from the results of the reply before.
type beat struct {
	say func(results []llm.Message) line
	// afterFailure lets those results be errors.
	afterFailure bool
}

type line struct {
	text  string
	calls []call
}

type call struct{ tool, arguments string }

func says(text string, calls ...call) func([]llm.Message) line {
	return func([]llm.Message) line { return line{text, calls} }
}

func script() []scene { return []scene{fixScene(), seriesScene()} }

// Requests lists the messages that the script answers, in the tour's order.
func Requests() []string {
	var requests []string
	for _, s := range script() {
		requests = append(requests, s.request)
	}
	return requests
}

func fixScene() scene {
	test := call{"bash", `{"command": "/bin/sh test.sh", "description": "Run the till's tests"}`}
	return scene{"The till undercharges. Find out why, and make test.sh pass.", "fix", []beat{
		{say: says("My replies are scripted, but the tools are real, and so is the choice when rind asks you. First, the code.",
			call{"read_file", `{"path": "bill.sh"}`}, call{"read_file", `{"path": "test.sh"}`})},
		{say: says("Now the tests. A command waits for your consent.", test)},
		{afterFailure: true, say: func(results []llm.Message) line {
			if !results[0].IsError {
				return line{text: "The tests pass already. /undo brings the bug back."}
			}
			return line{"Each line of the order replaces `total` instead of adding to it, so only the last is charged.", []call{
				{
					"edit_file",
					`{"path": "bill.sh", "old_text": "total=$((count * price))", "new_text": "total=$((total + count * price))"}`,
				},
			}}
		}},
		{say: says("The tests again.", test)},
		{afterFailure: true, say: func(results []llm.Message) line {
			if results[0].IsError {
				return line{text: "I changed `bill.sh`, but the tests did not pass here, so the fix is unverified. " +
					"They need a POSIX shell."}
			}
			return line{text: "Fixed: `bill` now adds every line of an order, and both tests pass. /undo would take the edit back."}
		}},
	}}
}

func seriesScene() scene {
	draw := func(label, prompt string) call {
		return call{"generate_image", fmt.Sprintf(`{"label": %q, "prompt": %q, "characters": ["mei"], `+
			`"space_id": "night-shift", "aspect_ratio": "4:3"}`, label, prompt)}
	}
	save := func(slug, field, value string) call {
		text, _ := json.Marshal(value) // a string always encodes
		arguments := fmt.Sprintf(`{"slug": %q, %q: %s, "space_id": "night-shift", "episode_id": "last-bowl"}`, slug, field, text)
		return call{"save_artifact", arguments}
	}
	// Played again, the scene finds its space, canon and episode there, and goes on.
	return scene{"Start a comic series about Mei's stall, with a first episode of two panels.", "series", []beat{
		{say: says("Mei is in this project's library, so her traits came with your message. A series lives in a space.",
			call{"create_space", `{"id": "night-shift", "name": "Night Shift", "description": "Small stories from Mei's noodle stall."}`})},
		{afterFailure: true, say: says("I can only propose the rules of a series. They become canon when you agree.",
			call{"activate_space", `{"space_id": "night-shift", "decision": "Two wordless panels an episode, always at Mei's stall."}`})},
		{afterFailure: true, say: says("And its look, which rind will add to every picture.",
			call{"edit_canon", `{"space_id": "night-shift", "section": "Visual Style", ` +
				`"content": "- Flat paper shapes, no outlines\n- Indigo night, warm lanterns"}`})},
		{afterFailure: true, say: says("Now the episode, with the skill for comics.",
			call{
				"create_episode",
				`{"space_id": "night-shift", "id": "last-bowl", "title": "The Last Bowl", "topic": "A cat takes the night's last bowl"}`,
			},
			call{"compile_skill", `{"skill": "comic-strip", "vars": {"panels": "2"}}`})},
		{afterFailure: true, say: says(
			"I describe each scene, and rind attaches Mei's portrait and the canon. The pictures are scripted too.",
			draw("panel-1", firstPanel), draw("panel-2", secondPanel))},
		{say: func(results []llm.Message) line {
			return line{"Both go into the episode, each with a record of how it was made.", []call{
				save("last-bowl-1", "image_path", pathIn(results[0])), save("last-bowl-2", "image_path", pathIn(results[1])),
				save("last-bowl-caption", "text", "The last bowl of the night is always spoken for."),
			}}
		}},
		{say: says("**The Last Bowl** is saved: two panels and a caption. The next episode, in any later session, would get the " +
			"same portrait and canon.\n\nThat is the end of the tour.")},
	}}
}

func pathIn(result llm.Message) string {
	var drawn struct {
		Path string `json:"path"`
	}
	_ = json.Unmarshal([]byte(result.Content), &drawn) // save_artifact refuses an empty path
	return drawn.Path
}
