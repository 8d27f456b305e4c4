package demo

import "github.com/rind/rind/llm"

const offScript = "I am a script, not a model, and I know three parts: type `fix`, `series` or `video`. " +
	"Commands are real, so try /undo or /help. For your own work, leave with /exit and run `rind`."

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

func script() []scene { return []scene{fixScene(), seriesScene(), videoScene()} }

// Requests lists the messages of the tour, in order.
func Requests() []string { return []string{fixScene().request, seriesScene().request} }

// VideoRequest may follow the tour, where ffmpeg is installed.
func VideoRequest() string { return videoScene().request }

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
