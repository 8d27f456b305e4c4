package tui

import (
	"encoding/json"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"
	"pgregory.net/rapid"

	"github.com/rind/rind"
	"github.com/rind/rind/internal/app/control"
	"github.com/rind/rind/internal/app/control/controltest"
	"github.com/rind/rind/internal/front/render/highlight"
	"github.com/rind/rind/llm/llmtest"
	"github.com/rind/rind/ui"
)

const (
	editDiff = "--- a/price.go\n+++ b/price.go\n@@ -8,3 +8,3 @@\n func Total(n int) int {\n-\treturn n * 3\n+\treturn n * 4 // 每个四元\n }\n"
	answer   = "## Done\n\n西瓜的价格已经改为每个四元，测试也全部通过了。如果还要调整别的水果，请告诉我具体的名称和数量。\n\n" +
		"| Fruit | 价格 |\n|---|--:|\n| 西瓜 | 4 |\n| plum | 12 |\n\n```go\nfmt.Println(Total(2))\n```\n\n" +
		"- run `go test`\n- see [the notes](https://example.com)"
)

func call(id, name, arguments string) rind.Event {
	return rind.ToolCall{ID: id, Name: name, Arguments: json.RawMessage(arguments)}.Event()
}

func session() *controltest.Agent {
	agent := controltest.New()
	agent.State = control.Status{
		Project: "orchard", Root: "/projects/orchard", Model: "openai:gpt-test", ImageModel: "gemini:paint-1",
		Mode: "strict", Space: "comic",
		Usage:       rind.Usage{InputTokens: 1000, CachedTokens: 9000, OutputTokens: 420, Cost: new(0.0123)},
		ContextUsed: 10_000, ContextWindow: 200_000, IndexedFiles: 31, Instructions: []string{"AGENTS.md"}, Git: "main, 1 changed",
		Todo: []rind.TodoItem{{Content: "Change the price", Status: "completed"}, {Content: "Run the tests", Status: "in_progress"}},
	}
	agent.History = []rind.Event{
		rind.UserText{Content: "把西瓜的价格改成 4"}.Event(),
		rind.ReasoningDelta{Delta: "The price is in one place.\nA second thought."}.Event(),
		call("1", "edit_file", `{"path":"price.go","old_text":"3","new_text":"4"}`),
		by("tester", call("1", "bash", `{"command":"go test ./..."}`)),
		rind.ToolResult{ID: "1", Content: "what the model read", Summary: "Edited price.go", Diff: editDiff}.Event(),
		by("tester", rind.ToolResult{ID: "1", Content: "ok\nok\nok"}.Event()),
		rind.AssistantText{Content: answer}.Event(),
	}
	return agent
}

func TestGoldenScreens(t *testing.T) {
	newRig(t, controltest.New(), 80, 24).golden("welcome")
	for _, width := range []int{60, 100, 160} {
		newRig(t, session(), width, 40).golden(fmt.Sprint("session-", width))
	}
	r := newRig(t, controltest.New(), 80, 24)
	r.keys("/mo")
	r.golden("palette")
}

func TestResizingGivesTheScreenOfAFreshStart(t *testing.T) {
	r := newRig(t, session(), 160, 50)
	r.emit(says(answer[:90]))
	r.resize(60, 30)
	r.emit(says(answer[90:]))
	fresh := newRig(t, session(), 60, 30)
	fresh.emit(rind.AssistantText{Content: answer}.Event())
	if r.View().Content != fresh.View().Content {
		t.Errorf("resized:\n%s\nfresh:\n%s", r.screen(), fresh.screen())
	}
}

func TestNoStateOverflowsTheWindow(t *testing.T) {
	steps := []string{
		"你好🙂", "👩‍👩‍👧", strings.Repeat("word ", 30), "/", "@", ctrl('j'), ctrl('o'), ctrl('p'), ctrl('f'), ctrl('s'), ctrl('l'),
		"\t", esc, up, down, pageUp, pageDn, rubout, enter, altUp, ctrl('y'), ctrl('r'), ctrl('g'), right,
	}
	rapid.Check(t, func(rt *rapid.T) {
		agent := session().Answer(rind.TypeUserText, ui.Event(orderForm()), editRequest().Event())
		agent.History = append(agent.History, ui.Event(orderForm()))
		changes := control.Review{Title: "Changes", Diff: gitDiff, LeftOut: []string{answer}}
		choices := control.Choices{Command: "rewind", Preview: &changes, Options: []control.Choice{{Value: "1", Label: answer}}}
		agent.Answer(rind.TypeUserCommand, rapid.SampledFrom([]rind.Event{
			{Type: control.TypeReview, Data: changes},
			{Type: control.TypeChoices, Data: choices},
		}).Draw(rt, "answer"))
		agent.Names = []control.Choice{{Value: strings.Repeat("很长的名字", 9), Detail: "character"}}
		r := newRig(t, agent, 80, 24)
		for range 12 {
			switch step := rapid.IntRange(-4, len(steps)-1).Draw(rt, "step"); {
			case step >= 0:
				r.keys(steps[step])
			case step == -1:
				at := tea.Mouse{X: rapid.IntRange(0, 60).Draw(rt, "x"), Y: rapid.IntRange(0, 30).Draw(rt, "y"), Button: tea.MouseLeft}
				r.Update(tea.MouseClickMsg(at))
				r.Update(tea.MouseReleaseMsg(at))
			default:
				r.resize(rapid.IntRange(1, 170).Draw(rt, "width"), rapid.IntRange(1, 50).Draw(rt, "height"))
			}
			r.settle()
			if r.approval != nil {
				r.arm()
			}
			lines := strings.Split(r.View().Content, "\n")
			if len(lines) != r.term.height || r.term.Widest(lines) > r.term.width {
				rt.Fatalf("not %dx%d:\n%s", r.term.width, r.term.height, r.screen())
			}
		}
	})
}

func numbered(from, to int) string {
	var text strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&text, "line %03d\n", n)
	}
	return text.String()
}

func TestTheViewStaysWhereTheUserScrolledTo(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.emit(says(numbered(1, 100)))
	r.shows("line 100")
	r.keys(pageUp + up)
	r.Update(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
	before := r.screen()
	r.emit(says(numbered(101, 200)))
	r.shows("line 065", "more below")
	if r.screen() != before {
		t.Errorf("the view moved:\n%s", r.screen())
	}
	r.keys(strings.Repeat(pageDn, 10))
	r.emit(says("the end"))
	r.shows("the end")
}

func TestSearchFindsOlderLinesAndDraggingSelects(t *testing.T) {
	r := newRig(t, controltest.New(), 80, 24)
	r.emit(says("一 needle first\n" + numbered(1, 60) + "Needle second\n" + numbered(61, 120)))
	r.keys(ctrl('f') + "needle")
	r.shows("Needle second")
	r.keys(enter)
	r.shows("needle first")
	if r.transcript.selected() != "needle" {
		t.Errorf("marked %q", r.transcript.selected())
	}
	r.keys("x")
	r.shows("no match")
	r.keys(esc)

	r.Update(tea.MouseClickMsg(r.locate("first")))
	r.Update(tea.MouseMotionMsg(r.locate("2\n")))
	r.Update(tea.MouseReleaseMsg(r.locate("2\n")))
	r.shows("Copied", "一 needle first")
	if r.transcript.selected() != "first\nline 001\nline 002" {
		t.Errorf("selected %q", r.transcript.selected())
	}
}

func TestExpandingShowsReasoningAndWholeResults(t *testing.T) {
	r := newRig(t, session(), 100, 60)
	r.lacks("what the model read")
	r.keys(ctrl('o'))
	r.shows("what the model read", "old_text: 3", "  A second thought.")
}

func TestRetryDropsTheReplyAndCountsDown(t *testing.T) {
	agent, _ := held()
	r := newRig(t, agent, 80, 24)
	r.keys("hi" + enter)
	r.until("waiting")
	r.emit(by("helper", says("a worker's words")), rind.Retry{Cause: "429 slow down", Attempt: 2, WaitMS: 9000}.Event())
	r.lacks("waiting")
	r.shows("Retry 2 in 9s: 429 slow down", "esc to cancel", "helper › a worker's words")
	r.clock = r.clock.Add(4 * time.Second)
	r.emit(rind.Usage{InputTokens: 200, CachedTokens: 1000, OutputTokens: 7}.Event())
	r.shows("Retry 2 in 5s", "4s · ↑1.2k ↓7")
	r.emit(says("again"))
	r.lacks("Retry")
}

func TestAClosingSummaryShowsOnce(t *testing.T) {
	for _, summary := range []string{"Hello.", "All done."} {
		agent := controltest.New()
		agent.On(rind.TypeUserText, func(run *rind.Run, _ rind.Event) error {
			run.Report(func(f *rind.RunFinished) { f.Text = summary })
			return run.Emit(says("Hello."))
		})
		r := newRig(t, agent, 80, 24)
		r.turn("hi")
		if strings.Count(r.screen(), summary) != 1 {
			t.Errorf("%q in\n%s", summary, r.screen())
		}
	}
}

func TestTextFromOutsideCannotDriveTheTerminal(t *testing.T) {
	const sly = "a\x1b]0;title\x07\x1b[2J\rb\u202e&#27;[2J"
	agent := controltest.New()
	agent.State = control.Status{Project: sly, Model: sly, Git: sly, Space: sly, Mode: sly, Todo: []rind.TodoItem{{Content: sly}}}
	arguments, _ := json.Marshal(map[string]string{"path": sly, sly: sly})
	agent.History = []rind.Event{
		rind.UserText{Content: sly, Attachments: []rind.Attachment{{Name: sly}}}.Event(), says(sly), by(sly, says(sly)),
		call("1", sly, string(arguments)), rind.ToolResult{ID: "1", Content: sly, Diff: sly, Images: []string{sly}}.Event(),
		rind.Notice{Message: sly}.Event(),
		ui.Event(ui.Card(sly, ui.Text(sly), ui.Button(sly, ui.Act("x")), ui.Select(sly, sly, ui.Option{Label: sly}))),
		rind.ApprovalRequest{Tool: sly, Summary: sly, Command: sly, Diff: sly, Always: sly}.Event(),
	}
	r := newRig(t, agent, 160, 90)
	r.Update(tea.PasteMsg{Content: sly})
	r.keys(ctrl('o'))
	for _, sequence := range []string{"\x1b]", "\x1b[2J", "\r", "\a", "\u202e"} {
		if view := r.View(); strings.Contains(view.Content+view.WindowTitle, sequence) {
			t.Errorf("%q got through", sequence)
		}
	}
	r.shows("$ a␛]0;title␇")
}

func TestColoursFollowTheTerminal(t *testing.T) {
	r := newRig(t, session(), 100, 40, "RIND_THEME=")
	r.Update(tea.BackgroundColorMsg{Color: color.White})
	if !strings.Contains(r.View().Content, string(highlight.Light().Added)) {
		t.Error("a white background didn't bring the light theme")
	}
	r = newRig(t, session(), 100, 40, "NO_COLOR=please")
	r.Update(tea.BackgroundColorMsg{Color: color.White})
	content := r.View().Content
	if strings.Contains(content, "\x1b[38;") || strings.Contains(content, "\x1b[32m") || strings.Contains(content, "\x1b[48;") {
		t.Errorf("colour in %q", content)
	}
}

func TestUnknownCostIsNotZeroAndDemoAlwaysShows(t *testing.T) {
	agent := session()
	agent.State.Usage.Cost, agent.State.Unpriced, agent.State.Demo = nil, 2, true
	r := newRig(t, agent, 130, 30)
	r.shows("unknown", "DEMO")
	r.keys(ctrl('s'))
	r.lacks("cache hits")
	r.resize(40, 10)
	r.shows("DEMO")
}

func TestImagesShowInPlace(t *testing.T) {
	for name, want := range map[string]string{"xterm-256color": "▀▀▀▀", "xterm-kitty": string(kitty.Placeholder)} {
		agent := controltest.New()
		agent.State.Root = t.TempDir()
		if err := os.WriteFile(filepath.Join(agent.State.Root, "a.png"), llmtest.PNG(300, 200, "a"), 0o644); err != nil {
			t.Fatal(err)
		}
		r := newRig(t, agent, 80, 40, "TERM="+name)
		r.apply(rind.ToolResult{ID: "1", Name: "generate_image", Images: []string{"a.png"}}.Event())
		_, load := r.Update(nil)
		_, transmit := r.Update(load())
		r.shows(want, "a.png")
		if (transmit != nil) != (name == "xterm-kitty") {
			t.Fatalf("%s: transmit is %v", name, transmit)
		}
		if transmit != nil {
			if raw := fmt.Sprint(transmit().(tea.RawMsg).Msg); !strings.HasPrefix(raw, "\x1b_G") || !strings.Contains(raw[:80], "U=1") {
				t.Errorf("transmitted %.80q", raw)
			}
		}
		if all := ansi.Strip(strings.Join(r.transcript.all(), "\n")); strings.Contains(all, want) || !strings.Contains(all, "a.png") {
			t.Errorf("the scrollback gets\n%s", all)
		}
	}
}

func TestAnIdleScreenSetsNoTimer(t *testing.T) {
	r := newRig(t, controltest.New().Answer(rind.TypeUserText, says("hello")), 80, 24)
	r.turn("hi")
	if _, cmd := r.Update(spinMsg{}); cmd != nil {
		t.Error("the spinner goes on after the run")
	}
	if r.keys("x") != nil {
		t.Error("a keystroke starts work")
	}
}
